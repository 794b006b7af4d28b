import { fenced, printable } from '../../base/text';
import { extensionOf } from '../languages/table';
import { fullName, type Definition } from '../outline';
import type { FileLines, Passage, LineSpan } from '../passages/passage';
import { clipped, range, type ShownFile } from './shownFile';
import { signatureLines } from './signatures';

export interface RenderedExcerpt {
  path: string;
  text: string;
  /** Exactly the lines shown. */
  runs: LineSpan[];
  /** Where its best passage starts. */
  line: number;
}

const MAX_LINE_LENGTH = 240;
const MAX_NAME_LENGTH = 120;
const MOST_NAMES = 2;
/** A longer comment keeps its first lines, its last, and those around the line that matches best. */
const LONGEST_COMMENT = 7;
const COMMENT_OPENING = 3;

/** The lines that show a span of the passage's definition: with the signature, and with long comments folded. */
export function linesShowing({ page, definition, size, focus = 0 }: Passage, { start, end }: LineSpan): number[] {
  const lines = definition && start > definition.line ? signatureLines(definition).filter((line) => line < start) : [];
  for (let first = start; first <= end; first++) {
    let last = first;
    // Where there is no code, the comment is what matched.
    while (size > 0 && page.isComment[first] && page.isComment[last + 1] && last < end) last++;
    const isKept = (line: number) =>
      line < first + COMMENT_OPENING || Math.abs(line - focus) <= 1 || (line === last && closes(page, last));
    lines.push(...range(first, last).filter((line) => last - first < LONGEST_COMMENT || isKept(line)));
    first = last;
  }
  return lines;
}

const closes = ({ lines }: FileLines, line: number) => /("""|'''|\*\/)\W*$/.test(lines[line - 1]?.slice(-20) ?? '');

/** `passages` are best first, and `lines` in order. Each gap between the lines has a marker. */
export function renderExcerpt(file: ShownFile, passages: Passage[], lines: number[]): RenderedExcerpt {
  const runs = runsOf(lines, file);
  const [best] = passages;
  const rows = runs.flatMap((run, at) => {
    const shown = range(run.start, run.end).map((line) => clipped(file.lines[line - 1] ?? '', MAX_LINE_LENGTH));
    const next = runs[at + 1];
    return next && best ? [...shown, marker(best.page, { start: run.end + 1, end: next.start - 1 })] : shown;
  });
  const span = { start: lines[0] ?? 0, end: lines.at(-1) ?? 0 };
  const heading = `${printable(file.path)}:${span.start}-${span.end}${labelOf(file, passages, span)}`;
  const text = `${heading}\n${fenced(rows.join('\n'), extensionOf(file.path))}\n`;
  return { path: file.path, text, runs, line: Math.max(best?.start ?? 0, best?.definition?.start ?? 0) };
}

function labelOf(file: ShownFile, passages: Passage[], { start, end }: LineSpan): string {
  const definitions = [...new Set(passages.flatMap(({ definition }) => definition ?? []))];
  const names = definitions.slice(0, MOST_NAMES).map((definition) => {
    const isPart = start > definition.line || end < definition.end;
    const part = isPart ? `, part of lines ${definition.start}-${definition.end}` : '';
    return shownNameOf(file, definition) + part;
  });
  if (definitions.length > MOST_NAMES) names.push(`${definitions.length - MOST_NAMES} more`);
  return names.length > 0 ? ` (${names.join('; ')})` : '';
}

/** Whether the spans overlap, or only a few blank lines part them. */
export function adjoins({ lines }: ShownFile, a: LineSpan, b: LineSpan): boolean {
  const [end, start] = [Math.min(a.end, b.end), Math.max(a.start, b.start)];
  return start - end <= 3 && range(end + 1, start - 1).every((line) => !lines[line - 1]?.trim());
}

function runsOf(lines: number[], file: ShownFile): LineSpan[] {
  const runs: LineSpan[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last && (line === last.end + 1 || adjoins(file, last, { start: line, end: line }))) last.end = line;
    else runs.push({ start: line, end: line });
  }
  return runs;
}

function marker({ isComment }: FileLines, { start, end }: LineSpan): string {
  const what = isComment.subarray(start, end + 1).includes(0) ? 'not shown' : 'of the comment folded';
  return `… ${start === end ? `line ${start}` : `lines ${start}-${end}`} ${what}`;
}

/** Names come from unredacted text, so one is shown only if redaction left it standing. */
export function shownNameOf({ lines, problems }: ShownFile, definition: Definition): string {
  if (!problems.some(({ code }) => code === 'secret.redacted')) return clipped(fullName(definition), MAX_NAME_LENGTH);
  const stands = lines[definition.line - 1]?.includes(definition.name);
  return stands ? clipped(definition.name, MAX_NAME_LENGTH) : definition.kind;
}
