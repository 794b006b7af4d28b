import * as vscode from 'vscode';
import type { ProposedEdit } from '../../core/tools/tool';
import { normalizeLineEnds } from '../../core/workspace/decode';
import type { Projects } from '../workspace/projects';

/**
 * Applies an edit as one undoable step, and saves it unless the user has unsaved edits of their own there.
 * Returns why it was refused, if it was.
 */
export async function applyEdit(
  projects: Projects,
  { file, before, after }: ProposedEdit,
): Promise<string | undefined> {
  const uri = projects.uriOf(file);
  const changed = 'The file changed since the edit was proposed, so it was not applied.';
  const failed = 'The editor could not write the file. Check that it is not read-only.';
  const edit = new vscode.WorkspaceEdit();
  if (((await projects.workspace.stat(file)) !== undefined) !== (before !== undefined)) return changed;
  if (before === undefined) {
    edit.createFile(uri, { contents: new TextEncoder().encode(after) });
    if (!(await vscode.workspace.applyEdit(edit))) return failed;
    projects.report(file, 'created');
    return undefined;
  }

  const document = await vscode.workspace.openTextDocument(uri);
  // An open document can lag behind the disk.
  const project = projects.holding(file);
  const read = project && (await projects.gate(project).readUnredacted(file));
  if (read?.state !== 'loaded' || read.text !== before || normalizeLineEnds(document.getText()) !== before)
    return changed;
  const hadOwnEdits = document.isDirty;
  edit.replace(uri, ...changedLines(before, after));
  if (!(await vscode.workspace.applyEdit(edit))) return failed;
  return hadOwnEdits || (await document.save()) ? undefined : 'The edit is in the editor, but could not be saved.';
}

/** Only the lines that differ, so that cursors and folds elsewhere stay. */
function changedLines(before: string, after: string): [vscode.Range, string] {
  const [old, next] = [before.split('\n'), after.split('\n')];
  const shortest = Math.min(old.length, next.length) - 1;
  let head = 0;
  while (head < shortest && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const last = old.length - tail - 1;
  return [new vscode.Range(head, 0, last, old[last]?.length ?? 0), next.slice(head, next.length - tail).join('\n')];
}
