import { LRUCache } from 'lru-cache';
import { remember } from '../../base/memoize';
import { batchesOf } from '../../base/pauses';
import type { Gate } from '../../workspace/gate';
import type { Git } from '../../workspace/workspace';
import { PathTails } from './pathTails';

const MAX_RENAMES_IN_A_ROW = 8;
// Git compares every removed file of a commit with every added one. Past this many it finds only unchanged files.
const RENAME_OPTIONS = ['-M', '-l400', '-z', '--name-status', '--diff-filter=R', '--relative'];
const LOG = 'log -z --format=%H --name-status --no-renames --relative --root --diff-filter=AD'.split(' ');

type Run = (...args: string[]) => ReturnType<Git>;
type Rename = [from: string, to: string];

/** Every path that git has tracked up to one commit. Paths are relative to the project root. */
export class History {
  private readonly renamesByCommit = new Map<string, Promise<Rename[]>>();

  constructor(
    private readonly git: Run,
    readonly paths: PathTails,
    /** From a file to the commit that removed it, newest first. Without a commit, the last one still has the file. */
    private readonly removals: Map<string, string | undefined>,
    /** Why older commits could not be read, with the remedy. */
    readonly gap?: string,
  ) {}

  /** Where a file or folder is now, if git shows that it was renamed. */
  async renamed(path: string, exists: (path: string) => boolean): Promise<string | undefined> {
    let current: string | undefined = path;
    for (let step = 0; current && step < MAX_RENAMES_IN_A_ROW; step++) {
      current = await this.nextName(current);
      if (current && exists(current)) return current;
    }
    return undefined;
  }

  private async nextName(path: string): Promise<string | undefined> {
    const isBelow = (file: string) => file === path || file.startsWith(`${path}/`);
    const removals = [...this.removals].filter(([file]) => isBelow(file)).map(([, commit]) => commit);
    const commit = removals.includes(undefined) ? undefined : removals[0];
    const renames = await (commit
      ? remember(this.renamesByCommit, commit, () => this.renames('diff-tree', '-r', '--no-commit-id', commit))
      : this.renames('diff-index', '--cached', 'HEAD'));

    // A folder has moved if most of its last files went to one place.
    const votes = new Map<string, number>();
    for (const [from, to] of renames.filter(([from]) => isBelow(from))) {
      const rest = from.slice(path.length);
      const name = to.slice(0, to.length - rest.length);
      if (to.endsWith(rest)) votes.set(name, (votes.get(name) ?? 0) + 1);
    }
    const lastFiles = removals.filter((other) => other === commit).length;
    return [...votes].find(([, count]) => count > lastFiles / 2)?.[0];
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
  return remember(histories, `${root}\0${state.output}`, () => readLog(run, commit, state.output.startsWith('true')));
}

async function readLog(git: Run, last: string, isShallow: boolean): Promise<History> {
  const log = await git(...LOG, last, '--');
  const removals = new Map<string, string | undefined>();
  let commit: string | undefined;
  for await (const records of batchesOf(log.output.matchAll(/([AD])\0([^\0]+)\0|([\da-f]{40,})\0/g))) {
    for (const [, status, file, hash] of records) {
      if (!file) commit = hash;
      else if (!removals.has(file)) removals.set(file, status === 'D' ? commit : undefined);
    }
  }
  const gap = isShallow
    ? 'this is a shallow clone. Run "git fetch --unshallow", or set "fetch-depth: 0" in GitHub Actions'
    : log.ok
      ? undefined
      : `git could not read all of its history (${log.error}). Try "git log --name-status" yourself`;
  return new History(git, await PathTails.of(removals.keys()), removals, gap);
}
