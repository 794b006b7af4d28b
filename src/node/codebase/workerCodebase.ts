import { messageOf, problem, type Problem } from '../../core/base/problems';
import type { Codebase, MapRequest, RepositoryMap, RootLookup, SymbolLocation } from '../../core/codebase/codebase';
import type { Progress } from '../../core/codebase/job';
import type { FoundLines, LineSearch } from '../../core/codebase/lineSearch';
import type { LookupRequest } from '../../core/codebase/lookup/found';
import type { GatePolicy } from '../../core/workspace/gate';
import { cacheFolder } from '../dataFolder';
import { LIMITED_HEAP, Thread } from '../thread';
import { joinIndexThread, leaveIndexThread, shippedWorkerFile, type IndexThread } from './indexThread';
import type { ProjectState, ProjectView } from './projectState';

type IndexCall<T> = (thread: IndexThread, state: ProjectState, signal: AbortSignal) => Promise<T>;

export interface SearchWorker {
  findLines(input: { search: LineSearch; project: ProjectView }, signal: AbortSignal): Promise<FoundLines>;
}

export interface WorkerCodebaseOptions {
  /** A function is asked before each call. The root must stay the same. */
  policy: GatePolicy | (() => GatePolicy);
  /** The editor's unsaved text, by real path. */
  unsaved?: () => Map<string, string>;
  /** After an answer, parse the remaining files. For a host that will ask again. */
  parseAhead?: boolean;
  /** After so long without a call, the index is saved and its memory given back. The next call opens it again. */
  idleMilliseconds?: number;
  /** Called with nothing when the index falls idle. */
  onProgress?: (progress?: Progress) => void;
  /** Hears of failures, and of a restart, which a symbol search has no way to return. */
  onProblem?: (problem: Problem) => void;
  cacheFolder?: string;
  workerFile?: string;
}

/** Time for a cancelled search to end the programs that it started. */
const STOP_GIT_MILLISECONDS = 1000;
/** Time to write the cache before the thread is ended anyway. */
const CLOSE_MILLISECONDS = 10_000;

let lastId = 0;

/** A project's index, in a worker that starts on first use and again after it dies. Each call checks the files anew. */
export class WorkerCodebase implements Codebase {
  private thread?: IndexThread;
  private id = ++lastId;
  private waitingCalls = 0;
  private idleTimer?: NodeJS.Timeout;
  /** The problems of closing while idle, which the next answer carries. */
  private closed: Promise<Problem[]> = Promise.resolve([]);
  private running = new AbortController();
  private parseAhead: boolean;

  constructor(private readonly options: WorkerCodebaseOptions) {
    this.parseAhead = options.parseAhead ?? false;
  }

  async map(request: MapRequest, signal?: AbortSignal): Promise<RepositoryMap> {
    const { result = { text: '', tokens: 0, files: [], shown: [], excerpts: [], problems: [] }, problems } =
      await this.ask(signal, (thread, state, stop) => thread.call('map', { ...request, state }, stop));
    return { ...result, problems: [...problems, ...result.problems] };
  }

  findSymbol(name: string, signal?: AbortSignal): Promise<SymbolLocation[]> {
    return this.searchSymbols(name, undefined, signal);
  }

  searchSymbols(name: string, limit: number | undefined, signal?: AbortSignal): Promise<SymbolLocation[]> {
    return this.demand(signal, (thread, state, stop) => thread.call('symbols', { state, name, limit }, stop));
  }

  lookUp(request: LookupRequest, signal?: AbortSignal): Promise<RootLookup[]> {
    return this.demand(signal, async (thread, state, stop) => [
      { ...(await thread.call('lookUp', { state, request }, stop)), root: state.policy.root },
    ]);
  }

  async findLines(search: LineSearch, signal?: AbortSignal): Promise<FoundLines> {
    const thread = new Thread<SearchWorker>(this.workerFile, { ...LIMITED_HEAP, workerData: { role: 'search' } });
    try {
      return await thread.call('findLines', { search, project: this.view() }, signal);
    } finally {
      setTimeout(() => void thread.end(), signal?.aborted ? STOP_GIT_MILLISECONDS : 0).unref();
    }
  }

