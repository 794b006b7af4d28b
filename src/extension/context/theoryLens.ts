import * as vscode from 'vscode';
import { plural } from '../../core/base/text';
import { pathOfDocument } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { ANY_FILE } from './places';

export function registerTheoryLens(service: ContextService): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(ANY_FILE, {
    onDidChangeCodeLenses: service.onDidChange,
    async provideCodeLenses(document) {
      const file = pathOfDocument(document);
      const { commitsSince, formatOf, THEORY } = await import('./lazyLoader');
      const found = formatOf(file);
      const project =
        found?.format === THEORY ? service.projects.all.find(({ root }) => root === found.directory) : undefined;
      if (!project) return [];
      const commits = await commitsSince(service.projects.gate(project), file, document.getText());
      const title =
        commits === undefined ? 'Update theory' : `${plural(commits, 'commit')} to its files since · Update theory`;
      return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: 'hermesContext.updateTheory' })];
    },
  });
}
