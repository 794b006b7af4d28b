import { printable } from '../../base/text';
import { isNotebook } from '../../workspace/notebook';
import { ambiguous, invalid, refused } from '../failures';
import { fileOf, type Change } from '../git/changes';
import { listCommits, reportCommits } from '../git/commits';
import { commitsTouching, committedRange } from '../git/fileHistory';
import { screenChanges } from '../git/forbiddenChanges';
import { listChanges } from '../git/listChanges';
import { Repository } from '../git/repository';
import { locate, nameOfPath, nearestTo } from '../locate';
import type { Reference, ReferenceHost, Resolved, Resolver } from '../reference';
import { withoutCjkEnding } from '../values';
import { excerpt, faultOfRange } from './file';

const MAX_COMMITS = 50;
const COMMITS_OF_A_PATH = 10;

/** A number is always a count, so a file of that name is written `./5`. */
export const resolveCommits: Resolver = (reference, host) => {
  const digits = withoutCjkEnding(reference.value);
  // What runs on from a number is a sentence, unless it has the marks of a path.
  const isCount = /^\d+$/.test(digits) && !reference.range && !/[./]\w/.test(reference.value);
  return isCount ? lastCommits(reference, host, Number(digits)) : commitsOfPath(reference, host);
};

async function lastCommits(reference: Reference, host: ReferenceHost, wanted: number): Promise<Resolved> {
  if (wanted < 1 || wanted > MAX_COMMITS)
    return invalid(reference, `needs a number from 1 to ${MAX_COMMITS}, as in @git:3`);
  const repository = await Repository.open(host);
  const head = await repository.commitOf('HEAD');
  if (!head) return { state: 'loaded', content: 'No commits yet.' };
  const commits = await listCommits(repository, [`-${wanted}`, head]);
  const uncommitted = await listChanges(repository, { from: head, to: 'disk' });
  const mayShow = await screenChanges([repository], [uncommitted, ...commits.map(({ changes }) => changes)]);
  return reportCommits(reference, host, commits, mayShow);
}

async function commitsOfPath(written: Reference, host: ReferenceHost): Promise<Resolved> {
  const { gate } = host;
  const { path, reference, namesakes } = await locate(written, host);
  if (namesakes && namesakes.length > 1) return ambiguous(reference, namesakes, host);
  const fault = faultOfRange(reference);
  if (fault) return fault;
  const verdict = await gate.judge(path);
  // A deleted file has a history, but no lines.
  if (verdict.state !== 'allowed' && (verdict.state !== 'missing' || reference.range))
    return refused(verdict, reference, host);
  const realPath = verdict.state === 'allowed' ? verdict.realPath : await gate.realPathOfMissing(path);
  const root = gate.rootOf(realPath);
  if (!root) return invalid(reference, 'is outside the project, where git is not run. Open its folder first');

  const isFolder = verdict.state === 'allowed' && verdict.kind === 'directory';
  const found = await historyOf(reference, host, await Repository.holding(host, root, realPath), realPath, isFolder);
  if (!found && verdict.state === 'missing') return unknown(reference, host);
  const { range } = reference;
  return {
    state: 'loaded',
    content: `No commit has touched ${range ? 'these lines' : 'it'} yet.`,
    ...found,
    reference: namesakes ? `${reference.text} (${printable(nameOfPath(host, path))})` : reference.text,
    key: `git:${realPath}:${range?.start}-${range?.end}`,
    drawnFrom: [...new Set([...(isFolder ? [] : [realPath]), ...(found?.drawnFrom ?? [])])],
  };
}

/** Undefined when no commit touched it. */
async function historyOf(
  reference: Reference,
  host: ReferenceHost,
  repository: Repository,
  realPath: string,
  isFolder: boolean,
): Promise<Resolved | undefined> {
  const head = await repository.commitOf('HEAD');
  if (!head) return undefined;
  const uncommitted = await listChanges(repository, { from: head, to: 'disk' });
  const isRenamed = (change: Change) => change.repository === repository && fileOf(change) === realPath;
  const path = uncommitted.find(isRenamed)?.before?.path ?? repository.relative(realPath);

  // Git knows a notebook's lines of JSON, and a range counts those of its cells.
  if (reference.range && isNotebook(realPath))
    return invalid(reference, 'is a notebook, whose lines git cannot trace. Leave out the range');
  let { range } = reference;
  if (range) {
    if (isFolder) return invalid(reference, 'is a folder, which has no lines. Leave out the range');
    const file = await host.gate.read(realPath);
    if (file.state !== 'loaded') return refused(file, reference, host);
    const lines = excerpt(file, reference);
    if (lines.state !== 'loaded') return lines;
    range = await committedRange(repository, head, path, file.stored, range);
    if (!range) return undefined;
  }
  const commits = await commitsTouching(repository, head, { path, isFolder, range }, COMMITS_OF_A_PATH + 1);
  if (commits.length === 0) return undefined;
  const mayShow = await screenChanges([repository], [uncommitted, ...commits.map(({ all }) => all)]);
  const notes = commits
    .splice(COMMITS_OF_A_PATH)
    .map(() => `(older commits than these ${COMMITS_OF_A_PATH} are not shown)`);
  return reportCommits(reference, host, commits, mayShow, notes);
}

async function unknown(reference: Reference, host: ReferenceHost): Promise<Resolved> {
  const nearest = await nearestTo({ ...reference, kind: 'path' }, host);
  const example = nearest ? `, such as ${nameOfPath(host, nearest)},` : '';
  return invalid(
    reference,
    `names nothing in the project or its history. Write a path${example} or a number from 1 to ${MAX_COMMITS}`,
  );
}