  /** Rejects the waiting calls and ends parsing ahead for good. What was indexed is kept. */
  cancel(): void {
    if (this.running.signal.aborted) return;
    this.parseAhead = false;
    this.running.abort(new DOMException('Indexing was cancelled.', 'AbortError'));
    this.running = new AbortController();
    this.thread?.call('pause', this.id).catch(() => {});
  }

  /** Saves the cache and closes the index for good. It returns the problems that no answer has carried. */
  async dispose(): Promise<Problem[]> {
    this.running.abort(new DOMException('The folder was closed. Open it again to search it', 'AbortError'));
    clearTimeout(this.idleTimer);
    const problems = (await Promise.all([this.takeClosed(), this.close()])).flat();
    for (const found of problems) this.options.onProblem?.(found);
    return problems;
  }

  private async close(): Promise<Problem[]> {
    const { thread, id } = this;
    this.thread = undefined;
    this.id = ++lastId;
    if (!thread) return [];
    const problems = await thread.call('close', id, AbortSignal.timeout(CLOSE_MILLISECONDS)).catch(() => []);
    await leaveIndexThread(thread, id);
    return problems;
  }

  private takeClosed(): Promise<Problem[]> {
    const { closed } = this;
    this.closed = Promise.resolve([]);
    return closed;
  }

  /** Rejects when the index fails, since an empty list would say that nothing matches. */
  private async demand<T>(signal: AbortSignal | undefined, call: IndexCall<T[]>): Promise<T[]> {
    const { result, problems } = await this.ask(signal, call);
    if (!result) throw new Error(problems.at(-1)?.message.replace(/\.$/, ''));
    return result;
  }

  private async ask<T>(
    signal: AbortSignal | undefined,
    call: IndexCall<T>,
  ): Promise<{ result?: T; problems: Problem[] }> {
    clearTimeout(this.idleTimer);
    this.waitingCalls++;
    try {
      const { result, problems } = await this.askOrRestart(signal, call);
      return { result, problems: [...(await this.takeClosed()), ...problems] };
    } finally {
      const { idleMilliseconds } = this.options;
      if (--this.waitingCalls === 0 && idleMilliseconds !== undefined)
        this.idleTimer = setTimeout(() => void (this.closed = this.close()), idleMilliseconds).unref();
    }
  }

  private async askOrRestart<T>(
    callerSignal: AbortSignal | undefined,
    call: IndexCall<T>,
  ): Promise<{ result?: T; problems: Problem[] }> {
    const signal = AbortSignal.any([this.running.signal, ...(callerSignal ? [callerSignal] : [])]);
    const problems: Problem[] = [];
    const report = (found: Problem) => problems.push(found) && this.options.onProblem?.(found);
    signal.throwIfAborted();
    for (let attempt = 1; ; attempt++) {
      if (this.thread?.ended)
        report(problem('index.skipped', `The index stopped (${messageOf(this.thread.ended)}) and was restarted.`));
      const { id, parseAhead, options } = this;
      const state = { ...this.view(), id, parseAhead, cacheFolder: options.cacheFolder ?? cacheFolder() };
      if (!this.thread || this.thread.ended) this.thread = joinIndexThread(this.workerFile, id, options.onProgress);
      const { thread } = this;
      try {
        return { result: await call(thread, state, signal), problems };
      } catch (error) {
        signal.throwIfAborted();
        if (thread.ended && attempt === 1) continue;
        const remedy = 'Try again, and reinstall Hermes Context if it keeps failing';
        report(problem('reference.failed', `The index failed (${messageOf(error)}). ${remedy}.`));
        return { problems };
      }
    }
  }

  private get workerFile(): string {
    return this.options.workerFile ?? shippedWorkerFile();
  }

  private view(): ProjectView {
    const { policy, unsaved } = this.options;
    return {
      policy: typeof policy === 'function' ? policy() : policy,
      unsaved: unsaved?.() ?? new Map<string, string>(),
    };
  }
}
