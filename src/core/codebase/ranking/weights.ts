import type { Role } from '../index/roles';
import type { Question } from './question';

/** Fitted by test/bench/retrievalFit.bench.ts. docs/codebase.md says what each signal rewards. */
export const FITTED = {
  text: 0.83,
  repeats: 0.61,
  prose: 0.56,
  path: 0.95,
  fileName: 1.34,
  mention: 1.47,
  frame: 0.5,
  folder: 1,
  commits: 0.99,
  recentCommits: 1.1,
  // These need the file read or parsed.
  passage: 0.83,
  pair: 1.4,
  phrase: 0.78,
  identifier: 0.8,
  member: 0.35,
  name: 0.67,
  functions: 0.79,
  graph: 0.74,
  nameParts: 0.38,
  subject: 1.15,
  definition: 1.54,
  definitions: 0.25,
  comment: 0.55,
  opening: 0.28,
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
  code: [2.33, 0.81],
  rare: [0, 2.86],
  title: [0.95, 0],
  comments: [0.81, 0.78],
  pair: [0, 0.2],
  name: [2.03, 1.45],
  owner: [1.12, 1.57],
  identifier: [0, 0.74],
  member: [3.13, 2.34],
  frame: [0.97, 1.15],
  verbatim: [1.21, 1.17],
  size: [3.63, 2.68],
  body: [0.17, 1.28],
  file: [4.34, 4.82],
  place: [0.68, 0.26],
  called: [0.5, 0.95],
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
