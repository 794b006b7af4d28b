import type { Role } from '../index/roles';
import type { Question } from './question';

/** Fitted by test/bench/retrievalFit.bench.ts. docs/codebase.md says what each signal rewards. */
export const FITTED = {
  text: 0.86,
  repeats: 0.6,
  prose: 0.57,
  path: 0.94,
  fileName: 1.34,
  mention: 1.49,
  frame: 0.51,
  folder: 0.95,
  commits: 0.99,
  recentCommits: 1.09,
  // These need the file read or parsed.
  passage: 0.77,
  pair: 1.35,
  phrase: 0.73,
  identifier: 0.78,
  member: 0.32,
  name: 0.69,
  functions: 0.74,
  graph: 0.75,
  nameParts: 0.36,
  subject: 1.15,
  definition: 1.61,
  definitions: 0.3,
  comment: 0.53,
  opening: 0.31,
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
  code: [2.3, 0.91],
  rare: [0, 2.88],
  title: [0.89, 0],
  comments: [0.78, 0.78],
  pair: [0, 0.19],
  name: [2.18, 1.38],
  owner: [1.24, 1.52],
  identifier: [0, 0.82],
  member: [3.21, 2.39],
  frame: [0.98, 1.15],
  verbatim: [1.26, 1.17],
  size: [4.21, 2.67],
  body: [0.13, 1.27],
  file: [4.37, 4.33],
  place: [0.58, 0.39],
  called: [0.42, 1],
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
