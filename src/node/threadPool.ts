import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import { messageOf } from '../core/base/problems';

type Reply<T> = { result: T } | { failure: string };

/** Threads that take one job at a time, and wait a while for the next, since starting one costs more than most jobs. */
export class ThreadPool<Job, Result> {
  private readonly idle = new Map<Worker, NodeJS.Timeout>();

  constructor(
    private readonly file: string,
    private readonly idleMs: number,
  ) {}

  /** The job's thread is ended when `signal` aborts. */
  async run(job: Job, signal?: AbortSignal): Promise<Result> {
    const worker = this.take();
    worker.postMessage(job);
    const [reply] = (await once(worker, 'message', { signal }).catch((error) => {
      void worker.terminate();
      throw error;
    })) as [Reply<Result>];
    worker.unref();
    const end = () => {
      this.idle.delete(worker);
      void worker.terminate();
    };
    this.idle.set(worker, setTimeout(end, this.idleMs).unref());
    if ('failure' in reply) throw new Error(reply.failure);
    return reply.result;
  }

  private take(): Worker {
    for (const [worker, timer] of this.idle) {
      clearTimeout(timer);
      this.idle.delete(worker);
      worker.ref();
      return worker;
    }
    const worker = new Worker(this.file, { resourceLimits: { maxOldGenerationSizeMb: 1024 } });
    // An unheard error would end the host.
    return worker.on('error', () => this.idle.delete(worker));
  }
}

/** The thread's side. */
export function takeJobs<Job, Result>(work: (job: Job) => Promise<Result>): void {
  const reply = (message: Reply<Result>) => parentPort?.postMessage(message);
  parentPort?.on('message', (job: Job) => {
    work(job).then(
      (result) => reply({ result }),
      (error) => reply({ failure: messageOf(error) }),
    );
  });
}
