/** The result of slow work, kept until it is outdated. Runs never overlap, and all who ask meanwhile share the next one. */
export class SharedResult<T> {
  private current?: Promise<T>;
  private queued?: Promise<T>;
  private last: Promise<unknown> = Promise.resolve();
  private running = new AbortController();

  /** Work that stops at `signal` hands its callers on to the next run. */
  constructor(private readonly work: (signal: AbortSignal) => Promise<T>) {}

  get(): Promise<T> {
    if (this.current) return this.current;
    return (this.queued ??= this.last.then(() => {
      this.queued = undefined;
      const { signal } = (this.running = new AbortController());
      const run = this.work(signal);
      this.last = run.catch(() => {});
      return (this.current = run.catch((error) =>
        error === signal.reason ? this.get() : Promise.reject(error as Error),
      ));
    }));
  }

  outdate(): void {
    this.current = undefined;
    this.running.abort();
  }
}
