import { unlessStopped } from '../../core/base/abort';
import { ExplainedError, messageOf } from '../../core/base/problems';
import { PageError } from '../../core/references/hostSources';

export const TIME_LIMIT_MS = 15_000;

/** Runs one request. Rejects with the cause and the remedy. `otherDelay` names a cause of lateness besides the network. */
export async function withinTime<T>(
  timeLimit: number,
  cancelled: AbortSignal | undefined,
  request: (signal: AbortSignal) => Promise<T>,
  otherDelay?: () => Error | undefined,
): Promise<T> {
  // Node 20 collects a timeout that only `any` refers to, and it then never fires. Its use below keeps it.
  const deadline = AbortSignal.timeout(timeLimit);
  const signal = AbortSignal.any([deadline, ...(cancelled ? [cancelled] : [])]);
  try {
    signal.throwIfAborted();
    // A name lookup cannot be cancelled.
    return await unlessStopped(request(signal), signal);
  } catch (error) {
    if (error instanceof PageError) throw error;
    if (deadline.aborted)
      throw otherDelay?.() ?? new ExplainedError(`it did not arrive within ${timeLimit / 1000} s`, 'Try again later');
    throw explain(error);
  }
}

function explain(error: unknown): unknown {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const { code } = cause as { code?: string };
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return new ExplainedError('its host name was not found', 'Check the address and your connection');
  if (!code && cause === error) return error;
  const remedy = 'Check the address, the server and your proxy';
  return new ExplainedError(`the connection failed (${code ?? messageOf(cause)})`, remedy);
}
