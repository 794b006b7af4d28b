import { dirname, relative } from 'pathe';
import type { TextEdit } from '../../base/problems';
import { positionsIn } from '../../base/text';
import { formatReference } from '../../references/format';
import { isPath } from '../../references/reference';
import type { Gate } from '../../workspace/gate';
import { isGlob } from '../../workspace/globs';
import { foldName, pathAfterMoves, type Move } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { resolveWrittenPath, startsWithVariable } from '../../workspace/writtenPath';
import type { ImportStyle } from '../assistants/assistant';
import { partsOf } from '../contextEntries';
import { asScalar } from '../formats/addContextEntries';
import { formatOf } from '../formats/formats';
import { splitFrontmatter } from '../formats/frontmatter';
import type { HeaderValue } from '../formats/header';
import { flattenSources, type Include, type Source } from '../projectContext';
import { importStyles, includeOf, literalPath } from './formatInclude';
import { includeBases } from './includeSites';
import { markerEdits } from './inPlace';
import { resolveTargets } from './targets';

/** The new text for each include and each path in a header of these rule files that the moves would break. */
export async function editsAfterMoves(gate: Gate, sources: Source[], moves: Move[]): Promise<TextEdit[]> {
  const mover = new Mover(gate.workspace, moves);
  const styles = importStyles(sources);
  const edits = sources
    .flatMap((source) => flattenSources(source.includes))
    .filter(({ state }) => state !== 'missing')
    .flatMap((each) => includeEdit(mover, each, styles.get(each.at.file)));
  for (const { file, realPath } of sources)
    if (realPath && formatOf(file)?.format.configures)
      for (const key of ['context', 'readOnly']) edits.push(...(await entryEdits(gate, mover, realPath, key)));
  return distinctEdits(edits);
}

export function distinctEdits(edits: TextEdit[]): TextEdit[] {
  return [...new Map(edits.map((edit) => [[edit.at.file, edit.at.line, edit.at.columns[0]].join(':'), edit])).values()];
}

export class Mover {
  constructor(
    private readonly workspace: Workspace,
    private readonly moves: Move[],
  ) {}

  moved(path: string): string {
    return pathAfterMoves(this.moves, path, this.workspace.ignoresCase);
  }

  /** What to write in place of a path or glob that leads from `base` to `file`. Undefined while it still holds. */
  rewritten(written: string, file: string, base: string, newBase: string): string | undefined {
    const before = this.spelled(written, file, base);
    if (!before || startsWithVariable(written)) return undefined;
    const after = this.moved(before);
    const [oldReading, newReading] = [base, newBase].map((from) => resolveWrittenPath(this.workspace, from, written));
    const path = relative(newBase, after);
    const holds =
      newReading === after || path === relative(base, before) || (newReading === oldReading && after === before);
    return holds ? undefined : literalPath(path || '.');
  }

  /** The written path, absolute and spelled as on the disk. Undefined unless it leads from `base` to `file`. */
  spelled(written: string, file: string, base: string): string | undefined {
    const names = resolveWrittenPath(this.workspace, base, written)?.split('/') ?? [];
    const real = file.split('/');
    const parting = names.findIndex((name, index) => foldName(name) !== foldName(real[index] ?? ''));
    if (parting < 0) return names.length === real.length ? file : undefined;
    return isGlob(names[parting] ?? '') ? [...real.slice(0, parting), ...names.slice(parting)].join('/') : undefined;
  }
}

export function includeEdit(
  mover: Mover,
  { written, file, at, closingLine }: Pick<Include, 'written' | 'file' | 'at' | 'closingLine'>,
  style?: ImportStyle,
): TextEdit[] {
  const bases = includeBases(at.file, at.file);
  const index = bases.findIndex((base) => mover.spelled(written, file, base));
  const base = bases[index];
  if (!base) return [];
  const newFile = mover.moved(at.file);
  const path = mover.rewritten(written, file, base, includeBases(newFile, newFile)[index] ?? dirname(newFile));
  if (path && closingLine) return markerEdits(at, closingLine, path);
  return path ? [{ at, text: includeOf(path, formatOf(newFile)?.format.imports ?? style) }] : [];
}

async function entryEdits(gate: Gate, mover: Mover, file: string, key: string): Promise<TextEdit[]> {
  const read = await gate.readUnredacted(file);
  if (read.state !== 'loaded') return [];
  const { header, bodyLine } = await splitFrontmatter(read.text);
  const lines = read.text
    .split('\n', bodyLine - 1)
    .map((line, index) => (index + 1 < (header.entry(key)?.line ?? 0) ? '' : line));
  const text = lines.join('\n');
  const positionOf = positionsIn(text);

  const edits: TextEdit[] = [];
  let next = text.indexOf(':');
  for (const item of header.values(key) ?? []) {
    const start = offsetOfItem(text, item.text, next);
    if (start === undefined) continue;
    next = start + item.text.length;
    const value = await movedItem(gate, mover, file, item);
    if (value === item.text) continue;
    const quote = /["']/.test(text.charAt(next)) && text[next] === text[start - 1] ? text.charAt(next) : '';
    const fits = quote ? !value.includes(quote) : !/[,#[\]{}]|^[*!&]|: /.test(value);
    const margin = fits ? 0 : quote.length;
    const { line, column } = positionOf(start);
    const columns: [number, number] = [column - margin, column + item.text.length + margin];
    edits.push({ at: { file, line, columns }, text: fits ? value : asScalar(value) });
  }
  return edits;
}

/** Where an item of a list stands next, outside comments. The header's reader keeps no columns. */
function offsetOfItem(text: string, item: string, from: number): number | undefined {
  for (let at = text.indexOf(item, from); at >= 0; at = text.indexOf(item, at + 1))
    if (!/(^|\s)#/.test(text.slice(Math.max(from, text.lastIndexOf('\n', at)), at))) return at;
  return undefined;
}

async function movedItem(gate: Gate, mover: Mover, holder: string, item: HeaderValue): Promise<string> {
  let value = item.text;
  for (const { text, reference } of (await partsOf(item)).reverse()) {
    if (reference && !isPath(reference)) continue;
    const written = reference?.value ?? text;
    const [target] = (await resolveTargets(gate, [dirname(holder)], written, holder)).targets;
    if (!target || target.refusal?.state === 'missing') continue;
    const path = mover.rewritten(written, target.file, dirname(holder), dirname(mover.moved(holder)));
    if (!path) continue;
    const start = reference?.offset ?? 0;
    const replacement = reference ? formatReference({ ...reference, value: path }) : path;
    value = value.slice(0, start) + replacement + value.slice(start + text.length);
  }
  return value;
}
