import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

// A holder needs milliseconds, so an older lock is that of a process that died.
const STALE_MS = 5000;
const RETRY_MS = 15;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Keeps other windows from changing `file` between a read and the write that depends on it. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const lock = `${file}.lock`;
  const release = () => fs.rm(lock, { recursive: true, force: true });
  await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  for (;;) {
    try {
      await fs.mkdir(lock);
      break;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      const held = await fs.lstat(lock).catch(() => undefined);
      await (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS ? release() : pause(RETRY_MS));
    }
  }
  try {
    return await work();
  } finally {
    await release();
  }
}
