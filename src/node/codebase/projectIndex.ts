import { yieldTurn } from '../../core/base/pauses';
import type { Problem } from '../../core/base/problems';
import type { IndexedFile } from '../../core/codebase/index/indexedFile';
import { Job, type Progress } from '../../core/codebase/job';
import type { SourceTree } from '../../core/codebase/source';
import { gateFor, type ProjectState } from './projectState';
import type { StoredIndex } from './storedIndex';

const SAVE_DELAY_MILLISECONDS = 5000;

/** One project's turns in the index's thread: it answers calls one at a time, and parses ahead and saves between them. */
export class ProjectIndex {
  private queue: Promise<unknown> = Promise.resolve();
  private waitingCalls = 0;
  private ahead?: AbortController;
  private saveTimer?: NodeJS.Timeout;

  constructor(
    private readonly stored: StoredIndex,
    /** Called with nothing when the index falls idle. */
    private readonly onProgress: (progress?: Progress) => void,
  ) {}

  serve<T>(state: ProjectState, signal: AbortSignal, work: (call: IndexCall) => Promise<T>): Promise<T> {
    const { stored } = this;
    const source = stored.tree.source(gateFor(state));
    this.waitingCalls++;
    const result = this.enqueue(() => work({ stored, source, job: this.job(signal) }));
    void this.enqueue(() => {
      if (--this.waitingCalls === 0) void this.rest(source, state.parseAhead && !signal.aborted);
      return Promise.resolve();
    });
    return result;
  }

  /** Stops parsing ahead, and saves the cache. */
  pause(): Promise<void> {
    return this.enqueue(async () => {
      this.ahead?.abort();
      clearTimeout(this.saveTimer);
      this.onProgress();
      await this.stored.save();
    });
  }

  /** Returns the problems that no answer has carried. */
  async close(): Promise<Problem[]> {
    await this.pause();
    return this.stored.takeProblems();
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    this.ahead?.abort();
    clearTimeout(this.saveTimer);
    const result = this.queue.then(work);
    // The turn lets the result go out before more work starts.
    this.queue = result.then(yieldTurn, yieldTurn);
    return result;
  }

  /** What fails here is tried again, and reported, by the call that needs it. Any call ends it. */
  private async rest(source: SourceTree, parseAhead: boolean): Promise<void> {
    const { index } = this.stored;
    const { signal } = (this.ahead = new AbortController());
    const ownFirst = (a: IndexedFile, b: IndexedFile) => Number(b.role === 'source') - Number(a.role === 'source');
    const wanted = parseAhead ? index.files.filter((file) => file.role !== 'foreign' && !file.packedOutline) : [];
    await index.parse(wanted.sort(ownFirst), source, this.job(signal, true)).catch(() => {});
    if (signal.aborted) return;
    this.onProgress();
    this.saveTimer = setTimeout(() => void this.stored.save(), SAVE_DELAY_MILLISECONDS);
  }

  private job(signal: AbortSignal, ahead = false): Job {
    return new Job(signal, (progress) => this.onProgress({ ...progress, ahead }));
  }
}

export interface IndexCall {
  stored: StoredIndex;
  source: SourceTree;
  job: Job;
}
