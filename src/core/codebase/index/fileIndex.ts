import { problem, type Problem } from '../../problems';
import { plural } from '../../text';
import type { Job } from '../job';
import type { Outliner } from '../outline';
import type { Source } from '../source';
import { indexedFile, readFile, skipped, type IndexedFile, type StoredFile } from './indexedFile';
import { Vocabulary } from './vocabulary';

export interface Snapshot {
  terms: string[];
  files: StoredFile[];
}

const MAX_FILES = 200_000;
const MAX_SKIPS_LISTED = 20;
const PARSES_IN_FLIGHT = 4;

/** The words of every file, and the outlines of those that were parsed so far. Run one update at a time. */
export class FileIndex {
  readonly vocabulary: Vocabulary;
  /** Every listed file, by path. */
  paths: string[] = [];
  /** Grows with each change that is worth caching. */
  revision = 0;
  /** Grows when a file appears, vanishes, or turns out to differ from what its stamp had vouched for. */
  changesSeen = 0;
  private readonly byPath = new Map<string, IndexedFile>();
  private readonly parses = new WeakMap<IndexedFile, Promise<void>>();
  private leftOut: Problem[] = [];
  private withText?: IndexedFile[];

  constructor(
    private readonly outliner: Outliner,
    snapshot?: Snapshot,
    private readonly maxFiles = MAX_FILES,
  ) {
    this.vocabulary = new Vocabulary(snapshot?.terms);
    for (const file of snapshot?.files ?? []) this.byPath.set(file.path, indexedFile(file, this.vocabulary));
  }

  /** The files that have text, in the order of their paths. */
  get files(): IndexedFile[] {
    const hasText = (file?: IndexedFile): file is IndexedFile => !!file?.role;
    return (this.withText ??= this.paths.map((path) => this.byPath.get(path)).filter(hasText));
  }

  has(path: string): boolean {
    return this.byPath.has(path);
  }

  isParsed(path: string): boolean {
    return !!this.byPath.get(path)?.outline;
  }

  /** Files whose stamp could not vouch for their text. */
  get unsettled(): string[] {
    return [...this.byPath.values()].filter((file) => !file.version).map((file) => file.path);
  }

  get problems(): Problem[] {
    const all = this.paths.flatMap((path) => this.byPath.get(path)?.problem ?? []);
    const rest = all.splice(MAX_SKIPS_LISTED);
    if (rest.length === 0) return [...this.leftOut, ...all];
    const more = `The index skipped ${plural(rest.length, 'more file')}. List what you do not need in .hermesignore.`;
    return [...this.leftOut, ...all, problem('index.skipped', more)];
  }

  /** Lists the tree, and reads what changed. Of the files that it knows, it looks only at those in doubt. */
  async refresh(source: Source, job: Job, inDoubt: (path: string) => boolean = () => true): Promise<void> {
    const paths = await source.list(job.signal);
    // A cancelled listing is incomplete.
    job.signal?.throwIfAborted();
    const rest = paths.splice(this.maxFiles);
    const message = () =>
      `The index holds the first ${plural(paths.length, 'file')} and leaves out ${plural(rest.length, 'file')}, ` +
      `from ${rest[0]} on. List what you do not need in .hermesignore.`;
    this.leftOut = rest.length > 0 ? [problem('index.skipped', message())] : [];
    const listed = new Set(paths);
    for (const path of this.byPath.keys()) if (!listed.has(path)) this.remove(path);
    this.paths = paths;
    this.withText = undefined;
    const doubted = paths.filter((path) => !this.byPath.get(path)?.version || inDoubt(path));
    await this.update(doubted, source, job);
  }

  /** Reads those of the listed `paths` that changed. */
  update(paths: string[], source: Source, job: Job): Promise<void> {
    return job.each('reading', paths, 1, async (path) => {
      const stamp = await source.stamp(path);
      if (!stamp) return this.remove(path);
      const known = this.byPath.get(path);
      if (stamp.version && stamp.version === known?.version) return;
      this.byPath.set(path, await readFile(source, path, stamp, this.vocabulary));
      this.withText = undefined;
      if (stamp.version) this.revision++;
      if (!known || known.version) this.changesSeen++;
    });
  }

  /** Whether one of `paths` changed, or ceased to be allowed, since it was read. */
  async isOutdated(paths: string[], source: Source): Promise<boolean> {
    for (const path of paths) {
      const known = this.byPath.get(path)?.version;
      const stamp = await source.stamp(path);
      if (!stamp || (known && known !== stamp.version)) return true;
    }
    return false;
  }

  /** Gives an outline to each of `files` that can have one. */
  parse(files: IndexedFile[], source: Source, job: Job): Promise<void> {
    const unparsed = files.filter((file) => file.language && !file.outline && !file.problem);
    return job.each('parsing', unparsed, PARSES_IN_FLIGHT, (file) => {
      // A cancelled job leaves its last parses running, and the next job takes them over.
      const parse = this.parses.get(file) ?? this.parseOne(file, source).finally(() => this.parses.delete(file));
      this.parses.set(file, parse);
      return parse;
    });
  }

  /** A file that was skipped is kept without its problem, so that the next process tries again. */
  snapshot(): Snapshot {
    const files = [...this.byPath.values()]
      .filter((file) => file.version && (file.role ?? !file.problem))
      .map(({ path, version, role, words, outline }) => ({ path, version, role, words, outline }));
    return { terms: this.vocabulary.terms, files };
  }

  private async parseOne(file: IndexedFile, source: Source): Promise<void> {
    const text = await source.read(file.path);
    if (typeof text !== 'string') return;
    const result = await this.outliner(file.path, text);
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
