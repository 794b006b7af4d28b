import * as vscode from 'vscode';
import type { Fix, Problem, TextEdit } from '../../core/base/problems';
import { normalizeLineEnds } from '../../core/workspace/decode';
import { pathOfDocument } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { currentProblems, diagnosticOf } from './diagnostics';
import { ANY_FILE, rangeOf } from './places';

export async function workspaceEditOf({ projects }: ContextService, edits: TextEdit[]): Promise<vscode.WorkspaceEdit> {
  const edit = new vscode.WorkspaceEdit();
  for (const { at, text } of edits) {
    const uri = projects.uriOf(at.file);
    if (await projects.workspace.stat(at.file)) edit.replace(uri, rangeOf(at), text);
    else edit.createFile(uri, { ignoreIfExists: true, contents: new TextEncoder().encode(text) });
  }
  return edit;
}

async function actionFor(
  service: ContextService,
  fix: Fix,
  found: Problem,
  document: vscode.TextDocument,
): Promise<Partial<vscode.CodeAction> | undefined> {
  const running = (title: string, name: string, ...args: unknown[]) => ({
    title,
    command: { title, command: `hermesContext.${name}`, arguments: args },
  });
  switch (fix.kind) {
    case 'edit': {
      const edit = await workspaceEditOf(service, fix.edits);
      const other = fix.edits.find(({ at }) => at.file !== found.file)?.at.file;
      const command = other && { title: fix.title, command: 'vscode.open', arguments: [service.projects.uriOf(other)] };
      return { title: fix.title, edit, isPreferred: fix.isPreferred, ...(command && { command }) };
    }
    case 'move': {
      const title = `Move to ${vscode.workspace.asRelativePath(service.projects.uriOf(fix.to))}`;
      return { ...running(title, 'moveRule', { from: fix.from, to: fix.to }), isPreferred: true };
    }
    case 'ownLine': {
      const { ownLineEdits } = await import('./lazyLoader');
      const { file = '', line = 1, columns = [0, 0] } = found;
      const edits = await ownLineEdits(normalizeLineEnds(document.getText()), { file, line, columns });
      return { title: 'Include it on its own line', edit: await workspaceEditOf(service, edits) };
    }
    case 'sync':
      return { ...running('Mend it with Sync Rules…', 'syncRules', fix.files), isPreferred: true };
    case 'approve':
      return running('Approve this outside path…', 'approve', fix.realPath, found.path);
    case 'loadAnyway':
      return running('Load anyway…', 'loadAnyway', fix.file);
    default:
      return undefined;
  }
}

/** The remedies of one problem in `document`. */
export async function actionsFor(
  service: ContextService,
  found: Problem,
  document: vscode.TextDocument,
): Promise<vscode.CodeAction[]> {
  const actions = await Promise.all((found.fixes ?? []).map((fix) => actionFor(service, fix, found, document)));
  const diagnostics = [diagnosticOf(found)];
  return actions.flatMap((action) =>
    action ? Object.assign(new vscode.CodeAction('', vscode.CodeActionKind.QuickFix), action, { diagnostics }) : [],
  );
}

export function registerQuickFixes(service: ContextService): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, range, { diagnostics }) {
      if (!diagnostics.some(({ source }) => source === 'Hermes')) return [];
      const file = pathOfDocument(document);
      const here = (await currentProblems(service)).filter(
        (found) => found.file === file && rangeOf(found).intersection(range),
      );
      return (await Promise.all(here.map((found) => actionsFor(service, found, document)))).flat();
    },
  };
  return vscode.languages.registerCodeActionsProvider(ANY_FILE, provider, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  });
}
