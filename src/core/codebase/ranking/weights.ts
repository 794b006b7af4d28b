import type { Role } from '../index/roles';
import type { Question } from './question';

/** Each signal runs from 0 to 1. The first five need no parse. */
export const WEIGHTS = {
  text: 1,
  path: 0.25,
  mention: 0.6,
  size: 0.15,
  inPlay: 0.15,
  names: 0.25,
  identifier: 0.3,
  phrase: 0.4,
  graph: 0.12,
};

export type Signals = Partial<Record<keyof typeof WEIGHTS, number>>;

const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];
const ROLE_FACTORS: Record<Role, number> = { source: 1, data: 0.55, docs: 0.5, test: 0.45, foreign: 0.2 };
const LIFTED = { mentioned: 0.85, asked: 1.8 };

export const mix = (signals: Signals): number =>
  SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * (signals[name] ?? 0), 0);

/** The penalties for tests and docs lift when the question is about them. */
export function roleFactor(role: Role = 'data', question?: Question): number {
  const interest = role === 'test' ? question?.tests : role === 'docs' ? question?.docs : undefined;
  return interest && interest !== 'none' ? LIFTED[interest] : ROLE_FACTORS[role];
}
