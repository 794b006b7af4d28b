import { linesOf } from '../../base/text';
import type { LineRange } from '../reference';
import { EXACT_RENAMES, FILE_MODE, quotePath, sidesOf, type Change } from './changes';
import { listCommits, type Commit } from './commits';
import { readSides } from './contents';
import { ifNotInClone, type Repository } from './repository';

// Each of these overrides a setting that would start a program or change what is parsed.
const LOG = ['-c', 'diff.suppressBlankEmpty=false', '-c', 'log.follow=false', 'log', '--no-merges', '--root'];
const PATCH = ['--no-ext-diff', '--no-textconv', '--no-color', '--src-prefix=a/', '--dst-prefix=b/'];
const MAX_EDITED_LINES = 2000;

export interface Subject {
  /** In the head commit, relative to the repository. Empty for all of it. */
  path: string;
  isFolder: boolean;
  /** Lines of the head commit. */
  range?: LineRange;
}

/** `changes` are those of the subject, and `all` tell where a file came from or went. */
export type TouchingCommit = Commit & { all: Change[] };

/** The last commits that touched a file, some of its lines, or a folder, newest first. A file is followed through renames. */
export async function commitsTouching(
  repository: Repository,
  head: string,
  subject: Subject,
  most: number,
): Promise<TouchingCommit[]> {
  const { path, range } = subject;
  const log = [...LOG, `-${most}`, head];
  const found = await (range ? byLines(repository, log, path, range) : byPath(repository, log, subject));
  if (found.length === 0) return [];
  const commits = await listCommits(repository, ['--no-walk=unsorted', ...found.map(({ id }) => id)]);
  return commits.map((commit, at) => ({
    ...commit,
    all: commit.changes,
    changes: found[at]?.pick(commit.changes) ?? [],
  }));
}

interface Found {
  id: string;
  pick(changes: Change[]): Change[];
}

async function byPath(repository: Repository, log: string[], { path, isFolder }: Subject): Promise<Found[]> {
  const options = ['-z', '--name-only', '--format=/%H', ...(isFolder ? [] : ['--follow'])];
  const run = (...more: string[]): Promise<string> =>
    repository.run([...log, ...options, ...more, '--', ...(path ? [path] : [])]);
  const output = await run().catch(ifNotInClone(() => run(EXACT_RENAMES)));
  // No path starts with a slash.
  return `\0${output}`
    .split('\0/')
    .slice(1)
    .map((record) => {
      const [id = '', ...paths] = record.replace('\0\n', '\0').split('\0');
      const touched = new Set(paths);
      return {
        id,
        pick: (changes) => changes.filter((change) => sidesOf(change).some((side) => touched.has(side.path))),
      };
    });
}

async function byLines(repository: Repository, log: string[], path: string, range: LineRange): Promise<Found[]> {
  const output = await repository.run([
    ...log,
    ...PATCH,
    '--format=commit %H',
    `-L${range.start},${range.end}:${path}`,
  ]);
  // Every line of a hunk starts with a sign or a space.
  return `\n${output}`
    .split('\ncommit ')
    .slice(1)
    .map((record) => {
      const start = record.indexOf('\n@@ ') + 1;
      const [id = '', ...heading] = (start > 0 ? record.slice(0, start) : record).split('\n');
      const names = ({ path }: Change) => [`+++ b/${path}`, `+++ ${quotePath(`b/${path}`)}`];
      const isSubject = (change: Change) => heading.some((line) => names(change).includes(line.replace(/\t$/, '')));
      const hunks = record.slice(start);
      return { id, pick: (changes) => changes.filter(isSubject).map((change) => ({ ...change, hunks })) };
    });
}

/** The lines of the head commit that became `range` of `text`. Undefined when all of them are new. */
export async function committedRange(
  repository: Repository,
  head: string,
  path: string,
  text: string,
  range: LineRange,
): Promise<LineRange | undefined> {
  const [, blob] = /^\d+ blob (\w+)/.exec(await repository.run(['ls-tree', head, '--', path])) ?? [];
  if (!blob) return undefined;
  const side = { repository, path, mode: FILE_MODE, blob };
  const committed = (await readSides([side])).get(side)?.text ?? '';
  const { diffArrays } = await import('diff');
  const parts = diffArrays(linesOf(committed), linesOf(text), { maxEditLength: MAX_EDITED_LINES });
  if (!parts) throw new Error('the file differs too much from its last commit to trace lines. Leave out the range');

  const spans: LineRange[] = [];
  let [old, now] = [1, 1];
  for (const [at, { added, removed, count }] of parts.entries()) {
    // Lines that were rewritten stand for the lines that replace them.
    const length = removed ? (parts[at + 1]?.added ? (parts[at + 1]?.count ?? 0) : 0) : count;
    const [first, last] = [Math.max(range.start, now), Math.min(range.end, now + length - 1)];
    if (!added && first <= last)
      spans.push(removed ? { start: old, end: old + count - 1 } : { start: first - now + old, end: last - now + old });
    if (!added) old += count;
    if (!removed) now += count;
  }
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { start: first.start, end: last.end };
}
