import * as vscode from 'vscode';
import { realPathOf } from '../../node/diskWorkspace';

const realPaths = new WeakMap<vscode.TextDocument, string>();

export const pathOf = (uri: vscode.Uri): string => realPathOf(uri.fsPath);

export function pathOfDocument(document: vscode.TextDocument): string {
  let path = realPaths.get(document);
  if (path === undefined) realPaths.set(document, (path = pathOf(document.uri)));
  return path;
}

export function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((document) => document.isDirty && document.uri.scheme === 'file');
}

export function unsavedText(realPath: string): string | undefined {
  return unsavedDocuments()
    .find((document) => pathOfDocument(document) === realPath)
    ?.getText();
}
