import fs from 'node:fs';

/** A number that differs whenever an entry of the disk does: a hash of its identity, size and two times. */
export type Mark = number;

type Facts = Pick<fs.Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

const MISSING: Mark = 0;
/** Equals no entry's mark, so the entry is looked at again. */
export const UNSETTLED: Mark = -1;
/** The same, for a folder whose times may stand still while its entries change. */
const UNTIMED: Mark = -2;

const facts = new Float64Array(4);
const bits = new Int32Array(facts.buffer);

/** Follows links. */
export function markAt(path: string): Mark {
  const stats = statOf(path);
  return stats ? markOf(stats) : MISSING;
}

/**
 * The mark that vouches for what is read of `path` from the time `since` on. A second write within one tick of the file
 * system's clock leaves the times as they were, so a recent change vouches for nothing.
 */
export const settledMarkAt = (path: string, since = Date.now()): Mark => settledMarkOf(statOf(path), since);

/** FAT and some mounted drives leave a folder's times alone when a file is added. Their coarse clocks give them away. */
export function folderMarkAt(path: string, since = Date.now()): Mark {
  const stats = statOf(path);
  const mark = settledMarkOf(stats, since);
  return mark !== UNSETTLED && stats && stats.ctimeMs % 10 === 0 ? UNTIMED : mark;
}

export function settledMarkOf(stats: Facts | undefined, since: number): Mark {
  if (!stats) return MISSING;
  return isRecent(stats.mtimeMs, since) || isRecent(stats.ctimeMs, since) ? UNSETTLED : markOf(stats);
}

function isRecent(time: number, since: number): boolean {
  // Some clocks tick every 2 s.
  const tick = time % 1000 === 0 ? 2000 : 20;
  return time >= since - tick && time <= Date.now() + tick;
}

function markOf({ ino, size, mtimeMs, ctimeMs }: Facts): Mark {
  facts[0] = ino;
  facts[1] = size;
  facts[2] = mtimeMs;
  facts[3] = ctimeMs;
  let first = 0x811c9dc5 | 0;
  let second = 0;
  for (let at = 0; at < bits.length; at++) {
    first = Math.imul(first ^ (bits[at] ?? 0), 0x85ebca6b);
    first ^= first >>> 13;
    second = Math.imul(second + (bits[at] ?? 0), 0x5bd1e995);
    second ^= second >>> 15;
  }
  return 1 + (first >>> 0) * 2 ** 20 + (second >>> 12);
}

const QUIETLY = { throwIfNoEntry: false };

function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.statSync(path, QUIETLY);
  } catch {
    return undefined;
  }
}
