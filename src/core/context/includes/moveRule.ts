import { dirname, join, relative } from 'pathe';
import type { TextEdit } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import { listFiles } from '../../workspace/listing';
import { childOf, isInside, type Move } from '../../workspace/paths';
import { formatOf } from '../formats/formats';
import { parseMarkdown } from '../formats/markdown';
import { allFileLinks, asLinkTarget, type Link } from '../formats/namedPaths';
import { flattenSources, type Source } from '../projectContext';
import { includeBases } from './includeSites';
import { findAtPaths } from './includeSyntax';
import { distinctEdits, editsAfterMoves, includeEdit, Mover } from './renames';
import { resolveTargets } from './targets';

const MARKDOWN = /\.(mdc?|mdx|markdown)$/i;

/**
 * The edits that keep every link and include true when a rule, or a skill's folder, moves: those in it, and those in
 * the project's rules and Markdown files that lead to it. Each names its file by the path before the move.
 */
export async function editsForMovedRule(gate: Gate, sources: Source[], move: Move): Promise<TextEdit[]> {
  const mover = new Mover(gate.workspace, [move]);
  const listed = (await listFiles(gate, gate.root)).map((path) => childOf(gate.root, path));
  const included = flattenSources(sources).flatMap(({ realPath }) => realPath ?? []);
  const markdown = [...included, ...listed].filter((path) => MARKDOWN.test(path));
  const edits = await editsAfterMoves(gate, sources, [move]);
  for (const file of new Set([move.from, ...sources.map(({ file }) => file), ...markdown])) {
    const read = await gate.readUnredacted(file);
    // A file behind a symbolic link is edited under its own name, or not at all.
    if (read.state !== 'loaded' || (await gate.workspace.stat(file))?.realPath !== file) continue;
    edits.push(...(await linkEdits(gate, mover, file, read.text)));
    // No tool loads a misplaced file, so its includes are not among the sources.
    if (isInside(move.from, file)) edits.push(...(await ownIncludeEdits(gate, mover, file, read.text)));
  }
  return distinctEdits(edits).filter(({ at }) => isInside(gate.root, at.file));
}

async function linkEdits(gate: Gate, mover: Mover, file: string, text: string): Promise<TextEdit[]> {
  const { lines, isCode } = await parseMarkdown(text);
  const newFile = mover.moved(file);
  const edits: TextEdit[] = [];
  for (const link of allFileLinks(lines, isCode)) {
    const targets = linkBases(gate, file, link).map((base) => join(base, link.path));
    if (newFile === file && targets.every((target) => mover.moved(target) === target)) continue;
    const index = (await Promise.all(targets.map((target) => gate.workspace.stat(target)))).findIndex(Boolean);
    const [target, newBase] = [targets[index], linkBases(gate, newFile, link)[index]];
    // One that leads nowhere may have been written for the right place.
    if (!target || !newBase || join(newBase, link.path) === mover.moved(target)) continue;
    const written = asLinkTarget(relative(newBase, mover.moved(target)) || '.');
    const [start, end] = link.pathColumns;
    const hasNeedlessDot = written.startsWith('.') && lines[link.line - 1]?.slice(0, start).endsWith('./');
    const columns: [number, number] = [hasNeedlessDot ? start - './'.length : start, end];
    edits.push({ at: { file, line: link.line, columns }, text: written });
  }
  return edits;
}

/** Where a link may start, the likeliest first: the file's folder, the one that it governs, the root. */
function linkBases({ root }: Gate, file: string, { isFromRoot }: Link): string[] {
  const bases = [dirname(file), formatOf(file)?.directory ?? root, root];
  return isFromRoot ? bases.reverse() : bases;
}

async function ownIncludeEdits(gate: Gate, mover: Mover, file: string, text: string): Promise<TextEdit[]> {
  const edits: TextEdit[] = [];
  for (const { index, whole, inline } of await findAtPaths(text))
    for (const mention of whole ? [whole, ...inline] : inline) {
      const { written, columns, looksLikePath } = mention;
      const [target] = (await resolveTargets(gate, includeBases(file, file), written, file)).targets;
      if (!target || target.refusal?.state === 'missing') continue;
      // `@docs` may be a handle that happens to be a folder's name too.
      if (!looksLikePath && (target.refusal || target.isDirectory)) continue;
      const at = { path: gate.display(file), file, line: index + 1, columns };
      edits.push(...includeEdit(mover, { written, file: target.file, at }));
      if (mention === whole) break;
    }
  return edits;
}
