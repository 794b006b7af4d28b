/** Which commit took a command or a dependency out of a manifest. */
import { remember } from '../../base/memoize';
import type { CheckedProject } from '../checks/check';
import type { DatedCommit } from '../checks/history';
import type { ProjectFiles } from '../checks/projectFiles';

export interface ManifestRemoval {
  path: string;
  /** Absent if the change is not committed yet. */
  commit?: DatedCommit;
  before: string;
  /** Absent with the commit. */
  after?: string;
}

/** From a word in small letters to the changes that removed a line with it, newest first. */
type Changes = Map<string, Pick<ManifestRemoval, 'path' | 'commit'>[]>;

// No program of the repository's may run, and no setting may change what is parsed.
const PATCH = '-p -U0 --no-ext-diff --no-textconv --no-color --no-renames --no-prefix --relative'.split(' ');
const MOST_CHANGES_TRIED = 6;
/** Each one walks all of history. */
const MOST_LOGS = 40;

const logs = new WeakMap<ProjectFiles, Map<string, Promise<Changes>>>();

/** `has` tells whether a version of the manifest defines what `word` names. Today's must not. */
export async function removalFrom(
  { gate, files }: CheckedProject,
  paths: string[],
  word: string,
  has: (text: string, path: string) => boolean | Promise<boolean>,
): Promise<ManifestRemoval | undefined> {
  const head = (await files.history())?.head;
  const known = remember(logs, files, () => new Map<string, Promise<Changes>>());
  const key = paths.join('\0');
  if (!head || paths.length === 0 || (known.size >= MOST_LOGS && !known.has(key))) return undefined;
  const git = async (...args: string[]): Promise<string> =>
    (await gate.workspace.git?.(gate.root, ['--literal-pathspecs', ...args]))?.output ?? '';
  const changes = await remember(known, key, async () => {
    const uncommitted = await git('diff-index', ...PATCH, head, '--', ...paths);
    return changesIn(`${uncommitted}${await git('log', ...PATCH, '--format=%x00%H@%ct', head, '--', ...paths)}`);
  });
  for (const { path, commit } of changes.get(word.toLowerCase())?.slice(0, MOST_CHANGES_TRIED) ?? []) {
    const textAt = (id: string): Promise<string> => git('cat-file', 'blob', `${id}:./${path}`);
    const before = await textAt(commit ? `${commit.id}^` : head);
    if (!(await has(before, path))) continue;
    const after = commit && (await textAt(commit.id));
    if (!after || !(await has(after, path))) return { path, commit, before, after };
  }
  return undefined;
}

function changesIn(log: string): Changes {
  const changes: Changes = new Map();
  let change: Pick<ManifestRemoval, 'path' | 'commit'> = { path: '' };
  for (const [, id, seconds, path, removed = ''] of log.matchAll(/^(?:\0(\w+)@(\d+)|--- ([^\t\n]+)|-(.{1,2000}))/gm)) {
    if (id) change = { path: '', commit: { id, seconds: Number(seconds) } };
    if (path) change = { ...change, path };
    for (const word of removed.toLowerCase().match(/\w+(?:[:.-]+\w+)*/g) ?? []) {
      const own = remember(changes, word, () => []);
      if (own.at(-1) !== change) own.push(change);
    }
  }
  return changes;
}
