import { messageOf } from '../../base/problems';
import { compareText } from '../../base/text';
import { isCheckout } from '../../workspace/checkouts';
import { setDependenciesAside } from '../../workspace/dependencies';
import {
  diffArguments,
  EXACT_RENAMES,
  FILE_MODE,
  isFile,
  quotePath,
  SUBMODULE_MODE,
  type Change,
  type Comparison,
} from './changes';
import { haveSameCells } from './notebookChanges';
import { filtersOf, identifyFiltered } from './filters';
import { ifNotInClone, type Repository } from './repository';

const FOLDER_MODE = '040000';
const MAX_HASHED_BYTES = 1024 * 1024;

/** Every change, forbidden ones too, sorted by path: those of tracked files, those in submodules, then new files. */
export async function listChanges(repository: Repository, comparison: Comparison): Promise<Change[]> {
  const tracked = await trackedChanges(repository, comparison);
  if (comparison.to !== 'disk') return tracked;
  const own = await withoutUnchanged(repository, [...tracked, ...(await untrackedFiles(repository, comparison))]);
  const all = [...own, ...(await changesInSubmodules(repository, tracked))];
  return all.sort((a, b) => Number(a.state === 'untracked') - Number(b.state === 'untracked'));
}

async function trackedChanges(repository: Repository, comparison: Comparison): Promise<Change[]> {
  const list = (...options: string[]): Promise<string[]> =>
    repository.list(diffArguments(comparison, ['--raw', '-z', '--no-abbrev', ...options]));
  const fields = await list().catch(ifNotInClone(() => list(EXACT_RENAMES)));
  const sideOf = (path: string, mode: string, blob = '') =>
    Number(mode) === 0 ? undefined : { repository, path, mode, blob: /[^0]/.test(blob) ? blob : undefined };
  const changes: Change[] = [];
  for (let at = 0; at < fields.length;) {
    const [oldMode = '', newMode = '', oldBlob, newBlob, status = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const oldPath = fields[at++] ?? '';
    const path = /^[RC]/.test(status) ? (fields[at++] ?? '') : oldPath;
    // While it looks for renames, git gives ids to files on disk without storing them.
    const mayBeUnstored = comparison.to === 'disk' && /^[ARC]/.test(status) && newMode !== SUBMODULE_MODE;
    const blob = mayBeUnstored && newBlob !== oldBlob ? undefined : newBlob;
    const sides = { before: sideOf(oldPath, oldMode, oldBlob), after: sideOf(path, newMode, blob) };
    changes.push({ repository, comparison, path, ...(status === 'U' ? { state: 'unmerged' } : sides) });
  }
  return changes.sort((a, b) => compareText(a.path, b.path));
}

/** A folder of dependencies is one entry. */
async function untrackedFiles(repository: Repository, comparison: Comparison): Promise<Change[]> {
  const { own, folders } = setDependenciesAside(
    await repository.list(['ls-files', '-z', '--others', '--exclude-standard']),
  );
  const entry = (path: string, mode: string, note?: string): Change => {
    return { repository, comparison, path, after: { repository, path, mode }, state: 'untracked', note };
  };
  return [
    ...folders.map((folder) => entry(`${folder}/`, FOLDER_MODE, 'a folder of dependencies')),
    // A nested repository is listed as a folder.
    ...own.map((path) => entry(path, path.endsWith('/') ? SUBMODULE_MODE : FILE_MODE)),
  ];
}

/** Git lists each file whose time or size differs from the index's record, whatever it holds. */
async function withoutUnchanged(repository: Repository, changes: Change[]): Promise<Change[]> {
  const onDisk = changes.filter(({ after }) => after && isFile(after));
  const filters = await filtersOf(
    repository,
    onDisk.map(({ path }) => path),
  );
  const filtered = onDisk.filter(({ path }) => filters.has(path));
  await identifyFiltered(
    repository,
    filtered.filter(({ after, state }) => !state && !after?.blob),
  );
  for (const change of filtered) {
    if (change.after?.blob) change.comparison = { ...change.comparison, to: 'index' };
    else change.filter = filters.get(change.path);
  }

  const inPlace = changes.filter(({ before, after }) => before?.path === after?.path && before?.mode === after?.mode);
  const unchanged = await sameAsStored(
    repository,
    inPlace.filter(({ after, filter }) => after && !after.blob && after.mode !== SUBMODULE_MODE && !filter),
  );
  for (const change of inPlace) {
    const { before, after, filter } = change;
    const sameCells = filter === undefined ? undefined : await haveSameCells(change);
    if (sameCells || (before && before.blob === after?.blob)) unchanged.add(change);
    else if (sameCells === false) change.isEdited = true;
  }
  return changes.filter((change) => !unchanged.has(change));
}

async function sameAsStored(repository: Repository, doubted: Change[]): Promise<Set<Change>> {
  const [first] = doubted;
  if (!first) return new Set();
  const staged = await trackedChanges(repository, { ...first.comparison, to: 'index' });
  const differing = new Set([...staged.map(({ path }) => path), ...(await repository.list(['ls-files', '-z', '-m']))]);
  const same = new Set(doubted.filter(({ path }) => !differing.has(path)));

  // An edit may have been staged and then undone, or may touch only line ends that git converts.
  const small: Change[] = [];
  for (const change of doubted.filter((each) => !same.has(each) && each.after && isFile(each.after))) {
    const file = await repository.gate.workspace.stat(repository.pathOf(change.path));
    if (file?.kind === 'file' && file.size <= MAX_HASHED_BYTES) small.push(change);
  }
  const input = small.map(({ path }) => `${quotePath(path)}\n`).join('');
  const ids = (await repository.attempt(['hash-object', '--stdin-paths'], { input })).output.split('\n');
  for (const [at, change] of small.entries()) if (ids[at] === change.before?.blob) same.add(change);
  return same;
}

/** Git could look into them itself, but would then run the filters that their settings name. */
async function changesInSubmodules(repository: Repository, tracked: Change[]): Promise<Change[]> {
  const { workspace } = repository.gate;
  const index = await repository.run(['ls-files', '-z', '--stage']);
  const changes: Change[][] = [];
  for (const [, indexed = '', path = ''] of index.matchAll(/(?<=^|\0)160000 ([\da-f]+) 0\t([^\0]+)/g)) {
    const folder = repository.pathOf(path);
    const isInPlace = (await workspace.stat(folder))?.realPath === folder;
    if (!isInPlace || !(await isCheckout(workspace, folder))) continue;
    const recorded = tracked.find((change) => change.path === path)?.before?.blob ?? indexed;
    try {
      const inner = await repository.submodule(path);
      const from = (await inner.commitOf(recorded)) ?? (await inner.head());
      changes.push(await listChanges(inner, { from, to: 'disk' }));
    } catch (error) {
      const side = { repository, path, mode: SUBMODULE_MODE };
      const comparison = { from: recorded, to: 'disk' } as const;
      changes.push([
        { repository, comparison, path, before: side, after: side, state: 'unread', note: messageOf(error) },
      ]);
    }
  }
  return changes.flat();
}
