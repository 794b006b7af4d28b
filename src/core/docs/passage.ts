import type { LineSpan } from '../codebase/passages/passage';

/** A part of a document that can be read alone. */
export interface DocsPassage extends LineSpan {
  /** The lines of the headings or declarations that it stands under, outermost first. Its own is the last. */
  trail: number[];
}

/** A passage ends at the first good place after this many characters. */
export const USUAL_LENGTH = 1000;
/** Or at any line after this many. A longer line is shown in part. */
export const MAX_LENGTH = 2400;

/** Collects the lines of a document, in order, into passages. */
export class Passages {
  readonly all: DocsPassage[] = [];
  /** Of the passage that is open, or 0. */
  length = 0;

  constructor(private readonly lines: string[]) {}

  /** Lines are counted from 1. A blank one is only ever inside a passage. */
  add(line: number, trail: number[]): void {
    const text = this.lines[line - 1]?.trim();
    if (!text) return;
    const open = this.all.at(-1);
    if (this.length > USUAL_LENGTH / 10 && this.length + text.length > MAX_LENGTH) this.close();
    if (open && this.length > 0) open.end = line;
    else this.all.push({ start: line, end: line, trail });
    this.length += text.length;
  }

  close(): void {
    this.length = 0;
  }
}
