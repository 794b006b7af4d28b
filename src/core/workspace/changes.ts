import { remember } from '../base/memoize';
import type { TextEdit } from '../base/problems';
import { refusalMessage, type Gate } from './gate';

/** What happens to one file. Paths are real. Texts have `\n` line ends, and are not redacted. */
export interface FileChange {
  file: string;
  /** Set for a rename. */
  from?: string;
  /** Absent for a new file. */
  before?: string;
  /** Absent for a deletion. */
  after?: string;
  /** `after` with its byte order mark and line ends, from a planner that chose them itself. It is saved as UTF-8. */
  exactAfter?: string;
}

/** Of two edits that overlap, the later in the text is made. A place past the end of a line or text means that end. */
export function withEdits(text: string, edits: TextEdit[]): string {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsetOf = (line: number, column: number): number =>
    Math.min((starts[line - 1] ?? text.length) + column, (starts[line] ?? text.length + 1) - 1);
  const splices = edits.map(({ at: { line, endLine = line, columns }, text }) => ({
    start: offsetOf(line, columns[0]),
    end: offsetOf(endLine, columns[1]),
    text,
  }));
  let [result, untouched] = [text, text.length];
  for (const { start, end, text } of splices.sort((a, b) => b.start - a.start)) {
    if (end > untouched) continue;
    [result, untouched] = [result.slice(0, start) + text + result.slice(end), start];
  }
  return result;
}

/** What the edits do to each file. Rejects, naming the file, if one may not be read or could not be saved as it is. */
export async function changesOf(gate: Gate, edits: TextEdit[]): Promise<FileChange[]> {
  const byFile = new Map<string, TextEdit[]>();
  for (const edit of edits) remember(byFile, edit.at.file, () => []).push(edit);
  const changes: FileChange[] = [];
  for (const [file, own] of byFile) {
    const read = await gate.readUnredacted(file);
    if (read.state === 'missing') changes.push({ file, after: withEdits('', own) });
    else if (read.state !== 'loaded') throw new Error(refusalMessage(gate.display(file), read));
    else if (read.invalidLine)
      throw new Error(`${gate.display(file)} is not UTF-8, so it is not edited. Save it as UTF-8.`);
    else changes.push({ file: read.realPath, before: read.text, after: withEdits(read.text, own) });
  }
  return changes;
}
