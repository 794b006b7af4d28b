import type { DiffView } from '../../protocol';
import { redactSecrets } from '../workspace/secrets';

const MOST_LINES = 400;
const LONGEST_LINE = 1000;
// Comparing is quadratic in this. Beyond it the text counts as replaced.
const MOST_EDITS = 1000;

interface Hunk {
  oldStart: number;
  newStart: number;
  /** Only the sign that opens each is read. */
  lines: string[];
}

export async function diffView(path: string, before = '', after: string): Promise<DiffView> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MOST_EDITS });
  const signs = (sign: string, text: string) => (text ? text.split('\n').map(() => sign) : []);
  const hunks = patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...signs('-', before), ...signs('+', after)] }];
  const all = linesOf(hunks, before, after);
  const [added = 0, removed = 0] = ['+', '-'].map((sign) => all.filter((line) => line[0] === sign).length);
  const lines = shortened(all);
  const [old, next] = await Promise.all([redactSecrets(before, path), redactSecrets(after, path)]);
  const redacted = shortened(linesOf(hunks, old.text, next.text));
  return { path, lines, added, removed, ...(redacted.some((line, at) => line !== lines[at]) && { redacted }) };
}

/** Redaction keeps each line's number, so the same hunks serve for the redacted texts. */
function linesOf(hunks: Hunk[], before: string, after: string): string[] {
  const [old, next] = [before.split('\n'), after.split('\n')];
  // Otherwise the last line would seem to be replaced by itself.
  const gainsOrLosesEnd = before !== '' && after !== '' && before.endsWith('\n') !== after.endsWith('\n');
  return hunks.flatMap(({ oldStart, newStart, lines }) => {
    let [left, right] = [oldStart - 1, newStart - 1];
    const shown = lines.flatMap(([sign]) => {
      if (sign === '\\') return gainsOrLosesEnd ? '@without a line end' : [];
      if (sign === '-') return `-${old[left++]}`;
      if (sign === ' ') left++;
      return `${sign}${next[right++]}`;
    });
    return [`@line ${newStart}`, ...shown];
  });
}

function shortened(lines: string[]): string[] {
  const shown = lines
    .slice(0, MOST_LINES)
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}… (line cut)` : line));
  if (lines.length > MOST_LINES) shown.push(`@${lines.length - MOST_LINES} more lines are not shown here`);
  return shown;
}
