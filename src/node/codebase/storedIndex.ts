import path from 'node:path';
import { messageOf, problem, type Problem } from '../../core/base/problems';
import { FileIndex } from '../../core/codebase/index/fileIndex';
import type { Job } from '../../core/codebase/job';
import type { Outliner } from '../../core/codebase/outline';
import type { SourceTree } from '../../core/codebase/source';
import { gitFoldersOf } from '../../core/workspace/checkouts';
import { createDiskWorkspace, realPathOf } from '../diskWorkspace';
import { nameFor, pruneCache } from './cache';
import { SharedCache } from './sharedCache';
import { WorkingTree } from './workingTree';

/** Fewer files are checked for each key that is typed. */
const MANY_FILES = 2000;
const TYPING_MILLISECONDS = 5000;

/** One checkout's index, with what the cache keeps of it. */
export class StoredIndex {
  readonly index: FileIndex;
  readonly tree: WorkingTree;
  private readonly problems: Problem[] = [];
  private savedRevision = 0;
  private saving = Promise.resolve();
  private pruned?: Promise<void>;
  private lastFailure?: string;
  private checkedAt = -Infinity;

  private constructor(
    root: string,
    private readonly cache: SharedCache,
    outliner: Outliner,
  ) {
    this.index = new FileIndex(outliner, cache);
    this.tree = new WorkingTree(root, cache.treeOf(root), cache);
  }

  /** Each `version` of the program has a cache of its own. */
  static async open(root: string, cacheFolder: string, version: string, outliner: Outliner): Promise<StoredIndex> {
    const { shared } = await gitFoldersOf(createDiskWorkspace({ blocking: true }), root);
    const folder = path.join(cacheFolder, `${nameFor(version + realPathOf(shared))}.repository`);
    return new StoredIndex(root, new SharedCache(folder), outliner);
  }

  /** Brings the index up to date with `source`, which comes from `tree`. */
  async refresh(source: SourceTree, job: Job, onSourceRead?: () => void): Promise<void> {
    this.checkedAt = -Infinity;
    this.cache.readNewPacks();
    await this.index.refresh(source, job, onSourceRead);
    this.checkedAt = performance.now();
  }

  /** In a large project, names to complete may be a few seconds old. What is attached is checked anew. */
  isFreshEnoughForTyping(): boolean {
    return this.index.paths.length > MANY_FILES && performance.now() - this.checkedAt < TYPING_MILLISECONDS;
  }

  /** Whether the cache has an outline for what the file held when it was last seen. */
  hasOutline(path: string): boolean {
    const file = this.cache.find(path, this.tree.lastIdOf(path) ?? '');
    return !!file?.role && !!file.packedOutline;
  }

  /** Each is reported once. */
  takeProblems(): Problem[] {
    if (this.cache.wasDamaged)
      this.problems.push(
        problem('index.skipped', 'The cached index was damaged and has been rebuilt. Nothing was lost.'),
      );
    this.cache.wasDamaged = false;
    return this.problems.splice(0);
  }

  /** Never rejects. A failure is reported once, and the next save tries again. */
  save(): Promise<void> {
    return (this.saving = this.saving.then(async () => {
      const folder = path.dirname(this.cache.folder);
      try {
        await this.write();
      } catch (error) {
        const cause = messageOf(error).split(',')[0];
        if (cause === this.lastFailure) return;
        this.lastFailure = cause;
        const remedy = `Make ${folder} writable, free some space there, or set XDG_CACHE_HOME`;
        this.problems.push(problem('index.skipped', `The index could not be cached (${cause}). ${remedy}.`));
      } finally {
        await (this.pruned ??= pruneCache(folder));
      }
    }));
  }

  private async write(): Promise<void> {
    const { tree, cache } = this;
    const { revision, hasHiddenFiles } = tree;
    const stored = (revision !== this.savedRevision || !cache.hasTreeOf(tree.root)) && tree.stored();
    if (stored) await cache.saveTree(stored);
    this.savedRevision = revision;
    await cache.save(this.index.cacheable, hasHiddenFiles);
    if (hasHiddenFiles) tree.hasHiddenFiles = false;
  }
}
