import type { Gate, Refusal } from '../workspace/gate';

/** A package, where it is installed. */
export interface Installed {
  name: string;
  version: string;
  /** The real paths of its files and folders. */
  places: string[];
  /** The files that a plain import of it may mean. */
  entries?: string[];
  /** A shorter name for one of them, which lies behind a link. */
  alias?: { path: string; name: string };
  /** Such as the package that its types come from. */
  remark?: string;
}

/** One package manager's layout. `folders` are those to look in, nearest first. Nothing of a package is ever run. */
export interface Ecosystem {
  /** Put before a name with a colon, it picks this one. */
  prefix: string;
  find(gate: Gate, folders: string[], name: string, selectedPython?: string): Promise<Installed | Refusal | undefined>;
  /** The names that the project's manifests list. */
  direct(gate: Gate, folders: string[]): Promise<string[]>;
}

/** Empty for a file that is not there or not allowed. */
export async function textAt(gate: Gate, path: string): Promise<string> {
  const file = await gate.readUnredacted(path);
  return file.state === 'loaded' ? file.text : '';
}

/** A manifest is foreign text, so only what looks like a version is shown of it. */
export const versionIn = (written: unknown): string =>
  typeof written === 'string' && /^[\w.+!-]{1,60}$/.test(written) ? written : 'of no stated version';

/** The folders and links in a folder. */
export const pathsBelow = async ({ workspace }: Gate, folder: string): Promise<string[]> =>
  (await workspace.readDirectory(folder)).flatMap(({ name, kind }) => (kind === 'file' ? [] : `${folder}/${name}`));

/** The package in the first of `candidates` that exists. */
export async function installedAt(
  gate: Gate,
  candidates: string[],
  name: string,
  version: string,
): Promise<Installed | Refusal | undefined> {
  for (const path of candidates) {
    if (!(await gate.workspace.stat(path))) continue;
    const verdict = await gate.judge(path);
    if (verdict.state !== 'allowed') return verdict;
    return { name, version: versionIn(version), places: [verdict.realPath] };
  }
  return undefined;
}

/** Sorts versions, or names that end in them, from the highest down. A release is higher than its pre-releases. */
export function byNewest(a: string, b: string): number {
  if (b.startsWith(`${a}-`)) return -1;
  return a.startsWith(`${b}-`) ? 1 : b.localeCompare(a, 'en', { numeric: true });
}
