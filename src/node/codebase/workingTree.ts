import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { MAX_SEARCHED_BYTES } from '../../core/codebase/index/indexedFile';
import { skipped } from '../../core/codebase/projectListing';
import { gateSource, readToIndex, type SourceTree, type Stamp } from '../../core/codebase/source';
import { Gate } from '../../core/workspace/gate';
import { childOf } from '../../core/workspace/paths';
import type { CleanTexts } from './cleanTexts';
import { judgeAlike, listAndKeep, stillHolds, type KeptListing } from './keptListing';
import { markAt, settledMarkAt, UNSETTLED, type Mark } from './marks';
import { withQuickStat, type MarkedInfo } from './quickStat';
import { readStagedIds, type StagedFile } from './stagedIds';

interface KnownFile {
  mark: Mark;
  /** The id of the content that the file had with that mark. */
  id: string;
  /** Absent unless it differs from the path. */
  realPath?: string;
  /** The gate has allowed it since the ignore files or the policy last changed. */
  isAllowed: boolean;
}

/** `files` is in the order of the listing's paths. */
export interface StoredTree {
  root: string;
  listing: KeptListing;
  files: ([mark: Mark, id: string, realPath?: string] | 0)[];
}

/** What the cache has from other worktrees. */
export interface CachedBlobs {
  isEmpty: boolean;
  cleanTexts: CleanTexts;
  /** In bytes. */
  sizeOf(path: string, id: string): number | undefined;
}

/** Such a file is not searched, whatever it holds. */
const TOO_LARGE = 'large';

/** As `git hash-object --no-filters` gives it: of the bytes on the disk, whatever git would convert them to. */
const blobIdOf = (bytes: Uint8Array): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** Knows which content each file of one checkout has. It opens only the files whose marks have changed. */
export class WorkingTree {
  /** Grows with each change that is worth caching. */
  revision = 0;
  /** A file that was listed is now ignored or forbidden, so the cache should forget it. */
  hasHiddenFiles = false;
  private listing?: KeptListing;
  private readonly files = new Map<string, KnownFile>();

  constructor(
    readonly root: string,
    stored?: StoredTree,
    private readonly cache?: CachedBlobs,
  ) {
    this.listing = stored?.listing;
    stored?.listing.paths.forEach((path, at) => {
      const row = stored.files[at];
      if (row) this.files.set(path, { mark: row[0], id: row[1], realPath: row[2], isAllowed: true });
    });
  }

  lastIdOf(path: string): string | undefined {
    return this.files.get(path)?.id;
  }

  stored(): StoredTree | undefined {
    const { root, listing } = this;
    const rowOf = (path: string): StoredTree['files'][number] => {
      const file = this.files.get(path);
      if (!file?.isAllowed) return 0;
      return file.realPath ? [file.mark, file.id, file.realPath] : [file.mark, file.id];
    };
    return listing && { root, listing, files: listing.paths.map(rowOf) };
  }

  /** For one job. A file's version is its blob id. */
  source(gate: Gate): SourceTree {
    const disk = withQuickStat(gate.workspace);
    let quick = new Gate(disk, gate.policy);
    let plain = gateSource(gate, quick);
    const opened = new WeakMap<Partial<Stamp>, Uint8Array>();
    const bytesAt = (realPath: string) => disk.readBytes(realPath).catch(() => undefined);

    return {
      ...plain,
      list: async (signal) => {
        if (this.listing && (await stillHolds(this.listing, gate))) return this.listing.paths;
        const isNewWorktree = !this.listing && this.cache?.isEmpty === false;
        const [listed, staged] = await Promise.all([
          listAndKeep(new Gate(disk, gate.policy), signal),
          isNewWorktree ? readStagedIds(disk, this.root, signal) : [],
        ]);
        plain = gateSource(gate, (quick = listed.gate));
        this.relist(listed.listing);
        this.believe(staged, listed.listing.paths);
        return listed.listing.paths;
      },
      leftOut: () => this.listing?.problems ?? [],
      readRedacted: (path) => this.cache?.cleanTexts.readRedacted(gate, path) ?? plain.readRedacted(path),

      knownVersion: (path) => {
        const file = this.files.get(path);
        const absolute = childOf(this.root, path);
        if (!file?.isAllowed || markAt(absolute) !== file.mark) return undefined;
        return disk.unsavedText(file.realPath ?? absolute) === undefined ? file.id : undefined;
      },

      stamp: async (path) => {
        const absolute = childOf(this.root, path);
        const stamp = await plain.stamp(path);
        // It is gone, forbidden or unsaved.
        if (stamp?.verdict?.state !== 'allowed') return stamp;
        const { realPath, size, mark = settledMarkAt(absolute) }: MarkedInfo = stamp.verdict;
        const known = this.files.get(path);
        const kept = size > MAX_SEARCHED_BYTES ? TOO_LARGE : mark !== UNSETTLED && mark === known?.mark && known.id;
        const bytes = kept ? undefined : await bytesAt(realPath);
        const id = (stamp.version = kept || (bytes && blobIdOf(bytes)));
        if (bytes) opened.set(stamp, bytes);
        if (!id || (known?.isAllowed && known.mark === mark && known.id === id)) return stamp;
        this.files.set(path, { mark, id, realPath: realPath === absolute ? undefined : realPath, isAllowed: true });
        this.revision++;
        return stamp;
      },

      // What is worked out from this text is cached under the version, so it must come from the bytes with that id.
      read: async (path, stamp) => {
        if (!stamp?.version) return plain.read(path, stamp);
        const verdict = stamp.verdict ?? (await quick.judge(childOf(this.root, path)));
        const isFile = verdict.state === 'allowed' && verdict.kind === 'file' && verdict.size <= MAX_SEARCHED_BYTES;
        const bytes = opened.get(stamp) ?? (isFile && (await bytesAt(verdict.realPath)));
        if (!bytes || (!opened.has(stamp) && blobIdOf(bytes) !== stamp.version))
          return skipped(path, 'changed while it was read. Ask again');
        const holding = { ...disk, readBytes: () => Promise.resolve(bytes), unsavedText: () => undefined };
        return readToIndex(new Gate(holding, gate.policy), path, verdict);
      },
    };
  }

  private relist(listing: KeptListing): void {
    const { paths } = listing;
    const staysAllowed = !!this.listing && judgeAlike(this.listing, listing);
    this.listing = listing;
    const listed = new Set(this.files.size > 0 ? paths : []);
    for (const [path, file] of this.files) {
      file.isAllowed &&= staysAllowed;
      if (listed.has(path)) continue;
      this.files.delete(path);
      this.hasHiddenFiles ||= fs.existsSync(childOf(this.root, path));
    }
    this.revision++;
  }

  /** A file of another size than its blob has other line ends, and so another id. */
  private believe(staged: StagedFile[], paths: string[]): void {
    const listed = new Set(staged.length > 0 ? paths : []);
    for (const { path, id, mark, size } of staged)
      if (listed.has(path) && this.cache?.sizeOf(path, id) === size)
        this.files.set(path, { mark, id, realPath: undefined, isAllowed: false });
  }
}
