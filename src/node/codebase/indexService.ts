import { remember } from '../../core/base/memoize';
import type { Problem } from '../../core/base/problems';
import { loadTokenCounter } from '../../core/base/tokens';
import { answer, parseLikely } from '../../core/codebase/answer';
import type { MapRequest, RepositoryMap, SymbolLocation } from '../../core/codebase/codebase';
import { Job, type Progress } from '../../core/codebase/job';
import type { LookupRequest, LookupResult } from '../../core/codebase/lookup/found';
import type { Outliner } from '../../core/codebase/outline';
import { findSymbol, searchSymbols } from '../../core/codebase/symbols';
import type { ParserPool } from './parserPool';
import { ProjectIndex, type IndexCall } from './projectIndex';
import type { ProjectState } from './projectState';
import { StoredIndex } from './storedIndex';

type WithState<Input> = Input & { state: ProjectState };

export interface IndexNews {
  id: number;
  /** Absent when the project's index falls idle. */
  progress?: Progress;
}

/** The index's thread. It holds every project of the process, and they share its parsers. */
export class IndexService {
  private readonly projects = new Map<number, Promise<ProjectIndex>>();

  constructor(
    private readonly version: string,
    private readonly parsers: ParserPool,
    private readonly onNews: (news: IndexNews) => void,
  ) {}

  map({ state, ...request }: WithState<MapRequest>, signal: AbortSignal): Promise<RepositoryMap> {
    return this.serve(state, signal, async (call) => {
      const { stored, source, job } = call;
      await this.refreshAndGuess(call, request.question);
      const map = await current(call, () => answer(stored.index, request, source, job));
      return { ...map, problems: [...stored.takeProblems(), ...map.problems] };
    });
  }

  /** With a `limit`, the symbols that resemble `name`. Without one, its definitions. */
  symbols(
    { state, name, limit }: WithState<{ name: string; limit?: number }>,
    signal: AbortSignal,
  ): Promise<SymbolLocation[]> {
    return this.serve(state, signal, async ({ stored, source, job }) => {
      if (limit === undefined || !stored.isFreshEnoughForTyping()) await stored.refresh(source, job);
      return limit === undefined
        ? findSymbol(stored.index, name, source, job)
        : searchSymbols(stored.index, name, limit, source, job);
    });
  }

  lookUp({ state, request }: WithState<{ request: LookupRequest }>, signal: AbortSignal): Promise<LookupResult> {
    return this.serve(state, signal, async (call) => {
      const { stored, source, job } = call;
      const { lookUp } = await import('../../core/codebase/lookup/lookup');
      await stored.refresh(source, job);
      return current(call, () => lookUp(stored.index, request, source, job));
    });
  }

  /** Stops parsing ahead, and saves the cache. */
  async pause(id: number): Promise<void> {
    await (await this.projects.get(id))?.pause();
  }

  /** Returns the problems that no answer has carried. */
  async close(id: number): Promise<Problem[]> {
    const project = this.projects.get(id);
    this.projects.delete(id);
    return (await project)?.close() ?? [];
  }

  /** A file that was never parsed was never shown, so its text will have to be redacted. */
  private readonly outline: Outliner = (path, text) => {
    if (!preparing) setTimeout(prepareToRender);
    return this.parsers.outline(path, text);
  };

  private async serve<T>(state: ProjectState, signal: AbortSignal, work: (call: IndexCall) => Promise<T>): Promise<T> {
    const { id, policy, cacheFolder } = state;
    const open = async () => {
      const stored = await StoredIndex.open(policy.root, cacheFolder, this.version, this.outline);
      return new ProjectIndex(stored, (progress) => this.onNews({ id, progress }));
    };
    return (await remember(this.projects, id, open)).serve(state, signal, work);
  }

  /** Meanwhile git and the parsers start on what the answer will need. A failure of theirs is met again by the answer. */
  private async refreshAndGuess({ stored, source, job }: IndexCall, question: string): Promise<void> {
    const { index } = stored;
    if (question) index.history(source).catch(() => {});
    const list = async (signal?: AbortSignal) => {
      // It fires only if git has to list the files.
      const whileIdle = setTimeout(prepareToRender);
      const paths = await source.list(signal).finally(() => clearTimeout(whileIdle));
      if (index.paths.length === 0) this.parsers.warmUp(paths.filter((path) => !stored.hasOutline(path)));
      return paths;
    };
    const guess = new AbortController();
    const parseGuess = async () => {
      const commits = question ? (await index.history(source)).commits : [];
      if (!guess.signal.aborted) await parseLikely(index, question, source, new Job(guess.signal), commits);
    };
    const onSourceRead = () => void parseGuess().catch(() => {});
    await stored.refresh({ ...source, list }, job, onSourceRead).finally(() => guess.abort());
  }
}

let preparing: Promise<unknown> | undefined;

/** For a time when this thread waits. A failure is met again by the answer. */
function prepareToRender(): void {
  const redacting = async () => (await import('../../core/workspace/secrets')).redactSecrets('warm up');
  preparing ??= Promise.allSettled([loadTokenCounter(), redacting()]);
}

/** Asks once more if a file of the answer changed while the answer was made. */
async function current<T extends { files: { path: string }[] }>(call: IndexCall, ask: () => Promise<T>): Promise<T> {
  const { stored, source, job } = call;
  const found = await ask();
  const paths = found.files.map(({ path }) => path);
  if (!(await stored.index.isOutdated(paths, source))) return found;
  await stored.refresh(source, job);
  return ask();
}
