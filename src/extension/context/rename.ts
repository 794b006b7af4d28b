import * as vscode from 'vscode';
import { listOf } from '../../core/base/text';
import type { TextEdit } from '../../core/base/problems';
import { pathAfterMoves, type Move } from '../../core/workspace/paths';
import { asPlainNotification, command, logFailure } from '../log';
import { moveOf } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { rangeOf } from './places';
import { RenameHistory, type TextBefore } from './renameHistory';

const keyOf = (moves: Move[]): string => JSON.stringify(moves);

/** Keeps includes true through a rename in the editor, and through the quick fix that moves a rule. */
export function registerRename(service: ContextService): vscode.Disposable {
  const { projects } = service;
  const history = new RenameHistory(projects);
  /** For each rename under way, the files that it rewrites. The quick fix looks after its own. */
  const underWay = new Map<string, TextBefore[] | 'quickFix'>();
  const allSources = async () => (await service.survey()).map(({ source }) => source);
  const filesOf = (edits: TextEdit[]): string[] => [...new Set(edits.map(({ at }) => at.file))];

  async function beforeRename(moves: Move[]): Promise<vscode.WorkspaceEdit> {
    const edit = new vscode.WorkspaceEdit();
    if (!projects.active || underWay.get(keyOf(moves)) === 'quickFix') return edit;
    const { editsAfterMoves } = await import('./lazyLoader');
    const all = await editsAfterMoves(service.gate(projects.active), await allSources(), moves);
    const edits = all.filter(({ at }) => projects.holding(at.file));
    underWay.set(keyOf(moves), await history.textsOf(filesOf(edits)));
    for (const { at, text } of edits) edit.replace(projects.uriOf(at.file), rangeOf(at), text);
    return edit;
  }

  async function afterRename(moves: Move[]): Promise<void> {
    const texts = underWay.get(keyOf(moves));
    underWay.delete(keyOf(moves));
    // The editor gives no notice before an undo or a redo.
    if (!texts) await history.replay(moves);
    else if (texts !== 'quickFix') await history.saveAndRecord(moves, texts);
  }

  async function moveRule(move: Move): Promise<void> {
    const project = projects.holding(move.from);
    if (!project) return;
    const gate = projects.gate(project);
    const { editsForMovedRule } = await import('./lazyLoader');
    const edits = await editsForMovedRule(gate, await allSources(), move);
    const texts = await history.textsOf(filesOf(edits));
    const moved = (file: string): string => pathAfterMoves([move], file);
    // The move comes first, so that no text changes if it fails.
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(projects.uriOf(move.from), projects.uriOf(move.to));
    for (const { at, text } of edits) edit.replace(projects.uriOf(moved(at.file)), rangeOf(at), text);
    underWay.set(keyOf([move]), 'quickFix');
    const isApplied = await vscode.workspace.applyEdit(edit);
    underWay.delete(keyOf([move]));
    if (!isApplied)
      throw new Error(
        `The move to ${gate.display(move.to)} failed. Check that the name is free and the files are writable.`,
      );
    await history.saveAndRecord([move], texts);
    const names = listOf(filesOf(edits).map((file) => gate.display(moved(file))));
    if (names)
      void vscode.window.showInformationMessage(asPlainNotification(`Hermes: the move updated paths in ${names}.`));
  }

  return vscode.Disposable.from(
    command('moveRule', moveRule),
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(beforeRename(event.files.map(moveOf)))),
    vscode.workspace.onDidRenameFiles(({ files }) =>
      afterRename(files.map(moveOf)).catch(logFailure('Saving rule files after a rename')),
    ),
  );
}
