/** Rejects as soon as `signal` aborts, for work that cannot be stopped or that others share. */
export async function unlessStopped<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  let stop = () => {};
  const aborted = new Promise<never>((_, reject) => (stop = () => reject(new Error('Stopped'))));
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  return Promise.race([aborted, work]).finally(() => signal?.removeEventListener('abort', stop));
}
