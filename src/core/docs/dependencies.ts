import type { Gate, Refusal } from '../workspace/gate';
import { isInside, parentOf } from '../workspace/paths';
import { goModules } from './goModules';
import type { Installed } from './installed';
import { npm } from './npm';
import { pythonPackages } from './python';
import { rustCrates } from './rustCrates';
import { workspaceMembers } from './workspaces';

const ECOSYSTEMS = [npm, pythonPackages, rustCrates, goModules];
/** Where a repository of several packages usually keeps them. */
const PACKAGE_HOLDERS = /^(packages|apps|services|libs)$/;

/**
 * Where to look: from each of `near` up to its project's root, since the nearest copy is the one that a file imports,
 * and then in the packages below the root, and in the members of any workspace among all these.
 */
export async function foldersToSearch(gate: Gate, near: string[]): Promise<string[]> {
  const folders = new Set<string>();
  const roots = new Set<string>();
  for (const path of near) {
    const root = gate.rootOf(path);
    if (!root) continue;
    roots.add(root);
    for (let folder: string | undefined = path; folder && isInside(root, folder); folder = parentOf(folder))
      folders.add(folder);
  }
  const below = async (folder: string) =>
    (await gate.workspace.readDirectory(folder))
      .filter(({ name, kind }) => kind === 'directory' && !/^(\.|node_modules$)/.test(name))
      .map(({ name }) => ({ name, path: `${folder}/${name}` }));
  for (const root of roots)
    for (const child of await below(root))
      for (const { path } of PACKAGE_HOLDERS.test(child.name) ? await below(child.path) : [child]) folders.add(path);
  for (const folder of folders) for (const member of await workspaceMembers(gate, folder)) folders.add(member);
  return [...folders];
}

/** `name` may start with an ecosystem's prefix, as in `npm:`. `selectedPython` is the editor's interpreter. */
export async function findDependency(
  gate: Gate,
  folders: string[],
  name: string,
  selectedPython?: string,
): Promise<Installed | Refusal | undefined> {
  const named = ECOSYSTEMS.find(({ prefix }) => name.startsWith(`${prefix}:`));
  if (named) return named.find(gate, folders, name.slice(named.prefix.length + 1), selectedPython);
  for (const ecosystem of ECOSYSTEMS) {
    const found = await ecosystem.find(gate, folders, name, selectedPython);
    if (found) return found;
  }
  return undefined;
}

/** The project's direct dependencies, installed or not. A name that an earlier ecosystem has too gets its prefix. */
export async function directDependencies(gate: Gate, folders: string[]): Promise<{ name: string; kind: string }[]> {
  const kinds = new Map<string, string>();
  for (const ecosystem of ECOSYSTEMS)
    for (const name of new Set(await ecosystem.direct(gate, folders)))
      kinds.set(kinds.has(name) ? `${ecosystem.prefix}:${name}` : name, ecosystem.prefix);
  return [...kinds].map(([name, kind]) => ({ name, kind }));
}
