import fs from 'node:fs/promises';
import path from 'node:path';

// No write takes this long, so another window's is never touched.
const ABANDONED_MS = 60_000;
const LEFTOVER = /\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.tmp$|\.json\.lock$/;
const sweptAt = new Map<string, number>();

/** Removes the drafts and locks of processes that died while writing. Never rejects, and is cheap to call again. */
export async function sweepLeftovers(folder: string): Promise<void> {
  const now = Date.now();
  if (now - (sweptAt.get(folder) ?? 0) < ABANDONED_MS) return;
  sweptAt.set(folder, now);
  const remove = async (file: string) => {
    if (now - (await fs.lstat(file)).mtimeMs > ABANDONED_MS) await fs.rm(file, { recursive: true });
  };
  const names = await fs.readdir(folder).catch(() => []);
  await Promise.allSettled(names.filter((name) => LEFTOVER.test(name)).map((name) => remove(path.join(folder, name))));
}
