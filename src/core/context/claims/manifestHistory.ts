/** Which commit took a command or a dependency out of a manifest. */
import { basename } from 'pathe';
import { remember } from '../../base/memoize';
import { batchesOf } from '../../base/pauses';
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

type Change = Pick<ManifestRemoval, 'path' | 'commit'> & { order: number };

interface Log {
  /** From a path and a word in small letters to the changes that removed a line with it, newest first. */
  changes: Map<string, Change[]>;
  /** Why git did not print all of it, with the remedy. */
  gap?: string;
}

// No program of the repository's may run, and no setting may change what is parsed.
const PATCH = '-p -U0 --no-ext-diff --no-textconv --no-color --no-renames --no-prefix --relative'.split(' ');
const MOST_CHANGES_TRIED = 6;
/** Each log walks all of history. Past this many, one log serves all manifests of a name. */
const MOST_NARROW_LOGS = 20;

const logs = new WeakMap<ProjectFiles, Map<string, Promise<Log>>>();

/** `has` tells whether a version of the manifest defines what `word` names. Today's must not. */
export async function removalFrom(
  { gate, files }: CheckedProject,
  paths: string[],
  word: string,
  has: (text: string, path: string) => boolean | Promise<boolean>,
): Promise<{ removal?: ManifestRemoval; gap?: string }> {
  const head = (await files.history())?.head;
  const { git } = gate.workspace;
  if (!head || !git || paths.length === 0) return {};
  const known = remember(logs, files, () => new Map<string, Promise<Log>>());
  const narrow = paths.map((path) => `:(literal)${path}`);
  const byName = paths.map((path) => `:(glob)**/${basename(path).replace(/[\\*?[]/g, '\\$&')}`);
  const pathspecs = known.size < MOST_NARROW_LOGS || known.has(narrow.join('\0')) ? narrow : [...new Set(byName)];
  const { changes, gap } = await remember(known, pathspecs.join('\0'), async () => {
    const uncommitted = await git(gate.root, ['diff-index', ...PATCH, head, '--', ...pathspecs]);
    const log = await git(gate.root, ['log', ...PATCH, '--format=%x00%H@%ct', head, '--', ...pathspecs]);
    const gap = log.ok
      ? undefined
      : ((await files.gap()) ?? `git could not read the manifests' history (${log.error}). Try "git log -p" yourself`);
    return { changes: await changesIn(uncommitted.output + log.output), gap };
  });
  const own = paths.flatMap((path) => changes.get(`${path}\0${word.toLowerCase()}`) ?? []);
  for (const { path, commit } of own.sort((a, b) => a.order - b.order).slice(0, MOST_CHANGES_TRIED)) {
    const textAt = async (id: string): Promise<string> =>
      (await git(gate.root, ['cat-file', 'blob', `${id}:./${path}`])).output;
    const before = await textAt(commit ? `${commit.id}^` : head);
    if (!(await has(before, path))) continue;
    const after = commit && (await textAt(commit.id));
    if (!after || !(await has(after, path))) return { removal: { path, commit, before, after } };
  }
  return { gap };
}

async function changesIn(log: string): Promise<Log['changes']> {
  const changes: Log['changes'] = new Map();
  let change: Change = { path: '', order: 0 };
  for await (const lines of batchesOf(log.matchAll(/^(?:\0(\w+)@(\d+)|--- ([^\t\n]+)|-(.{1,2000}))/gm))) {
    for (const [, id, seconds, path, removed = ''] of lines) {
      if (id) change = { ...change, path: '', commit: { id, seconds: Number(seconds) } };
      if (path) change = { ...change, path, order: change.order + 1 };
      for (const word of removed.toLowerCase().match(/\w+(?:[:.-]+\w+)*/g) ?? []) {
        const own = remember(changes, `${change.path}\0${word}`, () => []);
        if (own.at(-1) !== change) own.push(change);
      }
    }
  }
  return changes;
}
