import * as vscode from 'vscode';
import type { ContextService } from './contextService';
import { ANY_FILE, includeLinesOf } from './places';

export function registerLinks(service: ContextService): vscode.Disposable {
  return vscode.languages.registerDocumentLinkProvider(ANY_FILE, {
    async provideDocumentLinks(document) {
      return includeLinesOf(await service.sourceOf(document)).flatMap(
        ({ range, includes: [{ realPath, state }, second] }) =>
          realPath && !second && state !== 'unreadable'
            ? new vscode.DocumentLink(range, service.projects.uriOf(realPath))
            : [],
      );
    },
  });
}
