import { remember } from '../base/memoize';
import type { Gate } from '../workspace/gate';
import { listFiles } from '../workspace/listing';
import { childOf, foldFor } from '../workspace/paths';
import { plainPath } from '../workspace/writtenPath';
import type { Reference, ReferenceHost } from './reference';

// Without `file:` before it, a word such as `@alice` or `@cache` is no file's name.
const LIKE_A_FILE = /\.\w+$|^[A-Z]\w+file$/;

// A gate serves one job, so its listings are fresh.
const listings = new WeakMap<Gate, Map<string, Promise<string[]>>>();

/** The listed files that have a reference's value as their name: those of the open folders, else the project's. */
export async function filesNamed(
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
