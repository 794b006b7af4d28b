import { basename } from 'pathe';
import { remember } from '../../base/memoize';
import type { Problem } from '../../base/problems';
import { linesOf } from '../../base/text';
import type { KnownSecrets } from '../../workspace/knownSecrets';
import { hideKnownSecrets } from '../../workspace/secrets';
import type { FileIndex } from '../index/fileIndex';
import type { IndexedFile } from '../index/indexedFile';
import { holds } from '../index/postings';
import { termIdsIn } from '../index/words';
import type { Job } from '../job';
import { pageOf, type FileLines } from '../passages/passage';
import { skipped } from '../projectListing';
import type { SourceTree } from '../source';

/** What one lookup reads of the index and its files. Each file is read once. */
export class IndexReader {
  private readonly texts = new Map<string, Promise<string>>();
  private readonly redacted = new Map<string, Problem[]>();
  readonly problems: Problem[] = [];
  private byName?: Map<string, string[]>;
  private listed?: Set<string>;

  constructor(
    private readonly index: FileIndex,
    private readonly source: SourceTree,
    private readonly job: Job,
    private readonly secrets: KnownSecrets,
  ) {}

  get files(): IndexedFile[] {
    return this.index.files;
  }

  /** With the files that have no text, which can be imported too. */
  get paths(): string[] {
    return this.index.paths;
  }

  readonly has = (path: string): boolean => (this.listed ??= new Set(this.paths)).has(path);

  /** The paths whose last names are those of `ending`. */
  endingIn(ending: string): string[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const path of this.paths) remember(this.byName, basename(path), () => []).push(path);
    }
    return (this.byName.get(basename(ending)) ?? []).filter((path) => `/${path}`.endsWith(`/${ending}`));
  }

  /** Unredacted, so nothing is shown from here. Empty for a file that cannot be read. */
  text(path: string): Promise<string> {
    return remember(this.texts, path, async () => {
      const text = await this.source.read(path);
      if (typeof text === 'object') this.problems.push(text);
      return typeof text === 'string' ? text : '';
    });
  }

  async page(file: IndexedFile): Promise<FileLines> {
    return pageOf(file, await this.text(file.path));
  }

  eachPage(files: IndexedFile[], visit: (page: FileLines) => unknown): Promise<void> {
    return this.job.each('reading', files, 1, async (file) => void (await visit(await this.page(file))));
  }

  parse(files: IndexedFile[]): Promise<void> {
    return this.index.parse(files, this.source, this.job);
  }

  /** All that is shown comes from here. */
  async shownLines(path: string): Promise<string[]> {
    this.job.signal?.throwIfAborted();
    const { text = '', problems = [] } = (await this.source.readRedacted(path)) ?? {};
    this.redacted.set(path, problems);
    return linesOf(hideKnownSecrets(text, this.secrets).text);
  }

  noteBroken(path: string): void {
    this.problems.push(skipped(path, 'is malformed, so the imports that depend on it are missed. Correct it'));
  }

  /** Keeps the problems of a file's `lines`, which are shown. */
  noteShown(path: string, lines: number[]): void {
    const inLines = this.redacted.get(path)?.filter(({ line }) => line === undefined || lines.includes(line));
    this.problems.push(...(inLines ?? []));
  }
}

/** Tells by the index alone which files may hold one of `phrases`. One too short to be indexed may be in any. */
export function mayHoldOneOf(phrases: string[]): (file: IndexedFile) => boolean {
  const wanted = [...new Set(phrases)].map((phrase) => termIdsIn(phrase).reverse());
  return ({ words }) => wanted.some((terms) => terms.every((term) => holds(words, term)));
}
