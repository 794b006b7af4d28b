import { remember } from '../../base/memoize';
import { problem, type Problem } from '../../base/problems';
import { plural } from '../../base/text';
import { NO_HISTORY, type RecentCommits } from '../history';
import type { Job } from '../job';
import { FILES_A_PARSER, type Outliner } from '../outline';
import type { SourceTree } from '../source';
import {
  isBinaryByName,
  readForIndex,
  restored,
  skipped,
  stored,
  unpacked,
  type IndexedFile,
  type StoredFile,
  type UnreadFile,
} from './indexedFile';
import { roleByPath, withoutMinifiedLines } from './roles';

export interface Snapshot {
  files: (StoredFile | UnreadFile)[];
  history: RecentCommits;
}

export interface RefreshOptions {
  /** Of the files that the index knows, it looks only at these. */
  inDoubt?: (path: string) => boolean;
  /** Called once the project's own source is read, if much else is still to be. */
  onSourceRead?: () => void;
}

const MAX_FILES = 200_000;
const MAX_SKIPS_LISTED = 20;
const MUCH_UNREAD = 200;
/** Starting a second parser takes as long as parsing files of this many terms. */
const WORTH_TWO_PARSERS = 150_000;
/** Nothing about such a file can change but its existence, which the listing tells. */
const BINARY = 'binary';

/** The words of every file, and the outlines of those that were parsed so far. Run one update at a time. */
export class FileIndex {
  /** Every listed file, by path. Until the first listing, the files that were cached. */
  paths: string[];
  /** Grows with each change that is worth caching. */
  revision = 0;
  /** Grows when a file appears, vanishes, or turns out to differ from what its stamp had vouched for. */
  changesSeen = 0;
  private readonly byPath = new Map<string, IndexedFile | UnreadFile>();
  private readonly parses = new WeakMap<IndexedFile, Promise<void>>();
  private readonly histories = new WeakMap<SourceTree, Promise<RecentCommits>>();
  private lastHistory: RecentCommits;
  private leftOut: Problem[] = [];
  private withText?: IndexedFile[];

  constructor(
    private readonly outliner: Outliner,
    snapshot?: Snapshot,
    private readonly maxFiles = MAX_FILES,
  ) {
    this.lastHistory = snapshot?.history ?? NO_HISTORY;
    for (const file of snapshot?.files ?? []) this.byPath.set(file.path, file.role ? restored(file) : file);
    this.paths = [...this.byPath.keys()].sort();
  }

  /** The files that have text, in the order of their paths. */
  get files(): IndexedFile[] {
    return (this.withText ??= this.paths
      .map((path) => this.byPath.get(path))
      .filter((file) => file?.role !== undefined));
  }

  has(path: string): boolean {
    return this.byPath.has(path);
  }

  isParsed(path: string): boolean {
    const file = this.byPath.get(path);
    return !!file?.role && !!(file.outline ?? file.packedOutline);
  }

  /** Files whose stamp could not vouch for their text. */
  get unsettled(): string[] {
    return [...this.byPath.values()].filter((file) => !file.version).map((file) => file.path);
  }

  get problems(): Problem[] {
    const troubled = [...this.byPath.values()].filter((file) => file.problem);
    const all = troubled.sort((a, b) => (a.path < b.path ? -1 : 1)).flatMap((file) => file.problem ?? []);
    const rest = all.splice(MAX_SKIPS_LISTED);
    if (rest.length === 0) return [...this.leftOut, ...all];
    const more = `The index skipped ${plural(rest.length, 'more file')}. List what you do not need in .hermesignore.`;
    return [...this.leftOut, ...all, problem('index.skipped', more)];
  }

  /** Each source is asked once, so an early call lets git work while the files are read. */
  history(source: SourceTree): Promise<RecentCommits> {
    return remember(this.histories, source, async () => {
      const history = await source.history(this.lastHistory);
      if (history !== this.lastHistory) this.revision++;
      return (this.lastHistory = history);
    });
  }

