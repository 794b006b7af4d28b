import { yieldTurn } from '../../core/base/pauses';
import type { Problem } from '../../core/base/problems';
import { loadTokenCounter } from '../../core/base/tokens';
import { answer, parseLikely } from '../../core/codebase/answer';
import type { MapRequest, RepositoryMap, SymbolLocation } from '../../core/codebase/codebase';
import { NO_HISTORY } from '../../core/codebase/history';
import type { IndexedFile } from '../../core/codebase/index/indexedFile';
import { Job, type Progress } from '../../core/codebase/job';
import { lookUp, type Lookup, type LookupRequest } from '../../core/codebase/lookup/lookup';
import { gateSource, type SourceTree } from '../../core/codebase/source';
import { findSymbol, searchSymbols } from '../../core/codebase/symbols';
import { Gate } from '../../core/workspace/gate';
import { redactSecrets } from '../../core/workspace/secrets';
import { IndexUpdater } from './indexUpdater';
import type { ParserPool } from './parserPool';
import { gateFor, type ProjectState } from './projectState';
import { withQuickStat } from './quickStat';
import type { StoredIndex } from './storedIndex';

const SAVE_DELAY_MILLISECONDS = 5000;

type WithState<Input> = Input & { state: ProjectState };

/** The index's thread: answers calls one at a time, and parses ahead between them. */
export class IndexService {
  private queue: Promise<unknown> = Promise.resolve();
  private waitingCalls = 0;
  private ahead?: AbortController;
  private saveTimer?: NodeJS.Timeout;
  private readonly updater: IndexUpdater;
  /** Until the first call ends: the cache left source to parse, and can tell which before any file is checked. */
  private guessesFromCache: boolean;

  constructor(
    private readonly stored: StoredIndex,
    private readonly parsers: ParserPool,
    /** Called with nothing when the index falls idle. */
    private readonly onProgress: (progress?: Progress) => void,
  ) {
    this.updater = new IndexUpdater(stored.index);
    this.guessesFromCache = stored.index.files.some(
      (file) => file.role === 'source' && file.language && !file.packedOutline,
    );
  }

  map({ state, ...request }: WithState<MapRequest>, signal: AbortSignal): Promise<RepositoryMap> {
    const { index } = this.stored;
    return this.serve(state, signal, async (source, job) => {
      await this.catchUpAndGuess(request.question, state, source, job);
      let map = await answer(index, request, source, job);
      const paths = map.files.map(({ path }) => path);
      if (await index.isOutdated(paths, source)) {
        await this.updater.recover(source, job);
        map = await answer(index, request, source, job);
      }
      return { ...map, problems: [...this.stored.takeProblems(), ...map.problems] };
    });
  }

  /** With a `limit`, the symbols that resemble `name`. Without one, its definitions. */
  symbols(
    { state, name, limit }: WithState<{ name: string; limit?: number }>,
    signal: AbortSignal,
  ): Promise<SymbolLocation[]> {
    const { index } = this.stored;
    return this.serve(state, signal, async (source, job) => {
      await this.updater.catchUp(state, source, job);
      return limit === undefined
        ? findSymbol(index, name, source, job)
        : searchSymbols(index, name, limit, source, job);
    });
  }

  lookUp({ state, request }: WithState<{ request: LookupRequest }>, signal: AbortSignal): Promise<Lookup> {
    return this.serve(state, signal, async (source, job) => {
      await this.updater.catchUp(state, source, job);
      const { index } = this.stored;
      const found = await lookUp(index, request, source, job);
      const paths = found.files.map(({ path }) => path);
      if (!(await index.isOutdated(paths, source))) return found;
      await this.updater.recover(source, job);
      return lookUp(index, request, source, job);
    });
  }

  /** Stops parsing ahead, and saves the cache. */
  pause(): Promise<void> {
    return this.enqueue(async () => {
      this.ahead?.abort();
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

  private serve<T>(
    state: ProjectState,
    signal: AbortSignal,
    work: (source: SourceTree, job: Job) => Promise<T>,
  ): Promise<T> {
    const source = this.sourceFor(state);
    this.waitingCalls++;
    const result = this.enqueue(() => work(source, this.job(signal)));
    void this.enqueue(async () => {
      this.guessesFromCache = false;
      if (--this.waitingCalls === 0) await this.rest(source, state.parseAhead && !signal.aborted);
    });
    return result;
  }

  /** Meanwhile git and the parsers start on what the answer will need. A failure of theirs is met again by the answer. */
  private async catchUpAndGuess(question: string, state: ProjectState, source: SourceTree, job: Job): Promise<void> {
    const { index } = this.stored;
    const history = question ? index.history(source).catch(() => NO_HISTORY) : NO_HISTORY;
    const guess = new AbortController();
    const fromCache = async () => {
      const { commits } = await history;
      if (!guess.signal.aborted) await parseLikely(index, question, source, new Job(guess.signal), commits);
    };
    // The timer lets git start first. Unsaved text must not give its outline to a cached file.
    if (this.guessesFromCache && state.unsaved.size === 0) setTimeout(() => void fromCache().catch(() => {}));
    const onSourceRead = () => void parseLikely(index, question, source, new Job(guess.signal)).catch(() => {});
    await this.updater.catchUp(state, source, job, onSourceRead).finally(() => guess.abort());
  }

  private sourceFor(state: ProjectState): SourceTree {
    const gate = gateFor(state);
    const source = gateSource(gate, new Gate(withQuickStat(gate.workspace), gate.policy));
    const list = async (signal?: AbortSignal) => {
      // This thread is idle while git lists the files. A failure here is met again by the answer.
      setTimeout(() => void Promise.allSettled([loadTokenCounter(), redactSecrets('warm up')]));
      const paths = await source.list(signal);
      this.parsers.warmUp(paths.filter((path) => !this.stored.index.has(path)));
      return paths;
    };
    return { ...source, list };
  }

  /** What fails here is tried again, and reported, by the call that needs it. Any call ends it. */
  private async rest(source: SourceTree, parseAhead: boolean): Promise<void> {
    const { signal } = (this.ahead = new AbortController());
    // Awaited, since only one update may run at a time.
    await this.updater.checkWatchers(source, new Job(signal)).catch(() => {});
    void this.parseThenSave(parseAhead ? this.stored.index.files : [], source, signal);
  }

  private async parseThenSave(files: IndexedFile[], source: SourceTree, signal: AbortSignal): Promise<void> {
    const ownFirst = (a: IndexedFile, b: IndexedFile) => Number(b.role === 'source') - Number(a.role === 'source');
    const wanted = files.filter((file) => file.role !== 'foreign' && !file.packedOutline).sort(ownFirst);
    await this.stored.index.parse(wanted, source, this.job(signal, true)).catch(() => {});
    if (signal.aborted) return;
    this.parsers.shrink();
    this.onProgress();
    this.saveTimer = setTimeout(() => void this.stored.save(), SAVE_DELAY_MILLISECONDS);
  }

  private job(signal: AbortSignal, ahead = false): Job {
    return new Job(signal, (progress) => this.onProgress({ ...progress, ahead }));
  }
}
