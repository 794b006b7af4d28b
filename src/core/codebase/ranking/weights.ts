import type { Role } from '../index/roles';
import type { Question } from './question';

/** Fitted by test/bench/retrievalFit.bench.ts. docs/codebase.md says what each signal rewards. */
export const FITTED = {
  text: 1.46,
  path: 1.22,
  fileName: 1.45,
  mention: 1.43,
  folder: 1.3,
  commits: 1,
  recentCommits: 1.08,
  // These need the file read or parsed.
  passage: 1.24,
  pair: 1.38,
  phrase: 0.79,
  identifier: 0.8,
  name: 0.69,
  graph: 0.59,
  subject: 1.31,
  definition: 1.79,
  comment: 0.7,
};

/** No public case says which files were in play, so that weight is a judgement. */
export const WEIGHTS = { ...FITTED, inPlay: 1 };

export type Signal = keyof typeof WEIGHTS;
export type Signals = Partial<Record<Signal, number>>;

const SIGNALS = Object.keys(WEIGHTS) as Signal[];
/** Not fitted: the cases' answers leave tests out, so a fit would bury them. */
const ROLE_FACTORS: Record<Role, number> = { source: 1, data: 0.55, docs: 0.5, test: 0.45, foreign: 0.2 };
const LIFTED = { mentioned: 0.85, asked: 2.5 };

export const mix = (signals: Signals): number =>
  SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * (signals[name] ?? 0), 0);

/** The penalties for tests and docs lift when the question is about them. */
export function roleFactor(role: Role = 'data', question?: Question): number {
  const interest = role === 'test' ? question?.tests : role === 'docs' ? question?.docs : undefined;
  return interest && interest !== 'none' ? LIFTED[interest] : ROLE_FACTORS[role];
}

/** For a passage, each signal's weight in a short question and in a report. Fitted as those of files are. */
export const PASSAGE_WEIGHTS = {
  code: [3.17, 0.5],
  rare: [0.14, 3.23],
  comments: [0.96, 0.83],
  name: [2.05, 1.82],
  owner: [1.13, 1.5],
  member: [3.28, 2.6],
  frame: [1.04, 1.29],
  verbatim: [1.3, 1.3],
  size: [3.98, 2.88],
  body: [0.15, 1.08],
  file: [7.27, 6.22],
  called: [0.69, 1.02],
} satisfies Record<string, [number, number]>;

/**
 * The cases with known lines are nearly all Python fixes, which cannot teach these. A fix seldom changes the function
 * that its report names, but a question about one wants to see it.
 */
const JUDGED = { named: 2, type: 1.5, inlineTest: 3 };

export type PassageSignal = keyof typeof PASSAGE_WEIGHTS | keyof typeof JUDGED;

export function passageWeightsFor({ isShort }: Question): Record<string, number> {
  const fitted = Object.entries(PASSAGE_WEIGHTS).map(
    ([name, [short, long]]) => [name, isShort ? short : long] as const,
  );
  return { ...Object.fromEntries(fitted), ...JUDGED };
}
