import { childOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { countTerms, type Postings } from './index/postings';

export interface RecentCommit {
  subject: Postings;
  /** Relative to the project root. */
  paths: string[];
}

export interface RecentCommits {
  /** Differs whenever the commits do. */
  version: string;
  /** The latest, newest first. */
  commits: RecentCommit[];
}

export const NO_HISTORY: RecentCommits = { version: '', commits: [] };

export const COMMITS_READ = 3000;
/** A larger commit is a sweep, and says nothing about any one file. */
const MAX_PATHS = 40;
/** Compares trees only, so no file is read and a partial clone fetches nothing. */
export const LOG_FORMAT = ['-z', '--name-only', '--no-renames', '--no-show-signature', '--format=%x01%H %s'];

/** By id, without the sweeps. */
export function parseLog(log: string): Map<string, RecentCommit> {
  const commits = new Map<string, RecentCommit>();
  let paths: string[] = [];
  for (const field of log.split('\0')) {
    const space = field.indexOf(' ');
    if (field.startsWith('\x01'))
      commits.set(field.slice(1, space), { subject: countTerms(field.slice(space + 1)), paths: (paths = []) });
    else if (field) paths.push(field.replace(/^\n/, ''));
  }
  for (const [id, commit] of commits) if (commit.paths.length > MAX_PATHS) commits.delete(id);
  return commits;
}

/** Returns `known` itself while HEAD has not moved. */
export async function readRecentCommits(
  workspace: Workspace,
  root: string,
  known = NO_HISTORY,
): Promise<RecentCommits> {
  const version = workspace.git && (await versionOf(workspace, root));
  if (!version) return NO_HISTORY;
  if (version === known.version) return known;
  const args = ['log', '--no-merges', '--relative', `-${COMMITS_READ}`, ...LOG_FORMAT, 'HEAD', '--'];
  const log = await workspace.git?.(root, args);
  // A clone that lacks old trees fails too, but prints the commits that it has.
  return log?.ok || log?.output ? { version, commits: [...parseLog(log.output).values()] } : NO_HISTORY;
}

/** Git notes each move of HEAD in a file, and a look at that is far quicker than starting git. */
async function versionOf(workspace: Workspace, root: string): Promise<string | undefined> {
  const moves = await workspace.stat(childOf(root, '.git/logs/HEAD'));
  const shallow = await workspace.stat(childOf(root, '.git/shallow'));
  if (moves) return [moves.size, moves.modified, shallow?.modified].join();
  const head = await workspace.git?.(root, ['rev-parse', 'HEAD', '--is-shallow-repository', '--']);
  return head?.ok ? head.output : undefined;
}
