import { normalizeLineEnds } from '../../workspace/decode';
import type { Gate, GatedFile, Refusal } from '../../workspace/gate';
import { redactSecrets, secretProblems } from '../../workspace/secrets';

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** A notebook's cells without their outputs. Secrets are looked for in the cells, where JSON's escapes do not mask them. */
export async function readNotebook(gate: Gate, path: string): Promise<GatedFile | Refusal> {
  const file = await gate.readUnredacted(path);
  if (file.state !== 'loaded') return file;
  const { realPath } = file;
  const unredacted = file.text.trim() ? cellsOf(file.text) : '';
  if (unredacted === undefined) {
    return { state: 'unreadable', reason: 'is not a valid notebook. Repair it, or save it in format 4' };
  }
  const { text, secrets } = await redactSecrets(unredacted, path);
  return { state: 'loaded', realPath, text, unredacted, problems: secretProblems(secrets, gate.placeOf(realPath)) };
}

type Cell = { cell_type?: unknown; source?: unknown } | null;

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
