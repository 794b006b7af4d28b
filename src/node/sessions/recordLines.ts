import { isAscii, isUtf8, transcode } from 'node:buffer';
import fs from 'node:fs';
import type { Loose, RecordFormat } from '../../core/context/assistants/records';

/** Enough for the lines that tell whose record it is. */
const FIRST_READ = 32 * 1024;
const LATER_READS = 1024 * 1024;
export const LONGEST_LINE = 16 * 1024 * 1024;
const LINE_START = 160;
const NEWLINE = 10;

type Skipping = Pick<RecordFormat, 'skips' | 'skipsFromKey'>;

/** Reads JSON Lines files, one after another, through one buffer. */
export class RecordLines {
  private buffer = Buffer.allocUnsafe(LATER_READS);

  constructor(private readonly signal?: AbortSignal) {}

  /**
   * Gives each line to `take`, until that returns false, and counts the lines that are damaged or too long. A last
   * line that is still being written is not among those.
   */
  async read(file: string, format: Skipping, take: (entry: Loose) => boolean): Promise<number> {
    let [unread, filled, isInLongLine] = [0, 0, false];
    const handle = await fs.promises.open(file);
    try {
      for (let most = FIRST_READ; ; most = LATER_READS) {
        this.signal?.throwIfAborted();
        const { bytesRead } = await handle.read(this.buffer, filled, Math.min(most, this.buffer.length - filled));
        const bytes = this.buffer.subarray(0, filled + bytesRead);
        let start = 0;
        for (let end = bytes.indexOf(NEWLINE, filled); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
          const entry = isInLongLine ? 'unread' : entryIn(bytes.subarray(start, end), format);
          isInLongLine = false;
          if (entry === 'unread') unread++;
          else if (entry && !take(entry)) return unread;
        }
        if (bytesRead === 0) {
          const last = entryIn(bytes.subarray(start), format);
          if (last && last !== 'unread') take(last);
          return unread;
        }
        filled = bytes.copy(this.buffer, 0, start);
        if (filled === LONGEST_LINE) [filled, isInLongLine] = [0, true];
        else if (filled === this.buffer.length) this.buffer = Buffer.concat([this.buffer], filled * 2);
      }
    } finally {
      await handle.close();
    }
  }
}

function entryIn(line: Buffer, { skips, skipsFromKey }: Skipping): Loose | 'unread' {
  if (skips?.test(line.toString('latin1', 0, LINE_START))) return undefined;
  const end = skipsFromKey ? line.indexOf(`,"${skipsFromKey}":`) : -1;
  // What is cut at a key of an inner object is no JSON.
  const start = end < 0 ? 'unread' : parsed(`${decoded(line.subarray(0, end))}}`);
  return start === 'unread' ? parsed(decoded(line).trim()) : start;
}

/** `toString` alone is five times slower once a text has one letter beyond ASCII. */
const decoded = (bytes: Buffer): string =>
  isAscii(bytes) || !isUtf8(bytes) ? bytes.toString() : transcode(bytes, 'utf8', 'utf16le').toString('utf16le');

function parsed(text: string): Loose | 'unread' {
  try {
    const entry: unknown = text && JSON.parse(text);
    return typeof entry === 'object' ? ((entry ?? undefined) as Loose) : undefined;
  } catch {
    // The error would quote the line.
    return 'unread';
  }
}
