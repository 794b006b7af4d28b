import { childOf, isInside, parentOf } from './paths';
import type { Workspace } from './workspace';

/** The git root at or above `folder` (a real path), else `folder`. A dotfiles repository at home is no project. */
export async function findProjectRoot(workspace: Workspace, folder: string): Promise<string> {
  for (let at: string | undefined = folder; at; at = parentOf(at)) {
    if (isInside(at, workspace.home, workspace.ignoresCase)) break;
    if (await workspace.stat(childOf(at, '.git'))) return at;
  }
  return folder;
}
