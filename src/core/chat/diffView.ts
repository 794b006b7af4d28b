import type { DiffView } from '../../protocol';

const MOST_LINES = 400;
const LONGEST_LINE = 1000;
// Comparing is quadratic in this. Beyond it the text counts as replaced.
const MOST_EDITS = 1000;

export async function diffView(path: string, before: string | undefined, after: string): Promise<DiffView> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before ?? '', after, '', '', { context: 2, maxEditLength: MOST_EDITS });
  const marked = (sign: string, text = '') => (text ? text.split('\n').map((line) => sign + line) : []);
  const lines = patch
    ? patch.hunks.flatMap((hunk) => [`@line ${hunk.newStart}`, ...hunk.lines.filter((line) => line[0] !== '\\')])
    : [...marked('-', before), ...marked('+', after)];
  const [added = 0, removed = 0] = ['+', '-'].map((sign) => lines.filter((line) => line[0] === sign).length);
  const shown = lines
    .slice(0, MOST_LINES)
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}… (line cut)` : line));
  if (lines.length > MOST_LINES) shown.push(`@${lines.length - MOST_LINES} more lines are not shown here`);
  return { path, lines: shown, added, removed };
}
