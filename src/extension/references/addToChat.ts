import * as vscode from 'vscode';
import { fileReference, formatReference } from '../../core/references/format';
import { isNotebook } from '../../core/workspace/notebook';
import { linesOfSpan } from '../../core/references/kinds/selection';
import { nameOfPath } from '../../core/references/locate';
import type { ReferenceHost } from '../../core/references/reference';
import { pathOf } from '../workspace/buffers';
import { selectionIn } from './editorSource';

/**
 * What "Add to Hermes Chat" inserts, given the command's arguments. The explorer passes the clicked entry and all the
 * chosen ones, an editor's menu passes its document, and the palette passes nothing.
 */
export async function referencesToAdd(host: ReferenceHost, clicked?: unknown, chosen?: unknown): Promise<string[]> {
  const isUri = (value: unknown) => value instanceof vscode.Uri;
  const editor = vscode.window.activeTextEditor;
  const inExplorer = Array.isArray(chosen) ? chosen.filter(isUri) : [];
  if (inExplorer.length > 0) return Promise.all(inExplorer.map((uri) => referenceTo(host, uri)));
  if (isUri(clicked) && clicked.toString() !== editor?.document.uri.toString())
    return [await referenceTo(host, clicked)];

  const selection = selectionIn(editor);
  if (!selection) return [];
  const { path, text, spans } = selection;
  if (spans.length === 0) return path === undefined ? [] : [fileReference(host, path)];
  // No range names the lines of a cell, an old version or an untitled document.
  if (path === undefined || text !== undefined || isNotebook(path)) return ['@selection'];
  return [...new Set(spans.map((span) => fileReference(host, path, linesOfSpan(span))))];
}

async function referenceTo(host: ReferenceHost, uri: vscode.Uri): Promise<string> {
  const path = pathOf(uri);
  const isFolder = (await host.gate.workspace.stat(path))?.kind === 'directory';
  return formatReference({ kind: isFolder ? 'folder' : 'file', value: nameOfPath(host, path) });
}
