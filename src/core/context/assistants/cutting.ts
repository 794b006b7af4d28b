import { grouped } from '../../base/text';
import { normalizeLineEnds } from '../../workspace/decode';
import type { Limit } from './assistant';
import type { FileFinder, ReadFile } from './fileFinder';

export interface Cut {
  /** Empty when the whole file is lost. */
  text: string;
  reason: string;
  /** Set if only the end is lost: the first line that does not arrive whole. */
  lostFromLine?: number;
}

/** Applies an assistant's size limits to the files of one run, in their order. */
export class Cutter {
  private readonly spentBytes = new Map<Limit, number>();

  constructor(private readonly finder: FileFinder) {}

  /** Undefined when `body` stays whole. */
  async cut(read: ReadFile, body: string, limit: Limit): Promise<Cut | undefined> {
    if ('fileBytes' in limit) {
      const reason = `It is over the limit of ${grouped(limit.fileBytes)} bytes`;
      return read.bytes > limit.fileBytes ? { text: '', reason } : undefined;
    }
    if ('characters' in limit) {
      const { characters } = limit;
      if (body.length <= characters) return undefined;
      return {
        text: `${body.slice(0, characters * 0.7)}\n\n[…]\n\n${body.slice(-characters * 0.2)}`,
        reason: `Its middle is cut at ${grouped(characters)} characters, unless the model's window is large`,
      };
    }
    const spent = this.spentBytes.get(limit) ?? 0;
    this.spentBytes.set(limit, spent + read.bytes);
    const room = limit.sharedBytes - spent;
    if (read.bytes <= room) return undefined;
    const shared = `the limit of ${grouped(limit.sharedBytes)} bytes for all files together`;
    if (room <= 0) return { text: '', reason: `Dropped, since the files before it use up ${shared}` };
    // A limit counts the bytes as they are saved, with every carriage return.
    const kept = new TextDecoder().decode((await this.finder.savedBytes(read)).subarray(0, room));
    const text = body.slice(0, normalizeLineEnds(kept).length);
    const lostFromLine = normalizeLineEnds(kept).split('\n').length;
    return { text, reason: `Cut in line ${grouped(lostFromLine)}, at ${shared}`, lostFromLine };
  }
}
