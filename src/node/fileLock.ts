import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sweepLeftovers } from './leftovers';
import { codeOf, isBusy, retryWhileBusy } from './whileBusy';

// A holder renews its lock, so an older one is that of a process that died.
const STALE_MS = 5000;
const RENEW_MS = 1000;
const RETRY_MS = 15;
const LOCKS = /\.json(\.lock)+$/;

type Release = () => Promise<void>;

/** Keeps other windows from changing `file` between a read and the write that depends on it. */
export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await fs.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await sweepLeftovers(path.dirname(file), LOCKS, removeIfStale);
  let release;
  while (!(release = await tryLock(file, Infinity))) {
    await removeIfStale(`${file}.lock`);
    await pause(RETRY_MS);
  }
  try {
    return await work();
  } finally {
    await release();
  }
}

/**
 * The library looks at a lock's age and then removes it, so of two waiters the slower can remove the other's new lock.
 * Here only the holder of a second lock, `FILE.lock.lock`, removes one, and it looks again first.
 */
async function removeIfStale(lock: string): Promise<void> {
  const release = (await isStale(lock)) && (await tryLock(lock, STALE_MS));
  if (!release) return;
  try {
    if (await isStale(lock)) await removeLock(lock);
  } finally {
    await release();
  }
}

const removeLock = (lock: string) => retryWhileBusy(() => fs.rm(lock, { recursive: true, force: true }));

/** A lock from the future counts too, since a clock can be set back. */
async function isStale(lock: string): Promise<boolean> {
  const stats = await fs.lstat(lock).catch(() => undefined);
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS;
}

/** Takes `FILE.lock`, from its holder if it is older than `stale`. Undefined while it is held. */
async function tryLock(file: string, stale: number): Promise<Release | undefined> {
  const { lock } = await import('proper-lockfile');
  try {
    // By default a lost lock throws from a timer. Work under way cannot be called back, and its write is still whole.
    const options = { stale, update: RENEW_MS, realpath: false, onCompromised: () => {} };
    const release = await retryWhileBusy(() => lock(file, options));
    return () =>
      release()
        .catch((error) => (isBusy(error) ? removeLock(`${file}.lock`) : undefined))
        .catch(() => {});
  } catch (error) {
    if (codeOf(error) !== 'ELOCKED') throw error;
    return undefined;
  }
}
