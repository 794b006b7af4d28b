import { gitFoldersOf, lineIn } from '../workspace/checkouts';
import { childOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { countTerms, type Postings } from './index/postings';

export interface RecentCommit {
  id: string;
  subject: Postings;
  /** Relative to the project root. */
  paths: string[];
}

export interface RecentCommits {
  /** Differs whenever the commits do. */
  version: string;
  /** The latest, newest first. */
  commits: RecentCommit[];
  /** The ids of the sweeps among them, which are not in `commits`. */
  sweeps?: string[];
}

export const NO_HISTORY: RecentCommits = { version: '', commits: [] };

export const COMMITS_READ = 3000;
/** A larger commit is a sweep, and says nothing about any one file. */
const MAX_PATHS = 40;
/** Compares trees only, so no file is read and a partial clone fetches nothing. */
export const LOG_FORMAT = ['-z', '--name-only', '--no-renames', '--no-show-signature', '--format=%x01%H %s'];

const isSweep = ({ paths }: RecentCommit) => paths.length > MAX_PATHS;

/** By id, without the sweeps. */
export const parseLog = (log: string): Map<string, RecentCommit> =>
  new Map(commitsIn(log).flatMap((commit) => (isSweep(commit) ? [] : [[commit.id, commit]])));

function commitsIn(log: string): RecentCommit[] {
  const commits: RecentCommit[] = [];
  for (const field of log.split('\0')) {
    const space = field.indexOf(' ');
    if (field.startsWith('\x01'))
      commits.push({ id: field.slice(1, space), subject: countTerms(field.slice(space + 1)), paths: [] });
    else if (field) commits.at(-1)?.paths.push(field.replace(/^\n/, ''));
  }
  return commits;
}

/** Returns `known` itself while HEAD has not moved. Otherwise only the commits that `known` lacks are read. */
export async function readRecentCommits(
  workspace: Workspace,
  root: string,
  known = NO_HISTORY,
): Promise<RecentCommits> {
  const { git } = workspace;
  const head = git && (await headOf(workspace, root));
  if (!head) return NO_HISTORY;
  const { revision, version } = head;
  if (version === known.version) return known;
  const latest = ['--no-merges', `-${COMMITS_READ}`, revision, '--'];
  const log = (args: string[], input?: string) => git(root, ['log', '--relative', ...LOG_FORMAT, ...args], { input });
  const historyOf = (all: RecentCommit[], sweeps: string[] = []): RecentCommits => ({
    version,
    commits: all.filter((commit) => !isSweep(commit)),
    sweeps: [...sweeps, ...all.filter(isSweep).map(({ id }) => id)],
  });

  const listed = depthOf(version) === depthOf(known.version) && (await git(root, ['rev-list', ...latest]));
  if (listed && listed.ok) {
    const ids = listed.output.split('\n').filter(Boolean);
    const [byId, sweeps] = [new Map(known.commits.map((commit) => [commit.id, commit])), new Set(known.sweeps)];
    const unread = ids.filter((id) => !byId.has(id) && !sweeps.has(id));
    const read = unread.length > 0 ? await log(['--no-walk', '--stdin'], `${unread.join('\n')}\n`) : undefined;
    for (const commit of commitsIn(read?.output ?? '')) byId.set(commit.id, commit);
    if (read?.ok !== false)
      return historyOf(
        ids.flatMap((id) => byId.get(id) ?? []),
        ids.filter((id) => sweeps.has(id)),
      );
  }
  const { ok, output } = await log(latest);
  // A clone that lacks old trees fails too, but prints the commits that it has.
  return ok || output ? historyOf(commitsIn(output)) : NO_HISTORY;
}

/** A shallow clone's oldest commits seem to add every file, so what was read holds only while its depth stays. */
const depthOf = (version: string) => version.slice(0, version.indexOf('\n') + 1);

const COMMIT_ID = /^[\da-f]{40,64}$/;
const BRANCH = /^ref: (refs\/heads\/(?!.*\.\.).+)$/;

/**
 * Where HEAD stands, from git's files if they tell, which is far quicker than starting git. HEAD's own log would miss a
 * branch that is moved from another worktree.
 */
async function headOf(workspace: Workspace, root: string): Promise<{ revision: string; version: string } | undefined> {
  const { own, shared } = await gitFoldersOf(workspace, root);
  const depth = `${(await workspace.stat(childOf(shared, 'shallow')))?.modified}\n`;
  const head = (await lineIn(workspace, own, 'HEAD')) ?? '';
  const branch = BRANCH.exec(head)?.[1];
  const id = branch ? await lineIn(workspace, shared, branch) : head;
  if (id && COMMIT_ID.test(id)) return { revision: id, version: depth + id };
  const packed = branch && id === undefined && (await workspace.stat(childOf(shared, 'packed-refs')));
  if (packed) return { revision: 'HEAD', version: depth + [branch, packed.size, packed.modified].join() };
  const asked = await workspace.git?.(root, ['rev-parse', 'HEAD', '--is-shallow-repository', '--']);
  return asked?.ok ? { revision: 'HEAD', version: depth + asked.output } : undefined;
}
