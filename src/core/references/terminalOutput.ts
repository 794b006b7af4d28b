import { withoutEscapes } from '../workspace/plainText';

const MAX_KEPT = 1_000_000;

/** Collects what a command writes. Of a flood it keeps the end, where the errors are. */
export class TerminalOutput {
  isCut = false;
  private written = '';

  add(data: string): void {
    this.written += data;
    if (this.written.length <= 2 * MAX_KEPT) return;
    const end = this.written.slice(-MAX_KEPT);
    this.written = end.slice(end.indexOf('\n') + 1);
    this.isCut = true;
  }

  /** Without colours, and with the last state of a line that a progress bar redrew. */
  get text(): string {
    const lastState = (line: string) => line.split('\r').findLast((state) => state !== '') ?? '';
    return withoutEscapes(this.written)
      .split('\n')
      .map((line) =>
        lastState(line)
          .replace(/[^\P{Cc}\t]/gu, '')
          .trimEnd(),
      )
      .join('\n')
      .trimEnd();
  }
}
