import * as vscode from 'vscode';
import type { Fix, Problem } from '../../core/base/problems';
import { normalizeLineEnds } from '../../core/workspace/decode';
import { pathOfDocument } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { currentProblems, diagnosticOf } from './diagnostics';
import { ANY_FILE, rangeOf } from './places';

async function actionFor(
  service: ContextService,
  fix: Fix,
  found: Problem,
  document: vscode.TextDocument,
): Promise<Partial<vscode.CodeAction> | undefined> {
  const range = rangeOf(found);
  const edit = new vscode.WorkspaceEdit();
  const running = (title: string, name: string, ...args: unknown[]) => ({
    title,
    command: { title, command: `hermesContext.${name}`, arguments: args },
  });
  switch (fix.kind) {
    case 'replace':
      edit.replace(document.uri, range, fix.text);
      return { title: `Change to ${fix.text}`, edit, isPreferred: true };
    case 'create': {
      const uri = service.projects.uriOf(fix.file);
      edit.createFile(uri, { ignoreIfExists: true });
      const title = `Create ${vscode.workspace.asRelativePath(uri)}`;
      return { title, edit, command: { title, command: 'vscode.open', arguments: [uri] } };
    }
    case 'move': {
      const title = `Move to ${vscode.workspace.asRelativePath(service.projects.uriOf(fix.to))}`;
      return { ...running(title, 'moveRule', { from: fix.from, to: fix.to }), isPreferred: true };
    }
    case 'silence':
      edit.insert(document.uri, new vscode.Position(fix.line - 1, fix.column), fix.text);
      return { title: `Silence ${found.code} with a comment`, edit };
    case 'addLine': {
      const uri = service.projects.uriOf(fix.file);
      const name = vscode.workspace.asRelativePath(uri);
      const exists = !!(await service.projects.workspace.stat(fix.file));
      if (exists) {
        const target = await vscode.workspace.openTextDocument(uri);
        const last = target.lineAt(target.lineCount - 1);
        edit.insert(uri, last.range.end, `${last.isEmptyOrWhitespace ? '' : '\n'}\n${fix.text}\n`);
      } else edit.createFile(uri, { contents: new TextEncoder().encode(`${fix.text}\n`) });
      const title = exists ? `Add ${fix.text} to ${name}` : `Create ${name} with ${fix.text}`;
      return { title, edit, isPreferred: true, command: { title, command: 'vscode.open', arguments: [uri] } };
    }
    case 'ownLine': {
      const { ownLineEdits } = await import('./lazyLoader');
      const place = { line: range.start.line + 1, columns: found.columns ?? [0, 0] };
      for (const { at, text } of await ownLineEdits(normalizeLineEnds(document.getText()), place))
        edit.replace(document.uri, rangeOf(at), text);
      return { title: 'Include it on its own line', edit };
    }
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
