import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Converting a page takes up to seconds, and a hostile one for ever, so it gets a thread that can be stopped. */
export async function markdownInThread(
  workerFile: string,
  html: string,
  url: URL,
  signal: AbortSignal,
): Promise<string> {
  const worker = new Worker(workerFile, {
    workerData: { html, url: url.href },
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  });
  try {
    const [markdown] = (await once(worker, 'message', { signal })) as [string];
    return markdown;
  } finally {
    void worker.terminate();
  }
}
