import { remember } from '../../base/memoize';
import { problem, type Problem } from '../../base/problems';
import { plural } from '../../base/text';
import { NO_HISTORY, type RecentCommits } from '../history';
import type { Job } from '../job';
import { FILES_A_PARSER, type Outliner } from '../outline';
import { skipped } from '../projectListing';
import type { SourceTree } from '../source';
import { isBinaryByName, readForIndex, unpacked, type IndexedFile, type UnreadFile } from './indexedFile';
import { roleByPath, withoutMinifiedLines } from './roles';

/** What earlier processes, and other worktrees of the repository, have worked out. */
export interface IndexCache {
  find(path: string, version: string): IndexedFile | UnreadFile | undefined;
  history: RecentCommits;
}

const noCache = (): IndexCache => ({ find: () => undefined, history: NO_HISTORY });

const MAX_FILES = 200_000;
const MAX_SKIPS_LISTED = 20;
const MUCH_UNREAD = 200;
/** Starting a second parser takes as long as parsing files of this many terms. */
const WORTH_TWO_PARSERS = 150_000;
/** Nothing about such a file can change but its existence, which the listing tells. */
const BINARY = 'binary';

/** The words of every file, and the outlines of those that were parsed so far. Run one update at a time. */
export class FileIndex {
  /** Every listed file, by path. */
  paths: string[] = [];
  private listed?: string[];
  private readonly byPath = new Map<string, IndexedFile | UnreadFile>();
  private readonly parses = new WeakMap<IndexedFile, Promise<void>>();
  private readonly histories = new WeakMap<SourceTree, Promise<RecentCommits>>();
  private leftOut: Problem[] = [];
  private withText?: IndexedFile[];

  constructor(
    private readonly outliner: Outliner,
    private readonly cache = noCache(),
    private readonly maxFiles = MAX_FILES,
  ) {}

  /** The files that have text, in the order of their paths. */
  get files(): IndexedFile[] {
    return (this.withText ??= this.paths
      .map((path) => this.byPath.get(path))
      .filter((file) => file?.role !== undefined));
  }

  /** The files that are worth caching. One that could not be read is left out, so that the next process tries again. */
  get cacheable(): (IndexedFile | UnreadFile)[] {
    return [...this.byPath.values()].filter(
      (file) => file.version && file.version !== BINARY && (file.role ?? !file.failed),
    );
  }

  isParsed(path: string): boolean {
    const file = this.byPath.get(path);
    return !!file?.role && !!(file.outline ?? file.packedOutline);
  }

  get problems(): Problem[] {
    const troubled = [...this.byPath.values()].filter((file) => file.problem);
    const ofFiles = troubled.sort((a, b) => (a.path < b.path ? -1 : 1)).flatMap((file) => file.problem ?? []);
    const all = [...this.leftOut, ...ofFiles];
    const rest = all.splice(MAX_SKIPS_LISTED);
    if (rest.length === 0) return all;
    const more = `The index skipped ${plural(rest.length, 'more file')}. List what you do not need in .hermesignore.`;
    return [...all, problem('index.skipped', more)];
  }

  /** Each source is asked once, so an early call lets git work while the files are read. */
  history(source: SourceTree): Promise<RecentCommits> {
    return remember(
      this.histories,
      source,
      async () => (this.cache.history = await source.history(this.cache.history)),
    );
  }

  /**
   * Lists the tree, and reads what changed. `onSourceRead` is called once the project's own source is read, if much else
   * is still to be.
   */
  async refresh(source: SourceTree, job: Job, onSourceRead?: () => void): Promise<void> {
    const listed = await source.list(job.signal);
    if (listed !== this.listed) this.relist(listed, source.leftOut?.() ?? []);
    const doubted = this.paths.filter((path) => !this.isKnown(path, source));
    const own = new Set(doubted.filter((path) => roleByPath(path) === 'source'));
    const others = doubted.filter((path) => !own.has(path));
    let read = 0;
    await job.each('reading', [...own, ...others], 1, async (path) => {
      if (path === others[0] && others.length >= MUCH_UNREAD && 2 * read > own.size) onSourceRead?.();
      const stamp = await source.stamp(path);
      if (!stamp) return this.remove(path);
      if (stamp.version && this.adopt(path, stamp.version)) return;
      this.put(await readForIndex(source, path, stamp));
      read++;
    });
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

  private relist(listed: string[], leftOut: Problem[]): void {
    const [paths, rest] = [listed.slice(0, this.maxFiles), listed.slice(this.maxFiles)];
    const message = () =>
      `The index holds the first ${plural(paths.length, 'file')} and leaves out ${plural(rest.length, 'file')}, ` +
      `from ${rest[0]} on. List what you do not need in .hermesignore.`;
    this.leftOut = rest.length > 0 ? [problem('index.skipped', message()), ...leftOut] : leftOut;
    this.listed = listed;
    if (paths.length === this.paths.length && paths.every((path, at) => path === this.paths[at])) return;
    const kept = new Set(this.byPath.size > 0 ? paths : []);
    for (const path of this.byPath.keys()) if (!kept.has(path)) this.remove(path);
    this.paths = paths;
    this.withText = undefined;
  }

  /** Whether the file is in the index as it stands, without opening it. */
  private isKnown(path: string, source: SourceTree): boolean {
    const known = this.byPath.get(path);
    if (known ? known.version === BINARY : isBinaryByName(path)) {
      if (!known) this.byPath.set(path, { path, version: BINARY });
      return true;
    }
    const version = source.knownVersion?.(path);
    return version !== undefined && this.adopt(path, version);
  }

  /** False if neither the index nor the cache has that version of the file. */
  private adopt(path: string, version: string): boolean {
    const known = this.byPath.get(path);
    if (known?.version === version && (known.role ?? !known.failed)) return true;
    const cached = this.cache.find(path, version);
    if (cached) this.put(cached);
    return cached !== undefined;
  }

  private put(file: IndexedFile | UnreadFile): void {
    const known = this.byPath.get(file.path);
    this.byPath.set(file.path, file);
    if (!known?.role && !file.role) return;
    // An edit keeps the list, and so all that was worked out from its paths.
    const place = known?.role ? (this.withText?.indexOf(known) ?? -1) : -1;
    if (this.withText && place >= 0 && file.role) this.withText[place] = file;
    else this.withText = undefined;
  }

  private async parseOne(file: IndexedFile, source: SourceTree): Promise<void> {
    if (file.outline) return;
    const { path, version } = file;
    // The outline is cached under the version, so it must not come from a later text.
    const text = await source.read(path, { version });
    if (typeof text !== 'string') return;
    const result = await this.outliner(path, withoutMinifiedLines(text));
    if ('failure' in result) file.problem = skipped(path, `${result.failure}, so it is found by its words alone`);
    else file.outline = result;
  }

  private remove(path: string): void {
    if (this.byPath.delete(path)) this.withText = undefined;
  }
}
