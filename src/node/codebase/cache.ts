import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../atomicWrite';

// Each file of the cache: a digest of the rest, then its content.
const DIGEST_BYTES = 20;
const UNUSED_MILLISECONDS = 30 * 24 * 3_600_000;
const MAX_CACHE_BYTES = 1024 ** 3;
/** A repository's folder, or the single file that earlier releases wrote. */
const INDEX_NAME = /^[\da-f]{24}\.(index|repository)$/;

const digestOf = (data: string | Uint8Array): Buffer => createHash('sha1').update(data).digest();

/** A file's name that stands for `data`. */
export const nameFor = (data: string | Uint8Array): string => digestOf(data).toString('hex', 0, 12);

/** Undefined when there is no such file. A damaged one is deleted. */
export function readChecked(file: string): Buffer | 'damaged' | undefined {
  try {
    const bytes = fs.readFileSync(file);
    const content = bytes.subarray(DIGEST_BYTES);
    if (digestOf(content).equals(bytes.subarray(0, DIGEST_BYTES))) return content;
    fs.rmSync(file, { force: true });
    return 'damaged';
  } catch {
    return undefined;
  }
}

/** The digest tells if a power cut damaged the file, so nothing waits for the disk. */
export const writeChecked = (file: string, content: Uint8Array): Promise<void> =>
  writeAtomically(file, [digestOf(content), content], { fsync: false });

export function cachedNames(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

/** Deletes indexes unused for 30 days, and the least recently used beyond `maxBytes` but the latest. Never rejects. */
export async function pruneCache(folder: string, maxBytes = MAX_CACHE_BYTES): Promise<void> {
  const statOf = (file: string) => fs.promises.stat(file).catch(() => undefined);
  const describe = async (name: string) => {
    const place = path.join(folder, name);
    const files = await Promise.all(cachedNames(place).map((file) => statOf(path.join(place, file))));
    const stats = await statOf(place);
    const bytes = files.reduce((sum, file) => sum + (file?.size ?? 0), stats?.size ?? 0);
    return { place, bytes, usedAt: stats?.mtimeMs ?? Date.now() };
  };
  const indexes = await Promise.all(
    cachedNames(folder)
      .filter((name) => INDEX_NAME.test(name))
      .map(describe),
  );
  let total = 0;
  for (const { place, bytes, usedAt } of indexes.sort((a, b) => b.usedAt - a.usedAt)) {
    const isSurplus = total > 0 && total + bytes > maxBytes;
    total += bytes;
    if (isSurplus || Date.now() - usedAt > UNUSED_MILLISECONDS)
      await fs.promises.rm(place, { recursive: true, force: true }).catch(() => {});
  }
}
