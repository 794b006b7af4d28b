import type { FileIndex } from '../../core/codebase/index/fileIndex';
import type { Job } from '../../core/codebase/job';
import type { SourceTree } from '../../core/codebase/source';
import type { ProjectState } from './projectState';

/** Watchers miss changes, so every file is checked again after this long. */
const TRUST_MILLISECONDS = 30_000;

/** Keeps an index up to date with what the host reports, and looks at as few files as it can. */
export class IndexUpdater {
  /** When every file was last checked. Undefined until a check of them all has finished. */
  private sweptAt?: number;
  private watchersMissed = false;
  /** A path stays noted until it is read, so a cancelled call loses nothing. True if it was created or deleted. */
  private readonly noted = new Map<string, boolean>();

  constructor(
    private readonly index: FileIndex,
    private readonly trustLimit = TRUST_MILLISECONDS,
  ) {}

  async catchUp(
    { changed, unsaved }: Pick<ProjectState, 'changed' | 'unsaved'>,
    source: SourceTree,
    job: Job,
    onSourceRead?: () => void,
  ) {
    if (changed === 'unknown' || this.sweptAt === undefined || (this.watchersMissed && this.isDue)) {
      await this.sweep(source, job, onSourceRead);
    } else {
      for (const [absolute, existenceChanged] of [...changed, ...[...unsaved.keys()].map(asEdited)]) {
        const path = source.relative(absolute);
        if (path !== undefined && !this.noted.get(path)) this.noted.set(path, existenceChanged);
      }
      await this.readNoted(source, job);
    }
    this.noted.clear();
  }

  /** For when a file turns out to have changed unreported. */
  recover(source: SourceTree, job: Job): Promise<void> {
    this.watchersMissed = true;
    return this.sweep(source, job);
  }

  /** For after an answer. Once the watchers have missed something, this look comes before the answer. */
  async checkWatchers(source: SourceTree, job: Job): Promise<void> {
    if (!this.isDue) return;
    const seen = this.index.changesSeen;
    try {
      await this.index.refresh(source, job);
      this.sweptAt = performance.now();
    } finally {
      this.watchersMissed ||= this.index.changesSeen > seen;
    }
  }

  private get isDue(): boolean {
    return this.sweptAt !== undefined && performance.now() - this.sweptAt >= this.trustLimit;
  }

  private async sweep(source: SourceTree, job: Job, onSourceRead?: () => void): Promise<void> {
    this.sweptAt = undefined;
    await this.index.refresh(source, job, { onSourceRead });
    this.sweptAt = performance.now();
  }

  private async readNoted(source: SourceTree, job: Job): Promise<void> {
    const { index, noted } = this;
    // A folder that is moved or deleted may be one event.
    const isNoted = (path: string): boolean =>
      noted.has(path) || (path !== '' && isNoted(path.slice(0, Math.max(0, path.lastIndexOf('/')))));
    for (const [path, existenceChanged] of noted) {
      // Many programs save by replacing the file, which needs no new listing.
      if (existenceChanged && !(index.has(path) && (await source.stamp(path))))
        return index.refresh(source, job, { inDoubt: isNoted });
    }
    const paths = new Set([...index.unsettled, ...[...noted.keys()].filter((path) => index.has(path))]);
    await index.update([...paths], source, job);
  }
}

const asEdited = (path: string) => [path, false] as const;
