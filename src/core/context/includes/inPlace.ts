import { asLabel } from '../../base/markers';
import type { TextEdit } from '../../base/problems';
import { parseMarkdown } from '../formats/markdown';
import { copiedContentOf, isEditedCopy, stampIn } from './copyStamp';

/** An include whose text is written out in the file, for assistants that expand none. */
export interface InPlaceInclude {
  /** The path or glob in its opening marker. */
  written: string;
  /** The lines of its two markers, from 0. */
  first: number;
  last: number;
  /** What stands between them. */
  text: string;
}

export const OPENING_MARKER = /<!-- ?@include-begin: /;
const MARKER = /^ {0,3}<!-- ?@include-(begin|end): (.+) -->\s*$/;

/** Unlike a marker in our prompts, it has no space before the `@`, or Gemini CLI would try to import the word. */
export const inPlaceMarker = (side: 'begin' | 'end', written: string): string =>
  `<!--@include-${side}: ${asLabel(written)} -->`;

/** Makes both markers name another path. `at` is the opening one, which is the longer. */
export const markerEdits = (at: TextEdit['at'], closingLine: number, written: string): TextEdit[] => [
  { at, text: inPlaceMarker('begin', written) },
  { at: { ...at, line: closingLine }, text: inPlaceMarker('end', written) },
];

/** The outermost pairs of markers that are not in code. */
export async function findInPlace(text: string): Promise<InPlaceInclude[]> {
  if (!OPENING_MARKER.test(text)) return [];
  const { lines, isCode } = await parseMarkdown(text);
  const found: InPlaceInclude[] = [];
  const open: { written: string; first: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const [, kind, written = ''] = (!isCode[index] && MARKER.exec(line)) || [];
    if (kind === 'begin') open.push({ written, first: index });
    const opening = kind === 'end' && open.at(-1)?.written === written ? open.pop() : undefined;
    if (opening && open.length === 0)
      found.push({ ...opening, last: index, text: lines.slice(opening.first + 1, index).join('\n') });
  }
  return found;
}

/**
 * Empties the lines between the markers, since the included file itself is read. Text that may exist nowhere else
 * stays: a copy that was edited by hand, and one that `sync` did not write and that differs from its file.
 */
export async function withoutInPlaceCopies(
  body: string,
  textOf: (written: string) => Promise<string>,
): Promise<string> {
  const includes = await findInPlace(body);
  if (includes.length === 0) return body;
  const lines = body.split('\n');
  for (const { written, first, last, text } of includes) {
    const isCopy = stampIn(text)
      ? !(await isEditedCopy(text))
      : copiedContentOf(text) === copiedContentOf(await textOf(written));
    if (isCopy) lines.fill('', first + 1, last);
  }
  return lines.join('\n');
}
