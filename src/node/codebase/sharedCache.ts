import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { NO_HISTORY, type RecentCommit, type RecentCommits } from '../../core/codebase/history';
import type { IndexCache } from '../../core/codebase/index/fileIndex';
import type { IndexedFile, UnreadFile } from '../../core/codebase/index/indexedFile';
import { nameFor, cachedNames, readChecked, writeChecked } from './cache';
import { CleanTexts } from './cleanTexts';
import { packFiles, unpackFiles } from './packedFiles';
import type { CachedBlobs, StoredTree } from './workingTree';

type File = IndexedFile | UnreadFile;

interface Entry {
  file: File;
  /** The pack that holds it. */
  pack: string;
  /** Whether that pack holds its outline. */
  isParsed: boolean;
}

const MAX_PACKS = 16;
/** The packs are merged once they take this much more room than the largest does. */
const MAX_GROWTH = 1.5;

const isParsed = (file: File) => !!file.role && !!(file.outline ?? file.packedOutline);

/**
 * The cache that a repository's worktrees share. Its folder holds:
 *
 * - `*.pack`: the words and outlines of files, by blob id and path. A pack never changes, so no process needs a lock.
 * - `*.tree`: for each worktree, its listing and the blob id of each file.
 * - `clean`: the digests of the texts that were shown, and in which redaction found nothing.
 * - `history`: the recent commits of whichever worktree saved last.
 *
 * A worktree finds only the files that it lists itself, so what it forbids never comes to it from another. Any of these
 * files may vanish at any time, which costs only the work to make it again.
 */
export class SharedCache implements IndexCache, CachedBlobs {
  history = NO_HISTORY;
  wasDamaged = false;
  readonly cleanTexts: CleanTexts;
  private savedHistory = NO_HISTORY;
  /** The versions of each path. */
  private readonly entries = new Map<string, Entry[]>();
  /** The size of each pack that was read or written, by name. */
  private readonly packs = new Map<string, number>();

  constructor(readonly folder: string) {
    const stored = this.readJson<RecentCommits>('history');
    const restored = (commit: RecentCommit) => ({ ...commit, subject: new Int32Array(commit.subject) });
    if (stored) this.savedHistory = this.history = { ...stored, commits: stored.commits.map(restored) };
    this.cleanTexts = new CleanTexts(this.readJson<string[]>('clean'));
    // Marks it as in use, for `pruneCache`.
    fs.utimes(folder, new Date(), new Date(), () => {});
  }

