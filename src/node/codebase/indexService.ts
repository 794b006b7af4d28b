import { messageOf } from '../../core/base/problems';
import { loadTokenCounter } from '../../core/base/tokens';
import { answer, parseLikely } from '../../core/codebase/answer';
import type { MapRequest, RepositoryMap } from '../../core/codebase/codebase';
import { NO_HISTORY } from '../../core/codebase/history';
import type { IndexedFile } from '../../core/codebase/index/indexedFile';
import { Job, type Progress } from '../../core/codebase/job';
import { gateSource, type SourceTree } from '../../core/codebase/source';
import { findSymbol, searchSymbols } from '../../core/codebase/symbols';
import { Gate } from '../../core/workspace/gate';
import { redactSecrets } from '../../core/workspace/secrets';
import { IndexUpdater } from './indexUpdater';
import type { Call, FromIndex, ProjectState, ToIndex } from './messages';
import type { ParserPool } from './parserPool';
import { withQuickStat } from './quickStat';
import type { StoredIndex } from './storedIndex';
import { gateFor } from './workerGate';

const SAVE_DELAY_MILLISECONDS = 5000;

/** The index's thread: answers calls one at a time, and parses ahead between them. */
export class IndexService {
  private queue = Promise.resolve();
  private readonly calls = new Map<number, AbortController>();
  private ahead?: AbortController;
  private saveTimer?: NodeJS.Timeout;
  private readonly updater: IndexUpdater;
  /** Until the first call ends: the cache left source to parse, and can tell which before any file is checked. */
  private guessesFromCache: boolean;

  constructor(
    private readonly stored: StoredIndex,
    private readonly parsers: ParserPool,
    private readonly post: (message: FromIndex) => void,
  ) {
    this.updater = new IndexUpdater(stored.index);
    this.guessesFromCache = stored.index.files.some(
      (file) => file.role === 'source' && file.language && !file.packedOutline,
    );
  }

  receive(message: ToIndex): void {
    if (message.kind === 'cancel') return this.calls.get(message.id)?.abort();
    this.ahead?.abort();
    clearTimeout(this.saveTimer);
    if (message.kind === 'call') {
      const controller = new AbortController();
      this.calls.set(message.id, controller);
      this.enqueue(() => this.serve(message, controller.signal));
    } else {
      for (const controller of this.calls.values()) controller.abort();
      this.enqueue(async () => {
        this.ahead?.abort();
        this.post({ kind: 'progress' });
        await this.stored.save();
        if (message.kind === 'close') this.post({ kind: 'closed', problems: this.stored.takeProblems() });
      });
    }
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue.then(work);
  }

  private async serve({ id, call, state }: Extract<ToIndex, { kind: 'call' }>, signal: AbortSignal): Promise<void> {
    const source = this.sourceFor(state);
    const job = this.job(signal);
    try {
      await this.catchUp(call, state, source, job);
      this.post({ kind: 'result', id, result: await this.run(call, source, job) });
    } catch (error) {
      this.post({ kind: 'failure', id, message: messageOf(error) });
    }
    this.guessesFromCache = false;
    this.calls.delete(id);
    if (this.calls.size === 0) await this.rest(source, state.parseAhead && !signal.aborted);
  }

  /** Meanwhile git and the parsers start on what the answer will need. A failure of theirs is met again by the answer. */
  private async catchUp(call: Call, state: ProjectState, source: SourceTree, job: Job): Promise<void> {
    if (call.method !== 'map') return this.updater.catchUp(state, source, job);
    const { index } = this.stored;
    const { question } = call.request;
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

  private run(call: Call, source: SourceTree, job: Job): Promise<unknown> {
    const { index } = this.stored;
    if (call.method === 'map') return this.map(call.request, source, job);
    if (call.method === 'findSymbol') return findSymbol(index, call.name, source, job);
    return searchSymbols(index, call.typed, call.limit, source, job);
  }

  private async map(request: MapRequest, source: SourceTree, job: Job): Promise<RepositoryMap> {
    const { index } = this.stored;
    let map = await answer(index, request, source, job);
    const paths = map.files.map(({ path }) => path);
    if (await index.isOutdated(paths, source)) {
      await this.updater.recover(source, job);
      map = await answer(index, request, source, job);
    }
    return { ...map, problems: [...this.stored.takeProblems(), ...map.problems] };
  }

  /** What fails here is tried again, and reported, by the call that needs it. Any message ends it. */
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
    this.post({ kind: 'progress' });
    this.saveTimer = setTimeout(() => void this.stored.save(), SAVE_DELAY_MILLISECONDS);
  }

  private job(signal: AbortSignal, ahead = false): Job {
    return new Job(signal, (progress: Progress) => this.post({ kind: 'progress', progress: { ...progress, ahead } }));
  }
}
