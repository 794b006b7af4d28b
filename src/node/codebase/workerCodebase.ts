import path from 'node:path';
import { problem, type Problem } from '../../core/base/problems';
import type { Codebase, MapRequest, RepositoryMap, SymbolLocation } from '../../core/codebase/codebase';
import type { Progress } from '../../core/codebase/job';
import type { FoundLines, LineSearch } from '../../core/codebase/lineSearch';
import type { GatePolicy } from '../../core/workspace/gate';
import { inThread } from '../inThread';
import { cacheFileFor } from './cache';
import { IndexThread } from './indexThread';
import type { Call, ProjectState, ProjectView, WorkerSetup } from './messages';

export interface WorkerCodebaseOptions {
  /** A function is asked before each call. The root must stay the same. */
  policy: GatePolicy | (() => GatePolicy);
  /** The editor's unsaved text, by real path. */
  unsaved?: () => Map<string, string>;
  /** The host reports changes through `fileChanged`, so a call need not look at every file. */
  watched?: boolean;
  /** After an answer, parse the remaining files. For a host that will ask again. */
  parseAhead?: boolean;
  /** Called with nothing when the index falls idle. */
  onProgress?: (progress?: Progress) => void;
  /** Hears of failures, which a symbol search has no way to return. */
  onProblem?: (problem: Problem) => void;
  cacheFolder?: string;
  workerFile?: string;
}

const MAX_NOTED_CHANGES = 2000;
const STOP_GIT_MILLISECONDS = 1000;
const DECIDES_LISTING = /\/(\.\w+ignore|\.git\/(HEAD|info\/exclude))$/;

/** A project's index, in a worker that starts on first use and again after it dies. */
export class WorkerCodebase implements Codebase {
  private thread?: IndexThread;
  private changed: ProjectState['changed'] = 'unknown';
  private lastPolicy = '';
  private running = new AbortController();
  private parseAhead: boolean;

  constructor(private readonly options: WorkerCodebaseOptions) {
    this.parseAhead = options.parseAhead ?? false;
  }

  async map(request: MapRequest, signal?: AbortSignal): Promise<RepositoryMap> {
    const { question, tokens, filesInPlay, folders } = request;
    const call: Call = { method: 'map', request: { question, tokens, filesInPlay, folders } };
    const { result = { text: '', tokens: 0, files: [], shown: [], excerpts: [], problems: [] }, problems } =
      await this.ask<RepositoryMap>(call, signal);
    return { ...result, problems: [...problems, ...result.problems] };
  }

  async findSymbol(name: string, signal?: AbortSignal): Promise<SymbolLocation[]> {
    return (await this.ask<SymbolLocation[]>({ method: 'findSymbol', name }, signal)).result ?? [];
  }

  async searchSymbols(typed: string, limit: number, signal?: AbortSignal): Promise<SymbolLocation[]> {
    return (await this.ask<SymbolLocation[]>({ method: 'searchSymbols', typed, limit }, signal)).result ?? [];
  }

  findLines(search: LineSearch, signal?: AbortSignal): Promise<FoundLines> {
    const setup: WorkerSetup = { role: 'search', search, project: this.view() };
    return inThread(this.workerFile, setup, { signal, graceMs: STOP_GIT_MILLISECONDS });
  }

  /** Only takes a note: the next call does the work. */
  fileChanged(file: string, existenceChanged: boolean): void {
    if (this.changed === 'unknown') return;
    if (DECIDES_LISTING.test(file)) this.changed = 'unknown';
    else if (file.includes('/.git/')) return;
    else if (this.changed.size >= MAX_NOTED_CHANGES) this.changed = 'unknown';
    else if (!this.changed.get(file)) this.changed.set(file, existenceChanged);
  }

  /** For a host that may have missed a change: the next call looks at every file. */
  forgetChanges(): void {
    this.changed = 'unknown';
  }

  /** Rejects the waiting calls and ends parsing ahead for good. What was indexed is kept. */
  cancel(): void {
    if (this.running.signal.aborted) return;
    this.parseAhead = false;
    this.running.abort(new DOMException('Indexing was cancelled.', 'AbortError'));
    this.running = new AbortController();
    this.thread?.post({ kind: 'pause' });
  }

  /** Saves the cache and ends the worker for good. It returns the problems that no answer has carried. */
  async dispose(): Promise<Problem[]> {
    const { thread } = this;
    this.thread = undefined;
    this.running.abort(new DOMException('The folder was closed. Open it again to search it', 'AbortError'));
    const problems = (await thread?.close()) ?? [];
    for (const found of problems) this.options.onProblem?.(found);
    return problems;
  }

  private async ask<T>(call: Call, callerSignal?: AbortSignal): Promise<{ result?: T; problems: Problem[] }> {
    const signal = AbortSignal.any([this.running.signal, ...(callerSignal ? [callerSignal] : [])]);
    const problems: Problem[] = [];
    const report = (found: Problem) => problems.push(found) && this.options.onProblem?.(found);
    signal.throwIfAborted();
    for (let attempt = 1; ; attempt++) {
      if (this.thread?.ended)
        report(problem('index.skipped', `The index stopped (${this.thread.ended}) and was restarted.`));
      const state = this.takeState();
      if (!this.thread || this.thread.ended) this.thread = this.start(state.policy.root);
      const { thread } = this;
      const reply = await thread.call(call, state, signal);
      signal.throwIfAborted();
      if ('result' in reply) return { result: reply.result as T, problems };
      if (thread.ended && attempt === 1) continue;
      const remedy = 'Try again, and reinstall Hermes Context if it keeps failing';
      report(problem('reference.failed', `The index failed (${reply.failure}). ${remedy}.`));
      return { problems };
    }
  }

  private get workerFile(): string {
    return this.options.workerFile ?? path.join(__dirname, 'indexWorker.js');
  }

  private start(root: string): IndexThread {
    const { cacheFolder, onProgress } = this.options;
    return new IndexThread(this.workerFile, cacheFileFor(root, cacheFolder), onProgress);
  }

  private view(): ProjectView {
    const { policy, unsaved } = this.options;
    return {
      policy: typeof policy === 'function' ? policy() : policy,
      unsaved: unsaved?.() ?? new Map<string, string>(),
    };
  }

  private takeState(): ProjectState {
    const view = this.view();
    const samePolicy = this.lastPolicy === (this.lastPolicy = JSON.stringify(view.policy));
    const changed = samePolicy ? this.changed : 'unknown';
    if (this.options.watched) this.changed = new Map();
    return { ...view, changed, parseAhead: this.parseAhead };
  }
}
