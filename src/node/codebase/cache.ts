import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Snapshot } from '../../core/codebase/index/fileIndex';
import type { StoredFile } from '../../core/codebase/index/indexedFile';
import { countIn, postingOf, termIn } from '../../core/codebase/index/vocabulary';
import { writeAtomically } from '../atomicWrite';

// The file: a digest of the rest, the table's length, the table as JSON padded to four bytes, then all postings.
const DIGEST_BYTES = 32;
const TABLE_START = DIGEST_BYTES + 4;
const HOUR = 3_600_000;

interface Table {
  version: string;
  terms: string[];
  files: (Omit<StoredFile, 'words'> & { words: number })[];
}

export const digestOf = (data: string | Uint8Array): Buffer => createHash('sha256').update(data).digest();

export function defaultCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual =
    process.platform === 'win32'
      ? (LOCALAPPDATA ?? path.join(os.homedir(), 'AppData', 'Local'))
      : path.join(os.homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return path.join(XDG_CACHE_HOME && path.isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : usual, 'hermes-context');
}

export const cacheFileFor = (root: string, folder = defaultCacheFolder()): string =>
  path.join(folder, `${digestOf(root).toString('hex', 0, 12)}.index`);

/** Undefined when there is no cache, or another version wrote it. */
export async function readCache(file: string, version: string): Promise<Snapshot | 'damaged' | undefined> {
  const bytes = await fs.readFile(file).catch(() => undefined);
  if (!bytes) return undefined;
  // Marks it as in use, for `pruneCache`.
  await fs.utimes(file, new Date(), new Date()).catch(() => {});
  if (!digestOf(bytes.subarray(DIGEST_BYTES)).equals(bytes.subarray(0, DIGEST_BYTES))) return 'damaged';
  try {
    const tableEnd = TABLE_START + bytes.readUInt32LE(DIGEST_BYTES);
    const table = JSON.parse(bytes.toString('utf8', TABLE_START, tableEnd)) as Table;
    if (table.version !== version) return undefined;
    const postings = new Uint32Array(new Uint8Array(bytes.subarray(tableEnd)).buffer);
    let at = 0;
    const files = table.files.map((stored) => ({ ...stored, words: postings.subarray(at, (at += stored.words)) }));
    return { terms: table.terms, files };
  } catch {
    return 'damaged';
  }
}

/** Terms are numbered afresh, so words that no file holds any more leave the disk. */
export async function writeCache(file: string, version: string, snapshot: Snapshot): Promise<void> {
  const postings = new Uint32Array(snapshot.files.reduce((sum, { words }) => sum + words.length, 0));
  const newIds = new Int32Array(snapshot.terms.length).fill(-1);
  const terms: string[] = [];
  let at = 0;
  for (const { words } of snapshot.files) {
    for (const posting of words) {
      const old = termIn(posting);
      if (newIds[old] === -1) newIds[old] = terms.push(snapshot.terms[old] ?? '') - 1;
      postings[at++] = postingOf(newIds[old] ?? 0, countIn(posting));
    }
  }
  const files = snapshot.files.map((stored) => ({ ...stored, words: stored.words.length }));
  const table = Buffer.from(JSON.stringify({ version, terms, files } satisfies Table));
  const padding = Buffer.alloc(-table.length & 3, ' ');
  const bytes = Buffer.concat([Buffer.alloc(TABLE_START), table, padding, new Uint8Array(postings.buffer)]);
  bytes.writeUInt32LE(table.length + padding.length, DIGEST_BYTES);
  digestOf(bytes.subarray(DIGEST_BYTES)).copy(bytes);
  await writeAtomically(file, bytes);
}

/** Deletes indexes unused for 30 days, and the drafts of writers that were killed. Never rejects. */
export async function pruneCache(folder: string): Promise<void> {
  for (const name of await fs.readdir(folder).catch(() => [])) {
    const match = /^[\da-f]{24}\.index(\..+\.tmp)?$/.exec(name);
    const file = path.join(folder, name);
    const stats = match && (await fs.stat(file).catch(() => undefined));
    if (stats && Date.now() - stats.mtimeMs > (match[1] ? HOUR : 30 * 24 * HOUR)) await fs.rm(file).catch(() => {});
  }
}
