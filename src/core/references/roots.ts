import { isInside } from '../workspace/paths';
import { nameOfPath } from './locate';
import type { ReferenceHost } from './reference';

type Folders = Pick<ReferenceHost, 'gate' | 'folders'>;

/** The project roots of a workspace, the primary one first. Folders of one repository share a root. */
export const rootsOf = ({ gate }: Folders): string[] => [gate.root, ...(gate.policy.otherRoots ?? [])];

/** `path` as attachments and their problems write it. Among several roots, it starts with its folder's name. */
export function shownPath(host: Folders, path: string): string {
  const { gate, folders } = host;
  const isNamed =
    rootsOf(host).length > 1 && folders.some((folder) => isInside(folder.path, path, gate.workspace.ignoresCase));
  return isNamed ? nameOfPath(host, path) : gate.display(path);
}

/** What goes before a path relative to `folder`, so that a reference or a tool finds the file again. */
export function prefixOf(host: Folders, folder: string): string {
  const name = shownPath(host, folder);
  return name === '.' ? '' : `${name}/`;
}
