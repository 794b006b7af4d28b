import { normalizeLineEnds } from './decode';

/** Also the copy that an editor or a merge leaves beside it. */
export const isNotebook = (path: string): boolean => /\.ipynb(~|\.(bak|backup|old|orig|save))?$/i.test(path);

type Cell = { cell_type?: unknown; source?: unknown } | null;

/** A notebook's cells without their outputs. Undefined unless it is a valid notebook. */
export function cellsOf(json: string): string | undefined {
  let cells: unknown;
  try {
    cells = (JSON.parse(json) as { cells?: unknown } | null)?.cells;
  } catch {
    return undefined;
  }
  if (!Array.isArray(cells)) return undefined;
  const rendered = (cells as Cell[]).map((cell, index) => {
    const type = cell?.cell_type === 'markdown' || cell?.cell_type === 'raw' ? ` [${cell.cell_type}]` : '';
    const source = [cell?.source].flat().filter((part) => typeof part === 'string');
    return `# %% cell ${index + 1}${type}\n${source.join('').trimEnd()}\n`;
  });
  return normalizeLineEnds(rendered.join('\n'));
}

/** The lines of a notebook's JSON that hold its outputs. */
export function outputLinesOf(json: string): string[] {
  const lines = json.split('\n');
  let end: string | undefined;
  return lines.filter((line) => {
    if (end !== undefined) {
      if (line.startsWith(end)) end = undefined;
      return end !== undefined;
    }
    const [, indent] = /^(\s*)"outputs": \[$/.exec(line) ?? [];
    if (indent !== undefined) end = `${indent}]`;
    // A notebook may be all on one line.
    return /"outputs": ?\[\{/.test(line);
  });
}

/** What an edit applies to: a notebook's cells, and any other file as it is stored. It has the lines that a model saw. */
export function editedTextOf({ realPath, stored }: { realPath: string; stored: string }): string {
  return (isNotebook(realPath) ? cellsOf(stored) : undefined) ?? stored;
}
