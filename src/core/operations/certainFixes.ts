import { remember } from '../base/memoize';
import { byPlace, type Problem, type TextEdit } from '../base/problems';
import { findAllCandidates } from '../context/inspection';
import { driftedCopiesAmong, type DriftedCopy } from '../context/sync/copies';
import { ProjectDraft } from '../context/sync/projectDraft';
import { withLineEdits } from '../context/sync/includedText';
import { sharedItemsAmong } from '../context/sync/sharedRules';
import { readTeamFile } from '../context/team/teamFile';
import { changesOf, type FileChange } from '../workspace/changes';
import type { Gate } from '../workspace/gate';

/** One text that a fix replaces. */
export interface Correction {
  path: string;
  line: number;
  from: string;
  to: string;
}

export interface CertainFixes {
  changes: FileChange[];
  corrections: Correction[];
  /** The files in which a copy that `sync` wrote follows its corrected original. */
  refreshed: string[];
}

/** The edits of the fixes that are certain. None overlaps another. */
export function certainEdits(problems: Problem[]): TextEdit[] {
  const fixes = problems.flatMap(({ fixes = [] }) => fixes.filter((fix) => fix.kind === 'edit'));
  const byLine = new Map<string, TextEdit[]>();
  for (const { isCertain, edits } of fixes) {
    if (!isCertain || edits.some(deletes)) continue;
    for (const edit of edits) {
      const kept = remember(byLine, `${edit.at.line} ${edit.at.file}`, () => []);
      if (!kept.some((other) => overlap(edit, other))) kept.push(edit);
    }
  }
  return [...byLine.values()].flat();
}

/** What `check --fix` would write. Rejects, naming the file, if one cannot be edited. */
export async function planCertainFixes(gate: Gate, problems: Problem[]): Promise<CertainFixes> {
  const edits = certainEdits(problems);
  const changes = await changesOf(gate, edits);
  const linesByFile = new Map(changes.map(({ file, before = '' }) => [file, before.split('\n')]));
  const corrections = edits.map(({ at: { file, line, columns }, text }) => {
    const from = linesByFile.get(file)?.[line - 1]?.slice(...columns) ?? '';
    return { path: gate.display(file), line, from, to: text };
  });
  return { ...(await withCopies(gate, changes)), corrections: corrections.sort(byPlace) };
}

/** Assistants read the copies, so a correction goes there too. A copy that had drifted before is left to `sync`. */
async function withCopies(gate: Gate, changes: FileChange[]): Promise<Omit<CertainFixes, 'corrections'>> {
  if (changes.length === 0) return { changes, refreshed: [] };
  const team = await readTeamFile(gate);
  const files = (await findAllCandidates(gate)).map(({ file }) => file).filter((file) => !team.excludes(file));
  const driftIn = async (draft: ProjectDraft): Promise<DriftedCopy[]> =>
    driftedCopiesAmong(draft, files, await sharedItemsAmong(draft, files));
  const disk = ProjectDraft.of(gate);
  let draft = disk.with(changes.map(({ file, after }) => ({ file, text: after, why: '' })));
  const drifted = (await driftIn(draft)).filter(({ isEdited, edit }) => !isEdited && edit?.text);
  if (drifted.length === 0) return { changes, refreshed: [] };
  const keyOf = ({ file, line }: DriftedCopy): string => `${line} ${file}`;
  const older = new Set((await driftIn(disk)).map(keyOf));
  const due = drifted.filter((copy) => !older.has(keyOf(copy)));
  const refreshed: string[] = [];
  for (const file of new Set(due.map((copy) => copy.file))) {
    if (await draft.whyUnwritable(file)) continue;
    const own = due.flatMap((copy) => (copy.file === file && copy.edit) || []);
    draft = draft.with([{ file, text: withLineEdits((await draft.textOf(file)) ?? '', own), why: '' }]);
    refreshed.push(gate.display(file));
  }
  return { changes: await draft.changes(), refreshed };
}

const deletes = ({ at: { line, endLine = line }, text }: TextEdit): boolean => !text.trim() || endLine !== line;

const overlap = ({ at: a }: TextEdit, { at: b }: TextEdit): boolean =>
  a.columns[0] < b.columns[1] && b.columns[0] < a.columns[1];
