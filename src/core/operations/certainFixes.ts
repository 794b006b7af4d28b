import { remember } from '../base/memoize';
import { byPlace, type Problem, type TextEdit } from '../base/problems';
import { changesOf, type FileChange } from '../workspace/changes';
import type { Gate } from '../workspace/gate';

/** One text that a fix replaces. */
export interface Correction {
  path: string;
  line: number;
  from: string;
  to: string;
}

/** What `check --fix` would write. Rejects, naming the file, if one cannot be edited. */
export async function planCertainFixes(
  gate: Gate,
  problems: Problem[],
): Promise<{ changes: FileChange[]; corrections: Correction[] }> {
  const fixes = problems.flatMap(({ fixes = [] }) => fixes.filter((fix) => fix.kind === 'edit'));
  const byLine = new Map<string, TextEdit[]>();
  for (const { isCertain, edits } of fixes) {
    if (!isCertain || edits.some(deletes)) continue;
    for (const edit of edits) {
      const kept = remember(byLine, `${edit.at.line} ${edit.at.file}`, () => []);
      if (!kept.some((other) => overlap(edit, other))) kept.push(edit);
    }
  }
  const edits = [...byLine.values()].flat();
  const changes = await changesOf(gate, edits);
  const linesByFile = new Map(changes.map(({ file, before = '' }) => [file, before.split('\n')]));
  const corrections = edits.map(({ at: { file, line, columns }, text }) => {
    const from = linesByFile.get(file)?.[line - 1]?.slice(...columns) ?? '';
    return { path: gate.display(file), line, from, to: text };
  });
  return { changes, corrections: corrections.sort(byPlace) };
}

const deletes = ({ at: { line, endLine = line }, text }: TextEdit): boolean => !text.trim() || endLine !== line;

const overlap = ({ at: a }: TextEdit, { at: b }: TextEdit): boolean =>
  a.columns[0] < b.columns[1] && b.columns[0] < a.columns[1];
