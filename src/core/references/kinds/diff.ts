import { ExplainedError, messageOf, problem, reasonOf } from '../../base/problems';
import { loadTokenCounter } from '../../base/tokens';
import { attachmentTokensFor } from '../budget';
import { invalid } from '../failures';
import { fileOf, quotePath, type Change, type Comparison } from '../git/changes';
import { beginningOf, fitPatches } from '../git/fit';
import { screenChanges } from '../git/forbiddenChanges';
import { listChanges } from '../git/listChanges';
import { fileList, firstListed, report, RESERVED_TOKENS } from '../git/report';
import { NoRepository, Repository } from '../git/repository';
import type { Reference, ReferenceHost, Resolved, Resolver } from '../reference';
import { prefixOf, rootsOf } from '../roots';
import { withoutCjkEnding } from '../values';

const MAX_UNTRACKED_LISTED = 100;

/** One repository's side of a diff. */
interface Compared {
  repository: Repository;
  changes: Change[];
  /** Half of a move may be staged or committed, with the other half only on disk. */
  related: Change[];
}

/** Says why a repository has nothing to compare, which is no fault while another one has. */
class UnknownRef extends Error {}

export const resolveDiff: Resolver = async (reference, host) => {
  const ref = reference.value;
  if (ref.startsWith('-') || /\p{Cc}/u.test(ref))
    return invalid(reference, 'is not a ref. Name a branch, tag or commit');
  // No ref's name holds two dots.
  const [start, end] = ref.split(/\.{2,3}/);
  if (end !== undefined)
    return invalid(
      reference,
      `is a range. Write @diff:${start || 'REF'} for all since then, or @git:N for the last commits`,
    );
  return describeAll(reference, host, async (repository) => ({
    from: await (ref ? mergeBase(repository, ref) : repository.head()),
    to: 'disk',
  }));
};

export const resolveStaged: Resolver = (reference, host) =>
  describeAll(reference, host, async (repository) => ({ from: await repository.head(), to: 'index' }));

async function mergeBase(repository: Repository, ref: string): Promise<string> {
  const commit = (await repository.commitOf(ref)) ?? (await repository.commitOf(withoutCjkEnding(ref)));
  if (!commit) throw new UnknownRef('it has no such branch, tag or commit');
  const base = await repository.attempt(['merge-base', commit, 'HEAD']);
  if (!base.ok)
    throw new ExplainedError('it shares no history with the current commit', 'Name another ref, or fetch more history');
  return base.output.trim();
}

/** The most recently changed first, within each repository. */
export async function listBranches(host: ReferenceHost): Promise<string[]> {
  const options = ['--sort=-committerdate', '--count=2000', '--format=%(refname:lstrip=2)'];
  const lists = await Promise.allSettled(
    rootsOf(host).map(async (root) =>
      (await Repository.open(host, root)).run(['for-each-ref', ...options, 'refs/heads', 'refs/remotes', 'refs/tags']),
    ),
  );
  const names = lists.flatMap((list) => (list.status === 'fulfilled' ? list.value.split('\n') : []));
  return [...new Set(names)].filter((name) => name && !name.endsWith('/HEAD'));
}

/** One diff for all the repositories of the workspace. It fails only if none can be compared, and names those that cannot. */
async function describeAll(
  reference: Reference,
  host: ReferenceHost,
  comparisonIn: (repository: Repository) => Promise<Comparison>,
): Promise<Resolved> {
  const compared: Compared[] = [];
  const failures: { name: string; error: unknown }[] = [];
  for (const root of rootsOf(host)) {
    try {
      const repository = await Repository.open(host, root);
      const changes = await listChanges(repository, await comparisonIn(repository));
      const needsRelated = changes.length > 0 && (reference.kind !== 'diff' || reference.value !== '');
      const related = needsRelated ? await listChanges(repository, { from: await repository.head(), to: 'disk' }) : [];
      compared.push({ repository, changes, related });
    } catch (error) {
      failures.push({ name: quotePath(prefixOf(host, root) || './'), error });
    }
  }
  const faults = failures.filter(({ error }) => !(error instanceof UnknownRef || error instanceof NoRepository));
  if (compared.length === 0) {
    if (faults.length === 0 && failures.some(({ error }) => error instanceof UnknownRef))
      return invalid(reference, 'names no branch, tag or commit here. Correct the name, or fetch it');
    throw (faults[0] ?? failures[0])?.error;
  }
  const notes = failures.map(({ name, error }) => `(left out: ${name}, because ${reasonOf(error)})`);
  const resolved = await describe(reference, host, compared, notes);
  const problems = faults.map(({ name, error }) =>
    problem('reference.failed', `${reference.text} leaves out ${name}: ${messageOf(error)}.`, reference.origin),
  );
  return { ...resolved, problems: [...problems, ...(resolved.problems ?? [])] };
}

async function describe(
  reference: Reference,
  host: ReferenceHost,
  compared: Compared[],
  notes: string[],
): Promise<Resolved> {
  // A submodule may be open as a folder too.
  const seen = new Set<string>();
  const all = compared.flatMap(({ changes }) => {
    const own = changes.filter((change) => !seen.has(fileOf(change)));
    for (const change of own) seen.add(fileOf(change));
    return own;
  });
  all.sort((a, b) => Number(a.state === 'untracked') - Number(b.state === 'untracked'));
  if (all.length === 0) return { state: 'loaded', content: ['No changes.', ...notes].join('\n') };
  const repositories = compared.map(({ repository }) => repository);
  const shown = all.filter(await screenChanges(repositories, [all, ...compared.map(({ related }) => related)]));

  const count = await loadTokenCounter();
  const budget = attachmentTokensFor(host.window);
  const tracked = shown.filter(({ state }) => state !== 'untracked');
  const untracked = shown.slice(tracked.length);
  // At about three characters a token, the list takes at most a quarter of the room.
  const listed = firstListed(shown.slice(0, tracked.length + MAX_UNTRACKED_LISTED), budget * 0.75);
  const summary = [...fileList(all, shown, listed), ...notes].join('\n');

  let room = budget - count(summary) - RESERVED_TOKENS;
  const edits = await fitPatches(tracked, room, count);
  room -= edits.tokens;
  // New files may be anything that a tool left behind, so an edit that must be cut keeps most of the room.
  const fresh = await fitPatches(untracked, edits.next ? room / 4 : room, count);
  const cut = beginningOf(edits.next ?? fresh.next, room - fresh.tokens, count);
  const patches = edits.next ? [edits.patches, cut, fresh.patches] : [edits.patches, fresh.patches, cut];
  return report(reference, { summary, listed, shown, patches: patches.flat() });
}
