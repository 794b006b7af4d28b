import * as vscode from 'vscode';
import { pathAfterMoves } from '../../core/workspace/paths';
import { logFailure } from '../log';
import { moveOf, unsavedText } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { rangeOf } from './places';

const keyOf = (files: vscode.FileRenameEvent['files']) => files.map(({ newUri }) => newUri.toString()).join('\n');

export function registerRename(service: ContextService): vscode.Disposable {
  const { projects } = service;
  /** For each rename under way, the files to save after it. One with unsaved edits of the user's is left to them. */
  const toSave = new Map<string, string[]>();

  async function editsFor({ files }: vscode.FileWillRenameEvent): Promise<vscode.WorkspaceEdit> {
    const moves = files.map(moveOf);
    const edit = new vscode.WorkspaceEdit();
    if (!projects.active) return edit;
    const sources = (await service.survey()).map(({ source }) => source);
    const { editsAfterMoves } = await import('./lazyLoader');
    const edits = (await editsAfterMoves(service.gate(projects.active), sources, moves)).filter(({ at }) =>
      projects.holding(at.file),
    );
    for (const { at, text } of edits) edit.replace(projects.uriOf(at.file), rangeOf(at), text);
    const saved = edits.map(({ at }) => at.file).filter((file) => unsavedText(file) === undefined);
    toSave.set(
      keyOf(files),
      saved.map((file) => pathAfterMoves(moves, file, projects.workspace.ignoresCase)),
    );
    return edit;
  }

  async function save({ files }: vscode.FileRenameEvent): Promise<void> {
    const paths = toSave.get(keyOf(files));
    toSave.delete(keyOf(files));
    for (const path of new Set(paths)) {
      const document = await vscode.workspace.openTextDocument(projects.uriOf(path));
      if (document.isDirty) await document.save();
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(editsFor(event))),
    vscode.workspace.onDidRenameFiles((event) => save(event).catch(logFailure('Saving rule files after a rename'))),
  );
}
