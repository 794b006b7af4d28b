import { structuredPatch } from 'diff';
import type { FileChange } from '../../core/workspace/changes';
import { redactSecrets } from '../../core/workspace/secrets';

const LONG_LINE = 200;

/** A long line is broken after its commas, or a change to a file of one line would show all of it twice. */
const shownText = (text = ''): string =>
  text
    .split('\n')
    .map((line) => (line.length > LONG_LINE ? line.replace(/,(?= *")/g, ',\n') : line))
    .join('\n');

/** In a unified diff, an empty range is named by the line before it. */
const rangeOf = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;

/** Each file's name and its changed lines, with `context` lines around them. Likely secrets are hidden. */
export async function diffOfChanges(changes: FileChange[], context = 2): Promise<string> {
  const diffs = changes.map(async ({ file, before, after }) => {
    const { hunks } = structuredPatch('', '', shownText(before), shownText(after), '', '', { context });
    const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${rangeOf(oldStart, oldLines)} +${rangeOf(newStart, newLines)} @@`,
      ...lines,
    ]);
    const note = before === undefined ? ' (new)' : after === undefined ? ' (removed)' : '';
    return `${file}${note}\n${(await redactSecrets(lines.join('\n'), file)).text}\n`;
  });
  return (await Promise.all(diffs)).join('\n');
}
