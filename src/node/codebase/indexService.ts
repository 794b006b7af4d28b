import { answer } from '../../core/codebase/answer';
import type { MapRequest, RepositoryMap } from '../../core/codebase/codebase';
import { Job, type Progress } from '../../core/codebase/job';
import { gateSource, type Source } from '../../core/codebase/source';
import { findSymbol, searchSymbols } from '../../core/codebase/symbols';
import { messageOf } from '../../core/problems';
import { Gate } from '../../core/workspace/gate';
import { createDiskWorkspace } from '../diskWorkspace';
import type { Call, FromIndex, ProjectState, ToIndex } from './messages';
import type { StoredIndex } from './storedIndex';

/** Watchers miss changes, so their word is taken for this long only. */
const TRUST_MILLISECONDS = 30_000;
const SAVE_DELAY_MILLISECONDS = 5000;

/** The index's thread: answers calls one at a time, and parses ahead between them. */
export class IndexService {
  private queue = Promise.resolve();
  private readonly calls = new Map<number, AbortController>();
  private ahead?: AbortController;
  private saveTimer?: NodeJS.Timeout;
  private listedAt = -Infinity;
  private readonly changed = new Set<string>();

  constructor(
    private readonly stored: StoredIndex,
    private readonly post: (message: FromIndex) => void,
  ) {}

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
        if (message.kind === 'close') this.post({ kind: 'closed' });
      });
    }
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue.then(work);
  }

  private async serve({ id, call, state }: Extract<ToIndex, { kind: 'call' }>, signal: AbortSignal): Promise<void> {
    const { policy, unsaved } = state;
    const disk = { restricted: policy.restricted, blocking: true, unsavedText: (path: string) => unsaved.get(path) };
    const source = gateSource(new Gate(createDiskWorkspace(disk), policy));
    const job = this.job(signal);
    try {
      await this.catchUp(state, source, job);
      this.post({ kind: 'result', id, result: await this.run(call, source, job) });
    } catch (error) {
      this.post({ kind: 'failure', id, message: messageOf(error) });
    }
    this.calls.delete(id);
    if (this.calls.size === 0) void this.rest(source, state.parseAhead && !signal.aborted);
  }

  /** What is known to have changed stays noted until it is read, so a cancelled call loses nothing. */
  private async catchUp({ changed, unsaved }: ProjectState, source: Source, job: Job): Promise<void> {
    const { index } = this.stored;
    if (changed === 'unknown' || performance.now() - this.listedAt > TRUST_MILLISECONDS) {
      this.listedAt = -Infinity;
      await index.refresh(source, job);
      this.listedAt = performance.now();
    } else {
      for (const path of [...changed, ...unsaved.keys()]) this.changed.add(source.relative(path) ?? '');
      const paths = new Set([...index.unsettled, ...[...this.changed].filter((path) => index.has(path))]);
      await index.update([...paths], source, job);
    }
    this.changed.clear();
  }

  private run(call: Call, source: Source, job: Job): Promise<unknown> {
    const { index } = this.stored;
    if (call.method === 'map') return this.map(call.request, source, job);
    if (call.method === 'findSymbol') return findSymbol(index, call.name, source, job);
    return searchSymbols(index, call.typed, call.limit, source, job);
  }

  private async map(request: MapRequest, source: Source, job: Job): Promise<RepositoryMap> {
    const { index } = this.stored;
    let map = await answer(index, request, source, job);
    const paths = map.files.map(({ path }) => path);
    if (await index.isOutdated(paths, source)) {
      this.listedAt = -Infinity;
      await index.refresh(source, job);
      map = await answer(index, request, source, job);
    }
    return { ...map, problems: [...this.stored.takeProblems(), ...map.problems] };
  }

  private async rest(source: Source, parseAhead: boolean): Promise<void> {
    const { index } = this.stored;
    const { signal } = (this.ahead = new AbortController());
    const files = parseAhead ? index.files.filter((file) => file.role !== 'foreign') : [];
    // A file that fails here is tried again, and reported, by the call that needs it.
    await index.parse(files, source, this.job(signal)).catch(() => {});
    if (signal.aborted) return;
    this.post({ kind: 'progress' });
    this.saveTimer = setTimeout(() => void this.stored.save(), SAVE_DELAY_MILLISECONDS);
  }

  private job(signal: AbortSignal): Job {
    return new Job(signal, (progress: Progress) => this.post({ kind: 'progress', progress }));
  }
}
