import { FileIndex } from '../../core/codebase/index/fileIndex';
import type { Outliner } from '../../core/codebase/outline';
import { messageOf, problem, type Problem } from '../../core/problems';
import { readCache, writeCache } from './cache';

/** An index and its file in the cache. */
export class StoredIndex {
  private savedRevision = 0;
  private saving = Promise.resolve();

  private constructor(
    readonly index: FileIndex,
    private readonly file: string,
    private readonly version: string,
    private readonly problems: Problem[],
  ) {}

  static async open(file: string, version: string, outliner: Outliner): Promise<StoredIndex> {
    const cached = await readCache(file, version);
    if (cached !== 'damaged') return new StoredIndex(new FileIndex(outliner, cached), file, version, []);
    const rebuilt = problem('index.skipped', 'The cached index was damaged and has been rebuilt. Nothing was lost.');
    return new StoredIndex(new FileIndex(outliner), file, version, [rebuilt]);
  }

  /** Each is reported once. */
  takeProblems(): Problem[] {
    return this.problems.splice(0);
  }

  /** Never rejects. */
  save(): Promise<void> {
    return (this.saving = this.saving.then(async () => {
      if (this.savedRevision === this.index.revision) return;
      this.savedRevision = this.index.revision;
      await writeCache(this.file, this.version, this.index.snapshot()).catch((error) => {
        const message = `The index could not be cached (${messageOf(error)}). Make that folder writable.`;
        this.problems.push(problem('index.skipped', message));
      });
    }));
  }
}
