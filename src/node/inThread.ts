import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** The one message of a thread that is started for one job, and is ended when `signal` aborts. */
export async function inThread<T>(workerFile: string, workerData: unknown, signal?: AbortSignal): Promise<T> {
  const worker = new Worker(workerFile, { workerData, resourceLimits: { maxOldGenerationSizeMb: 1024 } });
  try {
    const [result] = (await once(worker, 'message', { signal })) as [T];
    return result;
  } finally {
    void worker.terminate();
  }
}
