import { isAbsolute, join, relative } from 'pathe';
import { remember } from '../base/memoize';
import { MAX_PATH_LENGTH, type Gate } from '../workspace/gate';
import { listFiles } from '../workspace/listing';
import { nearestPath, respelled } from '../workspace/nearestName';
import { isInside, parentOf, relativeInside, toCorePath, childOf, foldFor } from '../workspace/paths';
import { plainPath, resolveWrittenPath } from '../workspace/writtenPath';
import type { Reference, ReferenceHost } from './reference';
import { CJK } from './values';

type Folders = Pick<ReferenceHost, 'gate' | 'folders' | 'signal'>;

// Chinese, Japanese and Korean put no space between a name and the words after it.
const BEFORE_CJK_TEXT = new RegExp(`(?:\\.\\w+|/)(?=[${CJK}])`, 'gu');
// On Windows a backslash before a space ends a folder's path.
const BEFORE_SPACE = /\\(?= )/g;

export interface Located {
  /** Absolute. */
  path: string;
  /** Whether something is there, in the project. */
  inProject: boolean;
  /** The reference without the words that ran on from its path. */
  reference: Reference;
  /** Set for a bare name that is no path: the files that have it. `path` is the file if there is only one. */
  namesakes?: string[];
}

// Without `file:` before it, a word such as `@alice` or `@cache` is no file's name.
const LIKE_A_FILE = /\.\w+$|^[A-Z]\w+file$/;

// A gate serves one job, so its listings are fresh.
const listings = new WeakMap<Gate, Map<string, Promise<string[]>>>();

/** What the user means by a reference's path, which may be just a file's name. */
export async function locate(reference: Reference, host: Folders): Promise<Located> {
  const located = await locatePath(reference, host);
  if (located.inProject || reference.origin) return located;
  for (const variant of variantsOf(reference)) {
    const namesakes = await filesNamed(variant, host);
    const [path, second] = namesakes;
    if (path) return { ...located, ...(!second && { path, inProject: true }), reference: variant, namesakes };
  }
  return located;
}

/** The first reading of a reference's path that exists, else the likeliest. */
export async function locatePath(reference: Reference, host: Folders): Promise<Located> {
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

export const isProjectPath = async (value: string, host: Folders): Promise<boolean> =>
  (await locatePath({ kind: 'path', value, text: value, offset: 0 }, host)).inProject;

/** The existing path that a missing one most likely means. */
export async function nearestTo(reference: Reference, host: Folders): Promise<string | undefined> {
  if (reference.value.length > MAX_PATH_LENGTH) return undefined;
  const kind = reference.kind === 'path' ? undefined : reference.kind === 'folder' ? 'directory' : 'file';
  for (const path of variantsOf(reference).flatMap((variant) => readingsOf(variant, host))) {
    const nearest = await nearestPath(host.gate, path, { kind });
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
    .concat([...value.matchAll(BEFORE_SPACE)])
    .map((match) => match.index + match[0].length - value.length)
    .map((drop) => ({ ...reference, value: value.slice(0, drop), text: text.slice(0, drop) }));
  return [reference, ...shortened.reverse()];
}

function readingsOf({ value, origin }: Reference, { gate, folders }: Folders): string[] {
  const written = plainPath(value);
  if (isAbsolute(written)) return [toCorePath(written)];
  const beside = origin?.file && parentOf(origin.file);
  const bases = beside ? [beside, gate.root] : [folders[0]?.path ?? gate.root, gate.root];
  const named = (folders.length > 1 && !beside ? folders : [])
    .filter(({ name }) => `${written}/`.startsWith(`${name}/`))
    .map(({ name, path }) => join(path, written.slice(name.length)));
  // `$id` and `~` can also be the names of folders.
  const expanded = /^[~$%]/.test(written)
    ? resolveWrittenPath(gate.workspace, bases[0] ?? gate.root, written)
    : undefined;
  const paths = [...named, ...(expanded ? [expanded] : []), ...bases.map((base) => join(base, written))];
  return [...new Set(paths.map(toCorePath))];
}

/** The listed files that have a reference's value as their name: those of the open folders, else the project's. */
async function filesNamed(
  { kind, value }: Reference,
  { gate, folders, signal }: Pick<ReferenceHost, 'gate' | 'folders' | 'signal'>,
): Promise<string[]> {
  const name = plainPath(value);
  if (name.includes('/') || !(kind === 'file' || kind === 'git' || (kind === 'path' && LIKE_A_FILE.test(name))))
    return [];
  const fold = foldFor(gate.workspace.ignoresCase);
  const wanted = fold(name);
  const known = remember(listings, gate, () => new Map<string, Promise<string[]>>());
  const namedIn = async (folder: string) =>
    (await remember(known, folder, () => listFiles(gate, folder, signal)))
      .filter((file) => fold(file.slice(file.lastIndexOf('/') + 1)) === wanted)
      .map((file) => childOf(folder, file));

  const inFolders = (await Promise.all(folders.map(({ path }) => namedIn(path)))).flat();
  return inFolders.length > 0 ? [...new Set(inFolders)] : namedIn(gate.root);
}
