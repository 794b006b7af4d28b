/** The result of slow work, kept until it is outdated. Runs never overlap, and all who ask meanwhile share the next one. */
export class SharedResult<T> {
  private current?: Promise<T>;
  private queued?: Promise<T>;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly work: () => Promise<T>) {}

  get(): Promise<T> {
    if (this.current) return this.current;
    return (this.queued ??= this.last.then(() => {
      this.queued = undefined;
      this.last = (this.current = this.work()).catch(() => {});
      return this.current;
    }));
  }

  outdate(): void {
    this.current = undefined;
  }
}
