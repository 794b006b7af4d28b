import { sha256 } from '../../base/digest';
import { MAX_FILE_BYTES } from '../../workspace/gate';
import type { Change, Side } from './changes';
import { readSides } from './contents';
import type { Repository } from './repository';

/**
 * Git stores some files as a filter program rewrites them, and no filter is run here. Such a file differs from its
 * stored form whether or not it was edited, so this finds out what can be known without the program.
 */

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([\da-f]{64})\nsize (\d+)\n$/;
const INDEX_ENTRY =
  /\d+ ([\da-f]+) 0\t([^\0]+)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n/g;
const PATHS_AT_ONCE = 100;

/** The names of the filters that git would apply to these paths. */
export async function filtersOf(repository: Repository, paths: string[]): Promise<Map<string, string>> {
  const filters = new Map<string, string>();
  if (repository.filters.length === 0 || paths.length === 0) return filters;
  const fields = await repository.list(['check-attr', '-z', '--stdin', 'filter'], { input: paths.join('\0') });
  for (let at = 0; at < fields.length; at += 3) {
    const [path = '', , name = ''] = fields.slice(at, at + 3);
    if (repository.filters.includes(name)) filters.set(path, name);
  }
  return filters;
}

/** Sets `blob` for each file on disk that is still what was last added, and `isEdited` for those known not to be. */
export async function identifyFiltered(repository: Repository, changes: Change[]): Promise<void> {
  for (let at = 0; at < changes.length; at += PATHS_AT_ONCE) {
    const batch = new Map(changes.slice(at, at + PATHS_AT_ONCE).map((change) => [change.path, change]));
    const entries = await repository.run(['ls-files', '-z', '--stage', '--debug', '--', ...batch.keys()]);
    for (const [, blob, path = '', ...numbers] of entries.matchAll(INDEX_ENTRY)) {
      const change = batch.get(path);
      const file = await repository.gate.workspace.stat(repository.pathOf(path));
      if (!change?.after || !file) continue;
      const [changed = 0, changedNanos = 0, written = 0, writtenNanos = 0, size] = numbers.map(Number);
      const added = Math.max(changed * 1000 + changedNanos / 1e6, written * 1000 + writtenNanos / 1e6);
      // Git itself doubts a file that was written in the second in which it was added.
      const isUntouched = file.size === size && Math.abs(file.modified - added) < 0.01;
      const isSame = isUntouched || (await matchesPointer({ ...change.after, blob }, file.size));
      if (isSame) change.after.blob = blob;
      change.isEdited = isSame !== undefined;
    }
  }
}

/** Whether the file on disk is what a Git LFS pointer describes. Undefined when that cannot be told. */
async function matchesPointer(stored: Side, size: number): Promise<boolean | undefined> {
  const [, digest, storedSize] = LFS_POINTER.exec((await readSides([stored])).get(stored)?.text ?? '') ?? [];
  if (!digest) return undefined;
  if (Number(storedSize) !== size) return false;
  if (size > MAX_FILE_BYTES) return undefined;
  const bytes = await stored.repository.gate.readBytes(stored.repository.pathOf(stored.path));
  return 'state' in bytes ? undefined : digest === (await sha256(bytes));
}
