import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Snapshot } from '../../core/codebase/index/fileIndex';
import { writeAtomically } from '../atomicWrite';
import { cacheFolder } from '../dataFolder';
import { packSnapshot, unpackSnapshot } from './packedSnapshot';

// The file: a digest of the rest, then the packed snapshot.
const DIGEST_BYTES = 32;
const UNUSED_MILLISECONDS = 30 * 24 * 3_600_000;

export const digestOf = (data: string | Uint8Array): Buffer => createHash('sha256').update(data).digest();

export const cacheFileFor = (root: string, folder = cacheFolder()): string =>
  path.join(folder, `${digestOf(root).toString('hex', 0, 12)}.index`);

/** Undefined when there is no cache, or another version wrote it. */
export async function readCache(file: string, version: string): Promise<Snapshot | 'damaged' | undefined> {
  const bytes = await fs.readFile(file).catch(() => undefined);
  if (!bytes) return undefined;
  // Marks it as in use, for `pruneCache`.
  await fs.utimes(file, new Date(), new Date()).catch(() => {});
  if (!digestOf(bytes.subarray(DIGEST_BYTES)).equals(bytes.subarray(0, DIGEST_BYTES))) return 'damaged';
  try {
    return unpackSnapshot(version, bytes.subarray(DIGEST_BYTES));
  } catch {
    // It is whole, so a version with another layout wrote it.
    return undefined;
  }
}

export async function writeCache(file: string, version: string, snapshot: Snapshot): Promise<void> {
  const body = packSnapshot(version, snapshot);
  // The digest tells if a power cut damaged it, so nothing waits for the disk.
  await writeAtomically(file, [digestOf(body), body], { fsync: false });
}

/** Deletes indexes unused for 30 days. Never rejects. */
export async function pruneCache(folder: string): Promise<void> {
  const names = await fs.readdir(folder).catch(() => []);
  const remove = async (file: string) => {
    if (Date.now() - (await fs.stat(file)).mtimeMs > UNUSED_MILLISECONDS) await fs.rm(file);
  };
  await Promise.allSettled(
    names.filter((name) => /^[\da-f]{24}\.index$/.test(name)).map((name) => remove(path.join(folder, name))),
  );
}
