import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { MAX_SEARCHED_BYTES } from '../../core/codebase/index/indexedFile';
import { skipped } from '../../core/codebase/projectListing';
import { gateSource, readToIndex, type SourceTree, type Stamp } from '../../core/codebase/source';
import { Gate } from '../../core/workspace/gate';
import { childOf } from '../../core/workspace/paths';
import { listAndKeep, stillHolds, type KeptListing } from './keptListing';
import { markAt, settledMarkAt, UNSETTLED, type Mark } from './marks';
import { withQuickStat } from './quickStat';

interface KnownFile {
  mark: Mark;
  /** The id of the content that the file had with that mark. */
  id: string;
  /** Absent unless it differs from the path. */
  realPath?: string;
  /** The gate has allowed it since the last listing. */
  isAllowed: boolean;
}

/** `files` is in the order of the listing's paths. */
export interface StoredTree {
  root: string;
  listing: KeptListing;
  files: ([mark: Mark, id: string, realPath?: string] | 0)[];
}

/** Such a file is not searched, whatever it holds. */
const TOO_LARGE = 'large';

/**
 * As `git hash-object --no-filters` gives it. Git's own index is not asked: the id there is of other bytes wherever line
 * ends or filters convert a file, and git would run those filters to tell whether the file has changed.
 */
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
    const quick = new Gate(disk, gate.policy);
    const plain = gateSource(gate, quick);
    const opened = new WeakMap<Partial<Stamp>, Uint8Array>();
    const bytesAt = (realPath: string) => disk.readBytes(realPath).catch(() => undefined);

    return {
      ...plain,
      list: (signal) => this.list(quick, signal),
      leftOut: () => this.listing?.problems ?? [],

      knownVersion: (path) => {
        const file = this.files.get(path);
        const absolute = childOf(this.root, path);
        if (!file?.isAllowed || markAt(absolute) !== file.mark) return undefined;
        return disk.unsavedText(file.realPath ?? absolute) === undefined ? file.id : undefined;
      },

      stamp: async (path) => {
        const absolute = childOf(this.root, path);
        const mark = settledMarkAt(absolute);
        const stamp = await plain.stamp(path);
        // It is gone, forbidden or unsaved.
        if (stamp?.verdict?.state !== 'allowed') return stamp;
        const { realPath, size } = stamp.verdict;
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

  private async list(gate: Gate, signal?: AbortSignal): Promise<string[]> {
    if (this.listing && (await stillHolds(this.listing, gate))) return this.listing.paths;
    const { paths } = (this.listing = await listAndKeep(gate, signal));
    const listed = new Set(this.files.size > 0 ? paths : []);
    for (const [path, file] of this.files) {
      file.isAllowed = false;
      if (listed.has(path)) continue;
      this.files.delete(path);
      this.hasHiddenFiles ||= fs.existsSync(childOf(this.root, path));
    }
    this.revision++;
    return paths;
  }
}
