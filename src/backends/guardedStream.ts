import { messageOf } from '../core/base/problems';
import { BackendError } from '../core/model/backend';
import type { ModelEvent } from '../core/model/messages';
import { EMPTY_REPLY, providerError, stalled } from './failures';

/** Models think and read long prompts in silence. Node's `fetch` gives up by itself at five minutes. */
export const STALL_MS = 280_000;

export interface Watch {
  /** Aborted on cancel, on a stall, and when the reply is no longer read. */
  signal: AbortSignal;
  /** Reports a sign of life that is not an event, such as a keep-alive. */
  alive: () => void;
}

/**
 * Gives any provider's events the behaviour that `Backend.stream` promises: a cancel ends it at once and quietly, even
 * if the provider ignores it; silence and an empty reply are reported; every failure is a `BackendError`.
 */
export async function* guardedStream(
  { who, signal, stallMs = STALL_MS }: { who: string; signal: AbortSignal; stallMs?: number },
  produce: (watch: Watch) => AsyncIterator<ModelEvent>,
): AsyncGenerator<ModelEvent> {
  const stop = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let interrupt: (error?: Error) => void = () => {};
  const cancel = () => {
    stop.abort();
    interrupt();
  };
  signal.addEventListener('abort', cancel);
  const events = produce({ signal: stop.signal, alive: () => timer?.refresh() });
  let answered = false;
  try {
    while (!signal.aborted) {
      const next = await new Promise<IteratorResult<ModelEvent>>((resolve, reject) => {
        interrupt = reject;
        timer = setTimeout(() => reject(stalled(who, stallMs)), stallMs);
        events.next().then(resolve, reject);
      });
      // The time that the reader takes is not the provider's silence.
      clearTimeout(timer);
      timer = undefined;
      if (next.done) break;
      answered ||= next.value.type === 'toolCall' || (next.value.type === 'text' && next.value.text.trim() !== '');
      answered ||= next.value.type === 'notice' && next.value.unrunCalls !== undefined;
      yield next.value;
    }
    if (!answered && !signal.aborted) yield EMPTY_REPLY;
  } catch (error) {
    if (!signal.aborted) throw error instanceof BackendError ? error : providerError(who, { body: messageOf(error) });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
    stop.abort();
    events.return?.().catch(() => {});
  }
}