  /** Lists the tree, and reads what changed. */
  async refresh(
    source: SourceTree,
    job: Job,
    { inDoubt = () => true, onSourceRead }: RefreshOptions = {},
  ): Promise<void> {
    const [paths, clones = []] = await Promise.all([source.list(job.signal), source.ignoredClones?.(job.signal)]);
    // A cancelled listing is incomplete.
    job.signal?.throwIfAborted();
    const rest = paths.splice(this.maxFiles);
    const message = () =>
      `The index holds the first ${plural(paths.length, 'file')} and leaves out ${plural(rest.length, 'file')}, ` +
      `from ${rest[0]} on. List what you do not need in .hermesignore.`;
    this.leftOut = rest.length > 0 ? [problem('index.skipped', message())] : [];
    for (const clone of clones.slice(0, MAX_SKIPS_LISTED))
      this.leftOut.push(
        skipped(clone, 'is a repository that git ignores here, and is not searched. Open it to search it'),
      );
    const listed = new Set(paths);
    for (const path of this.byPath.keys()) if (!listed.has(path)) this.remove(path);
    this.paths = paths;
    this.withText = undefined;
    const doubted = paths.filter((path) => !this.byPath.get(path)?.version || inDoubt(path));
    if (!onSourceRead || paths.length - this.byPath.size < MUCH_UNREAD) return this.update(doubted, source, job);
    const own = new Set(doubted.filter((path) => roleByPath(path) === 'source'));
    const others = doubted.filter((path) => !own.has(path));
    await job.each('reading', [...own, ...others], 1, (path) => {
      if (path === others[0] && others.length >= MUCH_UNREAD) onSourceRead();
      return this.updateOne(path, source);
    });
  }

  /** Reads those of the listed `paths` that changed. */
  update(paths: string[], source: SourceTree, job: Job): Promise<void> {
    return job.each('reading', paths, 1, (path) => this.updateOne(path, source));
  }

  /** Whether one of `paths` changed, or ceased to be allowed, since it was read. */
  async isOutdated(paths: string[], source: SourceTree): Promise<boolean> {
    for (const path of paths) {
      const known = this.byPath.get(path)?.version;
      const stamp = await source.stamp(path);
      if (!stamp || (known && known !== stamp.version)) return true;
    }
    return false;
  }

  /** Gives an outline to each of `files` that can have one. */
  parse(files: IndexedFile[], source: SourceTree, job: Job, mostParsers = 2): Promise<void> {
    const unparsed = files.filter((file) => file.language && !file.outline && !file.problem);
    const work = unparsed.reduce((sum, file) => sum + (file.packedOutline ? 0 : file.length), 0);
    const parsers = work > WORTH_TWO_PARSERS ? mostParsers : 1;
    return job.each('parsing', unparsed, parsers * FILES_A_PARSER, async (file) => {
      if (file.packedOutline) file.outline = unpacked(file.packedOutline);
      // A cancelled job leaves its last parses running, and the next job takes them over.
      else await remember(this.parses, file, () => this.parseOne(file, source).finally(() => this.parses.delete(file)));
    });
  }

  /** A file that could not be read is left out, so that the next process tries again. */
  snapshot(): Snapshot {
    const files = [...this.byPath.values()].filter((file) => file.version && (file.role ?? !file.failed));
    return { files: files.map((file) => (file.role ? stored(file) : file)), history: this.lastHistory };
  }

  private async updateOne(path: string, source: SourceTree): Promise<void> {
    const stamp = isBinaryByName(path) ? { version: BINARY, size: 0 } : await source.stamp(path);
    if (!stamp) return this.remove(path);
    const { version } = stamp;
    const known = this.byPath.get(path);
    if (version && version === known?.version) return;
    const file: IndexedFile | UnreadFile =
      version === BINARY ? { path, version } : await readForIndex(source, path, stamp);
    this.byPath.set(path, file);
    // An edit keeps the list, and so all that was worked out from its paths.
    const place = known?.role ? (this.withText?.indexOf(known) ?? -1) : -1;
    if (this.withText && place >= 0 && file.role) this.withText[place] = file;
    else this.withText = undefined;
    if (version) this.revision++;
    if (!known || known.version) this.changesSeen++;
  }

  private async parseOne(file: IndexedFile, source: SourceTree): Promise<void> {
    if (file.outline) return;
    const text = await source.read(file.path);
    if (typeof text !== 'string') return;
    const result = await this.outliner(file.path, withoutMinifiedLines(text));
    if ('failure' in result) file.problem = skipped(file.path, `${result.failure}, so it is found by its words alone`);
    else file.outline = result;
    if (file.version) this.revision++;
  }

  private remove(path: string): void {
    if (!this.byPath.delete(path)) return;
    this.withText = undefined;
    this.revision++;
    this.changesSeen++;
  }
}
