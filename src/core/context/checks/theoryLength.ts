import { countLines } from '../../base/text';
import { forEachRule, type Check } from './check';

export const MAX_THEORY_LINES = 200;

export const longTheory: Check = {
  code: 'theory.long',
  theoryCode: 'theory.long',
  severity: 'warning',
  run: forEachRule(async (_, { isTheory, document, place }) => {
    const count = isTheory ? countLines(document.stored) : 0;
    const message = `The theory has ${count} lines. Rewrite it in at most ${MAX_THEORY_LINES}.`;
    return count > MAX_THEORY_LINES ? [{ message, ...place, line: MAX_THEORY_LINES + 1 }] : [];
  }),
};
