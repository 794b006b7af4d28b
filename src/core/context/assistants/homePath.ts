import { resolveFrom, toCorePath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { FormatOwner } from './assistant';

type HomeFolders = Pick<Workspace, 'home' | 'hermesHome' | 'variable'>;

/**
 * Where a path in a tool's home folder lies, as a folder and the rest, which may be a glob. The path may start with
 * a `$VARIABLE`, and lies nowhere while that is not set. A relative value counts from `cwd`.
 */
export function homePath(
  workspace: HomeFolders,
  { homeVariables = {} }: FormatOwner,
  path: string,
  cwd: string,
): [folder: string, rest: string] | undefined {
  const moved = Object.entries(homeVariables).flatMap(([usual, place]) => {
    if (usual === '.') return /^[~/$]/.test(path) ? [] : `${place}/${path}`;
    return `${path}/`.startsWith(`${usual}/`) ? place + path.slice(usual.length) : [];
  });
  for (const written of [...moved, path]) {
    const [, name, rest = ''] = /^\$(\w+)\/?(.*)/.exec(written) ?? [];
    if (!name) return [workspace.home, written];
    const folder = name === 'HERMES_HOME' ? workspace.hermesHome : workspace.variable(name);
    if (folder) return [resolveFrom(cwd, toCorePath(folder)), rest];
  }
  return undefined;
}

export function homeFile(workspace: HomeFolders, owner: FormatOwner, path: string, cwd: string): string | undefined {
  const place = homePath(workspace, owner, path, cwd);
  return place && resolveFrom(...place);
}
