import { matchAt } from '../../base/text';

const CODE_SPAN = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g;

/** Keeps every offset. */
export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** With spaces in place of a line's code spans. */
export const withoutCodeSpans = (line: string): string => line.replace(CODE_SPAN, blank);

/** With spaces in place of HTML comments. `isProse` tells the lines, from 0, on which one can open. */
export function withoutComments(lines: string[], isProse: (index: number) => boolean): string[] {
  const text = lines.join('\n');
  if (!text.includes('<!--')) return lines;
  const prose = lines.map((line, index) => (isProse(index) ? withoutCodeSpans(line) : blank(line))).join('\n');
  const nextClosing = finder(text, /-->/g);
  const nextBlankLine = finder(text, /\n[ \t]*\n/g);

  let kept = '';
  for (const { index, 0: opening, 1: margin } of prose.matchAll(/(?:^([ \t>*+-]{0,40})<!--)|<!--/gm)) {
    const start = index + opening.length - '<!--'.length;
    if (start < kept.length) continue;
    const closing = nextClosing(start);
    // One that opens within a sentence must close in its paragraph.
    if (closing === Infinity || (margin === undefined && nextBlankLine(start) < closing)) continue;
    kept += text.slice(kept.length, start) + blank(text.slice(start, closing + '-->'.length));
  }
  return (kept + text.slice(kept.length)).split('\n');
}

/** The next match from offsets that only grow, in linear time for all of them. */
function finder(text: string, pattern: RegExp): (from: number) => number {
  let found = -1;
  return (from) => (found >= from ? found : (found = matchAt(pattern, text, from)?.index ?? Infinity));
}
