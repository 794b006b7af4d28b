import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { ExplainedError, reasonOf, type Explanation } from '../core/base/problems';

/** What a worker serves: methods that take plain data and give plain data. */
type Methods<Api> = { [Name in keyof Api]: (input: never, signal: AbortSignal) => Promise<unknown> };
type InputOf<Api extends Methods<Api>, Name extends keyof Api> = Parameters<Api[Name]>[0];
type OutputOf<Api extends Methods<Api>, Name extends keyof Api> = Awaited<ReturnType<Api[Name]>>;

type ToWorker = { id: number; method: PropertyKey; input: unknown } | { cancel: number };
type FromWorker<News> = { id: number; result: unknown } | { id: number; failure: Explanation } | { news: News };

export const LIMITED_HEAP: WorkerOptions = { resourceLimits: { maxOldGenerationSizeMb: 1024 } };

/** One worker, from its start to its end. It keeps the process alive only while a call waits. */
export class Thread<Api extends Methods<Api>, News = never> {
  /** Why it ended, once it has. */
  ended?: Error;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  private lastId = 0;

  /** `onNews` gets what the worker passes to `postNews`, and nothing when the worker ends. */
  constructor(file: string, options: WorkerOptions, onNews?: (news?: News) => void) {
    const onEnd = (error: Error): void => {
      this.ended ??= error;
      for (const call of this.waiting.values()) call.reject(this.ended);
      onNews?.();
    };
    this.worker = new Worker(file, options)
      .on('error', onEnd)
      .on('exit', (code) => onEnd(new Error(`its thread ended with code ${code}`)))
      .on('message', (message: FromWorker<News>) => {
        if ('news' in message) onNews?.(message.news);
        else if ('result' in message) this.waiting.get(message.id)?.resolve(message.result);
        else this.waiting.get(message.id)?.reject(errorOf(message.failure));
      });
    this.worker.unref();
  }

  /** When `signal` aborts, this rejects at once, and the signal that the worker's method was given aborts too. */
  async call<Name extends keyof Api>(
    method: Name,
    input: InputOf<Api, Name>,
    signal?: AbortSignal,
  ): Promise<OutputOf<Api, Name>> {
    signal?.throwIfAborted();
    if (this.ended) throw this.ended;
    const id = ++this.lastId;
    const cancel = (): void => {
      this.worker.postMessage({ cancel: id } satisfies ToWorker);
      this.waiting.get(id)?.reject(signal?.reason);
    };
    this.worker.postMessage({ id, method, input } satisfies ToWorker);
    this.worker.ref();
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.waiting.delete(id);
      if (this.waiting.size === 0) this.worker.unref();
    }
  }

  async end(): Promise<void> {
    await this.worker.terminate();
  }
}

/** Threads that take one call at a time, and wait a while for the next, since starting one costs more than most calls. */
export class ThreadPool<Api extends Methods<Api>> {
  private readonly idle = new Map<Thread<Api>, NodeJS.Timeout>();

  constructor(
    private readonly file: string,
    private readonly idleMs: number,
  ) {}

  /** The call's thread is ended when `signal` aborts. */
  async call<Name extends keyof Api>(
    method: Name,
    input: InputOf<Api, Name>,
    signal: AbortSignal,
  ): Promise<OutputOf<Api, Name>> {
    const thread = [...this.idle.keys()].find(({ ended }) => !ended) ?? new Thread<Api>(this.file, LIMITED_HEAP);
    clearTimeout(this.idle.get(thread));
    this.idle.delete(thread);
    const end = (): void => {
      this.idle.delete(thread);
      void thread.end();
    };
    try {
      return await thread.call(method, input, signal);
    } finally {
      if (signal.aborted) end();
      else this.idle.set(thread, setTimeout(end, this.idleMs).unref());
    }
  }
}

/** The worker's side: answers each call with the method of that name. */
export function serveCalls<Api extends Methods<Api>>(api: Api): void {
  const running = new Map<number, AbortController>();
  parentPort?.on('message', (message: ToWorker) => {
    if ('cancel' in message) return running.get(message.cancel)?.abort();
    const { id, method, input } = message;
    const stop = new AbortController();
    running.set(id, stop);
    void api[method as keyof Api](input as never, stop.signal)
      .then((result) => parentPort?.postMessage({ id, result }))
      .catch((error) => parentPort?.postMessage({ id, failure: failureOf(error) }))
      .finally(() => running.delete(id));
  });
}

// An error loses its class on the way between threads.
const failureOf = (error: unknown): Explanation => ({
  reason: reasonOf(error),
  remedy: error instanceof ExplainedError ? error.remedy : undefined,
});
const errorOf = ({ reason, remedy }: Explanation): Error =>
  remedy ? new ExplainedError(reason, remedy) : new Error(reason);

export const postNews = (news: unknown): void => parentPort?.postMessage({ news });
