import * as vscode from 'vscode';
import { citedFiles } from '../../core/references/citedFiles';
import { nameOfPath } from '../../core/references/locate';
import type { ReferenceHost } from '../../core/references/reference';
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

/** Asks which, where the path fits several files. */
export async function openFile(projects: Projects, host: ReferenceHost | undefined, written: string, line?: number) {
  if (!host) throw new Error(`No folder is open, so ${written} cannot be found. Open its folder first.`);
  const items = (await citedFiles(written, host)).map((file) => ({ file, label: nameOfPath(host, file.realPath) }));
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { title: `Which ${written}?` }) : items[0];
  if (!chosen) return;
  const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  const command = chosen.file.kind === 'directory' ? 'revealInExplorer' : 'vscode.open';
  await vscode.commands.executeCommand(command, projects.uriOf(chosen.file.realPath), { selection });
}

export const runOwnCommand = (name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`hermesContext.${name}`, ...args);
