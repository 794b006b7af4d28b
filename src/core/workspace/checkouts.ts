import { childOf, isInside, resolveFrom } from './paths';
import type { Workspace } from './workspace';

const MAX_POINTER_BYTES = 4096;

/** Whether `folder` is the top of a repository, by git's own test. An empty or damaged `.git` is none. */
export async function isCheckout(workspace: Workspace, folder: string): Promise<boolean> {
  const { own, shared } = await gitFoldersOf(workspace, folder);
  if (!/^(ref:\s*refs\/|[\da-f]{40})/.test((await lineIn(workspace, own, 'HEAD')) ?? '')) return false;
  const parts = await Promise.all(['objects', 'refs'].map((name) => workspace.stat(childOf(shared, name))));
  return parts.every((part) => part?.kind === 'directory');
}

/** Where a checkout at `folder` would keep what is its own, and what all worktrees of its repository share. */
export async function gitFoldersOf(workspace: Workspace, folder: string): Promise<{ own: string; shared: string }> {
  const own = (await linkedGitFolder(workspace, folder)) ?? childOf(folder, '.git');
  return { own, shared: placeNamed(own, await lineIn(workspace, own, 'commondir')) ?? own };
}

/** Where the `.git` file of a worktree or submodule points. That place need not exist. */
export async function linkedGitFolder(workspace: Workspace, folder: string): Promise<string | undefined> {
  return placeNamed(folder, /^gitdir: (.+)/.exec((await lineIn(workspace, folder, '.git')) ?? '')?.[1]);
}

/** For a folder made by `git worktree add`, the git folder of the repository that it belongs to. */
export async function repositoryOfWorktree(workspace: Workspace, folder: string): Promise<string | undefined> {
  return /^(.+)(?<!\/modules)\/worktrees\/[^/]+$/.exec((await linkedGitFolder(workspace, folder)) ?? '')?.[1];
}

/** Whether `folder` is a worktree of a repository that is checked out elsewhere in the project too. */
export async function isSecondCheckout(workspace: Workspace, root: string, folder: string): Promise<boolean> {
  const repository = await repositoryOfWorktree(workspace, folder);
  if (!repository) return false;
  if (repository.endsWith('/.git') && isInside(root, repository, workspace.ignoresCase)) return true;
  return repository === (await repositoryOfWorktree(workspace, root));
}

// Even a look at a network path contacts its host.
const placeNamed = (from: string, written: string | undefined) =>
  written && !/^[\\/]{2}/.test(written) ? resolveFrom(from, written) : undefined;

/** What one of git's small files holds. */
export async function lineIn(workspace: Workspace, folder: string, name: string): Promise<string | undefined> {
  const path = childOf(folder, name);
  const info = await workspace.stat(path);
  if (info?.kind !== 'file' || info.size > MAX_POINTER_BYTES) return undefined;
  const bytes = await workspace.readBytes(path).catch(() => undefined);
  return bytes && new TextDecoder().decode(bytes).trim();
}

/** The keys of git's settings that mark a partial clone. */
export const PARTIAL_CLONE_KEY = /^(remote\..*\.promisor|extensions\.partialclone)$/s;
