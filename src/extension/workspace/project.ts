import * as vscode from 'vscode';
import { childOf, relativeInside } from '../../core/workspace/paths';
import { findProjectRoot } from '../../core/workspace/projectRoot';
import type { WorkspaceFolder } from '../../core/workspace/workspace';
import { createDiskWorkspace } from '../../node/diskWorkspace';
import { preferGitAt } from '../../node/git';
import { pathOf } from './buffers';

/** One workspace folder and its project root. */
export interface Project extends WorkspaceFolder {
  uri: vscode.Uri;
  root: string;
}

export async function openProject({ name, uri }: vscode.WorkspaceFolder): Promise<Project> {
  const path = pathOf(uri);
  // Only the user's own setting counts, so that a repository cannot name a program.
  const gitPath = vscode.workspace.getConfiguration('git').inspect<string | string[] | null>('path')?.globalValue;
  preferGitAt([gitPath ?? []].flat());
  // These few looks block, since activation would otherwise wait behind every other extension that is loading.
  const disk = createDiskWorkspace({ blocking: true });
  return { name, uri, path, root: vscode.workspace.isTrusted ? await findProjectRoot(disk, path) : path };
}

/** The editor's name for a real path. It differs where the folder was opened through a link. */
export function uriIn(projects: readonly Project[], path: string): vscode.Uri {
  for (const project of projects) {
    const inside = relativeInside(project.path, path);
    if (inside !== undefined) return vscode.Uri.file(childOf(project.uri.fsPath, inside));
  }
  return vscode.Uri.file(path);
}
