import { createHash } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';

/**
 * This workspace's folder in the extension's storage. It is not `storageUri`, which is missing with no folder open,
 * and is another, empty folder while an older window or a closed browser tab still holds the first.
 */
export function storageFolderOf({ globalStorageUri }: vscode.ExtensionContext): string {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const identity = (workspaceFile ?? workspaceFolders?.[0]?.uri)?.toString() ?? 'no folder';
  return path.join(globalStorageUri.fsPath, 'chats', createHash('sha256').update(identity).digest('hex').slice(0, 16));
}
