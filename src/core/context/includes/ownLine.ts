import type { TextEdit } from '../../base/problems';
import { parseMarkdown } from '../formats/markdown';

// A line right after one of these would become part of it.
const RUNS_ON = ['table', 'quote'];

/**
 * Makes an include of an `@path` in a line. A bullet that holds only the path becomes the include. Anything else keeps
 * its words, and the include follows the paragraph, table or quote.
 */
export async function ownLineEdits(
  text: string,
  { file, line, columns: [start, end] }: TextEdit['at'],
): Promise<TextEdit[]> {
  const { lines, blocks } = await parseMarkdown(text);
  const own = lines[line - 1] ?? '';
  const include = own.slice(start, end);
  if (/^\s*([-*+]|\d+[.)])\s*$/.test(own.replace(include, '')))
    return [{ at: { file, line, columns: [0, own.length] }, text: include }];

  const block = blocks.find((each) => each.kind !== 'item' && each.start < line && line <= each.end);
  const last = block?.end ?? line;
  const { length } = lines[last - 1] ?? '';
  const gap = RUNS_ON.includes(block?.kind ?? '') ? '\n\n' : '\n';
  return [
    { at: { file, line, columns: [start, start + 1] }, text: '' },
    { at: { file, line: last, columns: [length, length] }, text: gap + include },
  ];
}
