import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelEvent } from '../core/model/messages';
import { PassingError, spelled } from './failures';

/** Before each further try, where the provider names no time. */
const WAITS_MS = [2000, 6000, 18_000];
const LONGEST_WAIT_MS = 60_000;

/** Asks again after a rate limit or an overload, unless some of the reply has come. A cancel ends the wait quietly. */
export async function* withRetries(
  signal: AbortSignal,
  attempt: () => AsyncIterable<ModelEvent>,
): AsyncGenerator<ModelEvent> {
  for (let retries = 0; !signal.aborted; retries++) {
    let hasOutput = false;
    try {
      for await (const event of attempt()) {
        hasOutput ||= event.type !== 'notice';
        yield event;
      }
      return;
    } catch (error) {
      const usualWait = WAITS_MS[retries];
      if (!(error instanceof PassingError) || hasOutput || usualWait === undefined) throw error;
      const wait = error.waitMs ?? usualWait;
      if (wait > LONGEST_WAIT_MS) throw error;
      const text = `${error.reason} Retry ${retries + 1} of ${WAITS_MS.length} follows after ${spelled(wait)}. Stop ends the wait.`;
      yield { type: 'notice', text, isWait: true };
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }
}
