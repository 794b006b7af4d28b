import { isAbsolute, join, relative } from 'pathe';
import { nearestPath, respelled } from '../workspace/nearestName';
import { isInside, parentOf, relativeInside, toCorePath } from '../workspace/paths';
import { resolveWrittenPath } from '../workspace/writtenPath';
import type { Reference, ReferenceHost } from './reference';
import { CJK } from './values';

type Folders = Pick<ReferenceHost, 'gate' | 'folders'>;

// Chinese, Japanese and Korean put no space between a name and the words after it.
const BEFORE_CJK_TEXT = new RegExp(`(?:\\.\\w+|/)(?=[${CJK}])`, 'gu');
const MAX_PATH_LENGTH = 4096;

export interface Located {
  /** Absolute. */
  path: string;
  /** Whether something is there, in the project. */
  inProject: boolean;
  /** The reference without the words that ran on from its path. */
  reference: Reference;
}

/** What a reference's path means: the first reading that exists, else the likeliest. */
export async function locate(reference: Reference, host: Folders): Promise<Located> {
  const { gate } = host;
  let likeliest: Located | undefined;
  for (const variant of variantsOf(reference)) {
    const paths = readingsOf(variant, host);
    for (const path of paths) {
      const exists = gate.rootOf(path) ? await gate.workspace.stat(path) : (await gate.judge(path)).state === 'allowed';
      if (exists) return { path, inProject: gate.rootOf(path) !== undefined, reference: variant };
    }
    // A name from macOS may be stored in another normal form than a keyboard gives.
    for (const path of /[^ -~]/.test(variant.value) && variant.value.length <= MAX_PATH_LENGTH ? paths : []) {
      const other = gate.rootOf(path) && (await respelled(gate, path, (name) => name.normalize('NFC')));
      if (other) return { path: other, inProject: true, reference: variant };
    }
    likeliest ??= { path: paths[0] ?? gate.root, inProject: false, reference };
  }
  return likeliest as Located;
}

/** The existing path that a missing one most likely means. */
export async function nearestTo(reference: Reference, host: Folders): Promise<string | undefined> {
  if (reference.value.length > MAX_PATH_LENGTH) return undefined;
  for (const path of variantsOf(reference).flatMap((variant) => readingsOf(variant, host))) {
    const nearest = await nearestPath(host.gate, path);
    if (nearest) return nearest;
  }
  return undefined;
}

/** The name by which a reference finds `path` again. */
export function nameOfPath({ gate, folders }: Folders, path: string): string {
  const { ignoresCase } = gate.workspace;
  const [holder] = folders
    .filter((folder) => isInside(folder.path, path, ignoresCase))
    .sort((a, b) => b.path.length - a.path.length);
  if (!holder) return gate.rootOf(path) === gate.root ? relative(folders[0]?.path ?? gate.root, path) : path;
  const inside = relativeInside(holder.path, path, ignoresCase);
  if (folders.length === 1) return inside || '.';
  if (folders.some((other) => other !== holder && other.name === holder.name)) return path;
  return inside ? `${holder.name}/${inside}` : holder.name;
}

function variantsOf(reference: Reference): Reference[] {
  const { value, text } = reference;
  if (!text.endsWith(value) || value.length > MAX_PATH_LENGTH) return [reference];
  const shortened = [...value.matchAll(BEFORE_CJK_TEXT)]
    .filter((match) => match[0] !== '/' || (reference.kind === 'folder' && !/[./]/.test(value.slice(match.index + 1))))
    .map((match) => match.index + match[0].length - value.length)
    .map((drop) => ({ ...reference, value: value.slice(0, drop), text: text.slice(0, drop) }));
  return [reference, ...shortened.reverse()];
}

function readingsOf({ value, origin }: Reference, { gate, folders }: Folders): string[] {
  const written = value.replaceAll('\\', '/');
  if (isAbsolute(written)) return [toCorePath(written)];
  const beside = origin?.file && parentOf(origin.file);
  const bases = beside ? [beside, gate.root] : [folders[0]?.path ?? gate.root, gate.root];
  const named = (folders.length > 1 && !beside ? folders : [])
    .filter(({ name }) => `${written}/`.startsWith(`${name}/`))
    .map(({ name, path }) => join(path, written.slice(name.length)));
  // `$id` and `~` can also be the names of folders.
  const expanded = /^[~$]/.test(written)
    ? resolveWrittenPath(gate.workspace, bases[0] ?? gate.root, written)
    : undefined;
  const paths = [...named, ...(expanded ? [expanded] : []), ...bases.map((base) => join(base, written))];
  return [...new Set(paths.map(toCorePath))];
}
