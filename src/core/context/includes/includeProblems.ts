import { isAbsolute, relative } from 'pathe';
import { replacementFix, type Fix, type Problem, type TextEdit } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import { nearestPath } from '../../workspace/nearestName';
import { resolveWrittenPath, startsWithVariable } from '../../workspace/writtenPath';
import { unreadProblems, type Unread } from '../document';
import { formatInclude, literalPath } from './formatInclude';
import type { Site } from './includeSites';
import { markerEdits } from './inPlace';
import type { Target } from './targets';

/** Why an include did not load. A missing file comes with the nearest name and the offer to create it. */
export async function includeProblems(gate: Gate, site: Site, target: Target, unread: Unread): Promise<Problem[]> {
  const { written, file } = target;
  const { closingLine } = site;
  const problems = unreadProblems(unread, written, site.at);
  if (unread.state !== 'missing' || /[*?{]/.test(written) || !isAbsolute(file) || startsWithVariable(written))
    return problems;

  // Of the two folders that an `.mdc` file tries, its own holds rules, and the other holds the project's files.
  const bases = /^\.\.?[/\\]|\.mdc$/i.test(written) ? site.bases : site.bases.toReversed();
  const pathFrom = (base: string) => resolveWrittenPath(gate.workspace, base, written) ?? file;
  let text: string | undefined;
  for (const base of bases) {
    const nearest = await nearestPath(gate, pathFrom(base), { kind: 'file', except: site.at.file });
    if (!nearest) continue;
    text = closingLine ? literalPath(relative(base, nearest)) : formatInclude(base, nearest, site.style);
    if (text) break;
  }
  if (closingLine) return problems.map((missing) => ofCopy(missing, site, closingLine, text));
  const wanted = pathFrom(bases[0] ?? '');
  const edits: TextEdit[] = [{ at: { file: wanted, line: 1, columns: [0, 0] }, text: '' }];
  const create: Fix = { kind: 'edit', title: `Create ${gate.display(wanted)}`, edits };
  return problems.map((missing) => ({
    ...missing,
    message: text ? `${missing.message} Did you mean ${text}?` : missing.message,
    fixes: text ? [replacementFix(site.at, text), create] : [create],
  }));
}

/** An empty file in the original's place would make `sync` empty the copy, so none is offered. */
function ofCopy(missing: Problem, { at, written }: Site, closingLine: number, nearest?: string): Problem {
  const message = `${written} does not exist, but assistants still get its copy here. Restore the file, correct the path in both markers, or delete lines ${at.line}-${closingLine}.`;
  if (!nearest) return { ...missing, message };
  const fix: Fix = { kind: 'edit', title: `Change to ${nearest}`, edits: markerEdits(at, closingLine, nearest) };
  return { ...missing, message: `${message} Did you mean ${nearest}?`, fixes: [fix] };
}
