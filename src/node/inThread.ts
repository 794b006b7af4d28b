import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

interface ThreadOptions {
  signal?: AbortSignal;
  /** For a thread that starts programs: on abort it gets a message, and this long to end them itself. */
  graceMs?: number;
}

/** The one message of a thread that is started for one job, and is ended when `signal` aborts. */
export async function inThread<T>(file: string, workerData: unknown, { signal, graceMs }: ThreadOptions): Promise<T> {
  const worker = new Worker(file, { workerData, resourceLimits: { maxOldGenerationSizeMb: 1024 } });
  try {
    const [result] = (await once(worker, 'message', { signal })) as [T];
    return result;
  } finally {
    if (signal?.aborted && graceMs) {
      // Nobody waits for it any more, and an unheard error would end the host.
      worker.on('error', () => {}).postMessage('stop');
      setTimeout(() => void worker.terminate(), graceMs).unref();
    } else void worker.terminate();
  }
}
