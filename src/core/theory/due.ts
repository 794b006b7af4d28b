/** When a rewrite is worth considering: after sustained work, never after a short exchange. */

export type Step = 'investigate' | 'change' | 'verify';

/** What one turn did. */
export interface Work {
  /** In milliseconds. */
  startedAt: number;
  endedAt: number;
  /** In order. A look that follows a change counts as verifying it. */
  steps: Step[];
  completedPlan?: boolean;
  attachedDiff?: boolean;
  replyLength: number;
}

const MINUTE = 60_000;
const ACTIVE_MINUTES = 10;
// A longer pause is a break, not work.
const LONGEST_PAUSE = 3 * MINUTE;
const LEAST_TURNS = 3;
const LEAST_STEPS = 4;
const SUBSTANTIAL_REPLY = 800;

/** `work` is the turns since the theory was last considered. The answer completes "A rewrite is due after …". */
export function whyDue(work: Work[]): string | undefined {
  const last = work.at(-1);
  if (!last) return undefined;
  const steps = work.flatMap((turn) => turn.steps);
  const firstLook = steps.indexOf('investigate');
  const lastChange = steps.lastIndexOf('change');
  const isLoop = firstLook >= 0 && firstLook < lastChange && lastChange < steps.length - 1;

  if (isLoop && steps.length >= LEAST_STEPS) return 'investigating, changing and verifying';
  if (last.completedPlan) return 'a completed plan';
  if (last.attachedDiff && last.replyLength >= SUBSTANTIAL_REPLY) return 'a review of a diff';
  const isSustained = work.length >= LEAST_TURNS || steps.length >= LEAST_STEPS;
  return isSustained && activeTime(work) >= ACTIVE_MINUTES * MINUTE ? 'ten minutes of work' : undefined;
}

/** Whether it is more than a short exchange, and so worth considering before it is out of the model's view. */
export function isSubstantial(work: Work[]): boolean {
  const written = work.reduce((total, { replyLength }) => total + replyLength, 0);
  const steps = work.flatMap((turn) => turn.steps).length;
  return steps >= LEAST_STEPS || (work.length >= LEAST_TURNS && written >= LEAST_TURNS * SUBSTANTIAL_REPLY);
}

function activeTime(work: Work[]): number {
  return work.reduce((total, { startedAt, endedAt }, index) => {
    const pause = startedAt - (work[index - 1]?.endedAt ?? startedAt);
    return total + endedAt - startedAt + Math.min(pause, LONGEST_PAUSE);
  }, 0);
}

const REQUEST =
  /^(?:(?:ok(?:ay)?|now|please|can you|could you)[,\s]+){0,3}(?:update|rewrite|refresh|revise|write|create)\s+(?:(?:the|our|your|a)\s+)?(?:(?:operating|project|working)\s+)?theory(?:\.md)?(?:\s+(?:file|doc(?:ument)?))?(?=$|[,:;!?]|\.(?!\w)|\s+(?:now|please|with|to|from|about|based|so)\b)/i;

/** Whether a message is a plain request for a rewrite, such as "update the operating theory". */
export const asksForTheory = (message: string): boolean => REQUEST.test(message.trim());

/** Goes with every request while the theory is maintained. */
export const THEORY_INSTRUCTION =
  'THEORY.MD, where the project has one, says why the system is as it is. Say so when what you find contradicts it. ' +
  'It is rewritten only when understanding has moved, never to record progress.';
