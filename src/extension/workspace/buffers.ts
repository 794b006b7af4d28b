import { basename } from 'pathe';
import * as vscode from 'vscode';
import { remember } from '../../core/base/memoize';
import { childOf } from '../../core/workspace/paths';
import { realPathOf } from '../../node/diskWorkspace';

const realPaths = new WeakMap<vscode.TextDocument, string>();

export const pathOf = (uri: vscode.Uri): string => realPathOf(uri.fsPath);

export function pathOfDocument(document: vscode.TextDocument): string {
  return remember(realPaths, document, () => pathOf(document.uri));
}

export function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((document) => document.isDirty && document.uri.scheme === 'file');
}

export function unsavedText(realPath: string): string | undefined {
  return unsavedDocuments()
    .find((document) => pathOfDocument(document) === realPath)
    ?.getText();
}

/** The name itself is not resolved: it may be a link, or differ from the old one in letter case only. */
const movedPath = (uri: vscode.Uri) => childOf(pathOf(vscode.Uri.joinPath(uri, '..')), basename(uri.path));

export const moveOf = ({ oldUri, newUri }: { oldUri: vscode.Uri; newUri: vscode.Uri }) => ({
  from: movedPath(oldUri),
  to: movedPath(newUri),
});
