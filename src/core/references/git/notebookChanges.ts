import { cellsOf, isNotebook } from '../kinds/notebook';
import { sidesOf, type Change, type Side } from './changes';
import { readSides, type Content } from './contents';

const MAX_EDITED_LINES = 2000;

/** A filtered notebook is compared by its cells, since such filters strip outputs. Undefined for any other file. */
export function cellsIn(change: Change, contents: Map<Side, Content>): [string, string] | undefined {
  if (!isNotebook(change.path)) return undefined;
  const [before, after] = [change.before, change.after].map((side) =>
    side ? cellsOf(contents.get(side)?.text ?? '') : '',
  );
  return before === undefined || after === undefined ? undefined : [before, after];
}

/** Undefined unless both versions are notebooks. */
export async function haveSameCells(change: Change): Promise<boolean | undefined> {
  const cells = isNotebook(change.path) ? cellsIn(change, await readSides(sidesOf(change))) : undefined;
  return cells && cells[0] === cells[1];
}

/** Hunks as git prints them. Undefined when so much differs that the comparison would be slow. */
export async function hunksBetween(before: string, after: string): Promise<string | undefined> {
  const { structuredPatch } = await import('diff');
  return structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITED_LINES })
    ?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}
