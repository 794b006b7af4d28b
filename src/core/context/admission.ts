import type { ProblemCode } from '../problems';
import type { State } from '../state';
import { plural } from '../text';
import { MAX_INCLUDE_DEPTH, MAX_INCLUDED_FILES } from './limits';
import { marker } from './markers';
import type { Taken } from './taken';
import type { Target } from './targets';

/** Why an include is not written, and the line that stands in its place. */
export interface Omission {
  state: State;
  line: string;
  /** Completes a sentence that starts with the path. */
  reason: string;
  fault?: { code: ProblemCode; remedy: string };
}

/** Counts a target into the prompt, or says what keeps it out. `open` holds the files being written, by real path. */
export function admit({ written, realPath = '', refusal }: Target, open: string[], taken: Taken): Omission | undefined {
  const line = marker('cycle', `already-included ${written}`);
  if (open.includes(realPath)) {
    const fault = { code: 'include.cycle', remedy: 'Remove one include of the cycle.' } as const;
    return { state: 'duplicate', line, reason: 'leads back to this file', fault };
  }
  if (taken.documents.has(realPath)) return { state: 'duplicate', line, reason: 'is already in the prompt' };
  if (open.length > MAX_INCLUDE_DEPTH) {
    return {
      state: 'over-budget',
      line: marker('max-depth', written),
      reason: `is more than ${MAX_INCLUDE_DEPTH} includes deep`,
      fault: { code: 'include.depth', remedy: 'Include it from a file higher up.' },
    };
  }
  if (refusal || ++taken.includedFiles <= MAX_INCLUDED_FILES) return undefined;
  return {
    state: 'over-budget',
    line: marker('over-budget', written),
    reason: `is past the limit of ${plural(MAX_INCLUDED_FILES, 'included file')}`,
    fault: { code: 'budget.exceeded', remedy: 'Include fewer.' },
  };
}
