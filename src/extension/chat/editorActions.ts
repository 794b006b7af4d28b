import * as vscode from 'vscode';
import { resolve } from 'pathe';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';

/** Replaces the selection, as one undoable edit. With no editor to write in, the code opens as a new file. */
export async function insertCode(text: string): Promise<void> {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const editor = editors.find((editor) => editor && ['file', 'untitled'].includes(editor.document.uri.scheme));
  if (!editor) {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: text }));
    return;
  }
  if (!(await editor.edit((edit) => edit.replace(editor.selection, text))))
    throw new Error('The code could not be inserted. Check that the file is not read-only.');
  await vscode.window.showTextDocument(editor.document, editor.viewColumn);
}

/** A model chose the path, so the gate judges it: a link cannot make the editor open an outside file. */
export async function openFile(projects: Projects, project: Project | undefined, written: string, line?: number) {
  if (!project) throw new Error(`No folder is open, so ${written} cannot be found. Open its folder first.`);
  const gate = projects.gate(project);
  let reason = '';
  for (const base of new Set([project.path, project.root, ...projects.all.map(({ path }) => path)])) {
    const verdict = await gate.judge(resolve(base, written));
    if (verdict.state !== 'allowed') {
      reason ||= verdict.state === 'missing' ? 'is not in this project' : verdict.reason;
      continue;
    }
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    const command = verdict.kind === 'directory' ? 'revealInExplorer' : 'vscode.open';
    await vscode.commands.executeCommand(command, projects.uriOf(verdict.realPath), { selection });
    return;
  }
  throw new Error(`${written} ${reason}.`);
}

export const runCommand = (name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`hermesContext.${name}`, ...args);
