import { isNotebook } from '../../workspace/notebook';
import { plainTextOf } from '../../workspace/plainText';
import { sidesOf, type Change, type Side } from './changes';
import { readSides, type Content } from './contents';

const MAX_EDITED_LINES = 2000;

export const isNotebookChange = (change: Change): boolean => sidesOf(change).some(({ path }) => isNotebook(path));

/** The cells before and after. Undefined unless each version that exists is a valid notebook. */
export function cellsIn(change: Change, contents: Map<Side, Content>): [string, string] | undefined {
  const paths = sidesOf(change).map(({ path }) => path);
  const [before, after] = [change.before, change.after].map((side) => {
    const stored = side ? contents.get(side)?.text : '';
    return stored && plainTextOf(stored, ...paths);
  });
  return before === undefined || after === undefined ? undefined : [before, after];
}

/** Undefined unless both versions are notebooks. */
export async function haveSameCells(change: Change): Promise<boolean | undefined> {
  const cells = isNotebookChange(change) ? cellsIn(change, await readSides(sidesOf(change))) : undefined;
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