  find(path: string, version: string): File | undefined {
    return this.entryOf(path, version)?.file;
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  sizeOf(path: string, id: string): number | undefined {
    const file = this.find(path, id);
    return file?.role && file.size;
  }

  treeOf(root: string): StoredTree | undefined {
    return this.readJson<StoredTree>(treeName(root));
  }

  /** Takes in what other processes have saved since the last call. */
  readNewPacks(): void {
    const names = cachedNames(this.folder).filter((name) => name.endsWith('.pack'));
    for (const name of this.packs.keys()) if (!names.includes(name)) this.packs.delete(name);
    const isFirst = this.isEmpty;
    for (const name of names.filter((each) => !this.packs.has(each))) {
      const bytes = this.read(name);
      if (!bytes) continue;
      this.packs.set(name, bytes.length);
      // Most of a later pack may be known already, and a view would keep the whole of it in memory.
      for (const file of unpackFiles(bytes)) this.take(file, name, isFirst ? (same) => same : copyOf);
    }
  }

  hasTreeOf(root: string): boolean {
    return fs.existsSync(path.join(this.folder, treeName(root)));
  }

  /** Save it before its files, so that a process that merges the packs meanwhile keeps them. */
  saveTree(tree: StoredTree): Promise<void> {
    return this.writeJson(treeName(tree.root), tree);
  }

  /** Writes what the folder lacks. With `forget`, only what some worktree lists stays there. */
  async save(files: File[], forget = false): Promise<void> {
    const { history } = this;
    if (history !== this.savedHistory && history !== NO_HISTORY) {
      const commits = history.commits.map((commit) => ({ ...commit, subject: Array.from(commit.subject) }));
      await this.writeJson('history', { ...history, commits });
      this.savedHistory = history;
    }
    const { cleanTexts } = this;
    if (cleanTexts.added.length > 0) {
      const count = cleanTexts.added.length;
      await this.writeJson('clean', cleanTexts.after(this.readJson<string[]>('clean')));
      cleanTexts.added.splice(0, count);
    }
    this.readNewPacks();
    await this.writePack(files.filter((file) => !this.holds(file)));
    const sizes = [...this.packs.values()];
    const isWasteful = sizes.reduce((sum, size) => sum + size, 0) > MAX_GROWTH * Math.max(0, ...sizes);
    if (forget || isWasteful || sizes.length > MAX_PACKS) await this.merge();
  }

  private entryOf(path: string, version?: string): Entry | undefined {
    return this.entries.get(path)?.find(({ file }) => file.version === version);
  }

  private put(entry: Entry): void {
    const { path, version } = entry.file;
    const others = this.entries.get(path)?.filter(({ file }) => file.version !== version);
    this.entries.set(path, others?.length ? [entry, ...others] : [entry]);
  }

  private holds(file: File): boolean {
    const entry = this.entryOf(file.path, file.version);
    return !!entry && this.packs.has(entry.pack) && (entry.isParsed || !isParsed(file));
  }

  private take(file: File, pack: string, own: (file: File) => File): void {
    const known = this.entryOf(file.path, file.version);
    if (!known) return this.put({ file: own(file), pack, isParsed: isParsed(file) });
    // An index may hold the known file, and so gets the outline too.
    if (known.file.role && file.role && !isParsed(known.file)) known.file.packedOutline = file.packedOutline?.slice();
    if (isParsed(file) || !known.isParsed || !this.packs.has(known.pack))
      Object.assign(known, { pack, isParsed: isParsed(file) });
  }

  private async writePack(files: File[]): Promise<void> {
    if (files.length === 0) return;
    const bytes = packFiles(files);
    const pack = `${randomUUID()}.pack`;
    // Parsing may go on while the pack is written.
    const entries = files.map((file) => ({ file, pack, isParsed: isParsed(file) }));
    await writeChecked(path.join(this.folder, pack), bytes);
    this.packs.set(pack, bytes.length);
    for (const entry of entries) this.put(entry);
  }

  /** Replaces the packs with one that holds what the worktrees that still exist have now. */
  private async merge(): Promise<void> {
    const obsolete = [...this.packs.keys()];
    const used = new Set<Entry | undefined>();
    for (const name of cachedNames(this.folder).filter((each) => each.endsWith('.tree'))) {
      const tree = this.readJson<StoredTree>(name);
      if (!tree || !fs.existsSync(tree.root)) obsolete.push(name);
      else tree.files.forEach((row, at) => row && used.add(this.entryOf(tree.listing.paths[at] ?? '', row[1])));
    }
    const kept = [...used].filter((entry) => entry !== undefined);
    this.entries.clear();
    for (const entry of kept) this.put(entry);
    await this.writePack(kept.map(({ file }) => file));
    // On Windows a file that another process is reading cannot be deleted. The next merge tries again.
    await Promise.allSettled(obsolete.map((name) => fs.promises.rm(path.join(this.folder, name))));
  }

  private read(name: string): Buffer | undefined {
    const content = readChecked(path.join(this.folder, name));
    this.wasDamaged ||= content === 'damaged';
    return content === 'damaged' ? undefined : content;
  }

  private readJson<T>(name: string): T | undefined {
    const content = this.read(name);
    return content && (JSON.parse(content.toString()) as T);
  }

  private writeJson(name: string, value: unknown): Promise<void> {
    return writeChecked(path.join(this.folder, name), Buffer.from(JSON.stringify(value)));
  }
}

const treeName = (root: string) => `${nameFor(root)}.tree`;

const copyOf = (file: File): File =>
  file.role
    ? {
        ...file,
        words: file.words.slice(),
        pathWords: file.pathWords.slice(),
        packedOutline: file.packedOutline?.slice(),
      }
    : file;
