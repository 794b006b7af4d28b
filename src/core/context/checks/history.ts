import { LRUCache } from 'lru-cache';
import { remember } from '../../base/memoize';
import { batchesOf } from '../../base/pauses';
import { plural } from '../../base/text';
import { PARTIAL_CLONE_KEY } from '../../workspace/checkouts';
import type { Gate } from '../../workspace/gate';
import type { Git } from '../../workspace/workspace';
import { PathTails } from './pathTails';

const MAX_RENAMES_IN_A_ROW = 8;
// Git compares every removed file of a commit with every added one. Past this many it finds only unchanged files.
const RENAME_OPTIONS = ['-M', '-l400', '-z', '--name-status', '--diff-filter=R', '--relative'];
const LOG = 'log -z --format=%H@%ct --name-status --no-renames --relative --root --diff-filter=AD'.split(' ');

type Run = (...args: string[]) => ReturnType<Git>;

export interface DatedCommit {
  id: string;
  /** Since 1970. */
  seconds: number;
}

/** What became of a path. Without a commit, the change is not committed yet. */
export interface Fate {
  commit?: DatedCommit;
  /** Where it is now, if git shows that it was renamed. */
  renamed?: string;
}

const UNITS = Object.entries({ year: 365, month: 30, week: 7, day: 1 });

/** As in "in 3f2a1c9, 4 months ago". */
export function whenText(commit: DatedCommit | undefined): string {
  if (!commit) return 'in changes that are not committed yet';
  const days = (Date.now() / 1000 - commit.seconds) / 86_400;
  const [unit, length] = UNITS.find(([, each]) => days >= 2 * each) ?? ['day', 1];
  return `in ${commit.id.slice(0, 7)}, ${days < 1 ? 'today' : `${plural(Math.floor(days / length), unit)} ago`}`;
}

type Rename = [from: string, to: string];

/** Every path that git has tracked up to one commit. Paths are relative to the project root. */
export class History {
  private readonly renamesByCommit = new Map<string, Promise<Rename[]>>();
  private readonly folderRemovals = new Map<string, { commit?: DatedCommit; files: number }>();

  constructor(
    private readonly git: Run,
    /** The last commit. */
    readonly head: string,
    readonly paths: PathTails,
    /** From a file to the commit that removed it, newest first. Without a commit, the last one still has the file. */
    private readonly removals: Map<string, DatedCommit | undefined>,
    /** Why older commits could not be read, with the remedy. */
    readonly gap?: string,
  ) {}

  async fateOf(path: string, exists: (path: string) => boolean): Promise<Fate> {
    const { commit } = this.lastRemoval(path);
    let current: string | undefined = path;
    for (let step = 0; current && step < MAX_RENAMES_IN_A_ROW; step++) {
      current = await this.nextName(current);
      if (current && exists(current)) return { commit, renamed: current };
    }
    return { commit };
  }

  /** The commit that removed a file or a folder's last files, and how many those were. */
  lastRemoval(path: string): { commit?: DatedCommit; files: number } {
    if (this.removals.has(path)) return { commit: this.removals.get(path), files: 1 };
    return remember(this.folderRemovals, path, () => {
      const commits = [...this.removals].filter(([file]) => file.startsWith(`${path}/`)).map(([, commit]) => commit);
      const commit = commits.includes(undefined) ? undefined : commits[0];
      return { commit, files: commits.filter((other) => other === commit).length };
    });
  }

  private async nextName(path: string): Promise<string | undefined> {
    const isBelow = (file: string) => file === path || file.startsWith(`${path}/`);
    const { commit, files } = this.lastRemoval(path);
    const renames = await (commit
      ? remember(this.renamesByCommit, commit.id, () => this.renames('diff-tree', '-r', '--no-commit-id', commit.id))
      : this.renames('diff-index', '--cached', this.head));

    // A folder has moved if most of its last files went to one place.
    const votes = new Map<string, number>();
    for (const [from, to] of renames.filter(([from]) => isBelow(from))) {
      const rest = from.slice(path.length);
      const name = to.slice(0, to.length - rest.length);
      if (to.endsWith(rest)) votes.set(name, (votes.get(name) ?? 0) + 1);
    }
    return [...votes].find(([, count]) => count > files / 2)?.[0];
  }

  private async renames(command: string, ...args: string[]): Promise<Rename[]> {
    const { output } = await this.git(command, ...RENAME_OPTIONS, ...args);
    return Array.from(output.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g), ([, from = '', to = '']) => [from, to]);
  }
}

// Reading all of history takes about a second for 20,000 commits.
const histories = new LRUCache<string, Promise<History>>({ max: 4 });

/** Undefined without git or without a commit. */
export async function readHistory({ workspace: { git, commit = 'HEAD' }, root }: Gate): Promise<History | undefined> {
  if (!git) return undefined;
  const run: Run = (...args) => git(root, args);
  const state = await run('rev-parse', '--is-shallow-repository', '--verify', commit);
  if (!state.ok) return undefined;
  return remember(histories, `${root}\0${state.output}`, () =>
    readLog(run, state.output.trim().split('\n')[1] ?? commit, state.output.startsWith('true')),
  );
}

/** Why git refuses the repository or lacks its old files, with the remedy. */
export async function readCloneGap({ workspace: { git, commit = 'HEAD' }, root }: Gate): Promise<string | undefined> {
  const state = await git?.(root, ['rev-parse', '--git-dir']);
  if (!git || !state) return undefined;
  if (!state.ok) {
    const top = /(?:dubious ownership in repository at|unsafe repository) \(?'(.*)'/.exec(state.error)?.[1];
    return (
      top &&
      `git refuses this repository, since another user owns it. If you trust it, run "git config --global --add safe.directory '${top}'"`
    );
  }
  const partial = await git(root, ['config', '--get-regexp', PARTIAL_CLONE_KEY.source]);
  if (!partial.ok) return undefined;
  // The setting stays after the rest is fetched.
  const missing = await git(root, ['rev-list', '--objects', '--quiet', '--missing=print', commit, '--']);
  return missing.ok && !missing.output
    ? undefined
    : 'this is a partial clone. Run "git fetch --refetch --no-filter", or clone without "--filter"';
}

async function readLog(git: Run, last: string, isShallow: boolean): Promise<History> {
  const log = await git(...LOG, last, '--');
  const removals = new Map<string, DatedCommit | undefined>();
  let commit: DatedCommit | undefined;
  for await (const records of batchesOf(log.output.matchAll(/([AD])\0([^\0]+)\0|([\da-f]{40,})@(\d+)\0/g))) {
    for (const [, status, file, id = '', seconds] of records) {
      if (!file) commit = { id, seconds: Number(seconds) };
      else if (!removals.has(file)) removals.set(file, status === 'D' ? commit : undefined);
    }
  }
  const gap = isShallow
    ? 'this is a shallow clone. Run "git fetch --unshallow", or set "fetch-depth: 0" in GitHub Actions'
    : log.ok
      ? undefined
      : `git could not read all of its history (${log.error}). Try "git log --name-status" yourself`;
  return new History(git, last, await PathTails.of(removals.keys()), removals, gap);
}
