const MAX_KEPT = 1_000_000;
// Operating system commands and other strings, control sequences, then short escapes.
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b[\]P^_][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-~]?|\x1b[ -/]*[0-~]?/g;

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
    return this.written
      .replace(ESCAPES, '')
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
