import { ExplainedError, problem, type Problem } from '../../base/problems';
import { isCheckout, PARTIAL_CLONE_KEY } from '../../workspace/checkouts';
import type { Gate } from '../../workspace/gate';
import { childOf, directoriesBetween, relativeInside } from '../../workspace/paths';
import type { Git, GitOptions, GitResult } from '../../workspace/workspace';
import type { ReferenceHost } from '../reference';
import { prefixOf } from '../roots';

export class NoRepository extends ExplainedError {}
export class NotInClone extends ExplainedError {}

const FETCH_THE_REST = 'Run git fetch --refetch --no-filter to get them';
/** A warning, since the rest is still sent. */
export const PATCHES_NOT_IN_CLONE: Problem = {
  ...problem(
    'reference.failed',
    `Some patches are left out: this partial clone lacks old versions. ${FETCH_THE_REST}.`,
  ),
  severity: 'warning',
};
/** The first line of git's complaint, which differs with its version and with what it was reading. */
const LACKS_OBJECT = /lazy fetch|promisor|transport '.*' not allowed|unable to read|bad (tree )?object/;

/** For `catch`: a partial clone that lacks what was asked for gives what `instead` does. */
export const ifNotInClone =
  <T>(instead: () => T) =>
  (error: unknown): T => {
    if (error instanceof NotInClone) return instead();
    throw error;
  };

/** Git at a project root or in a submodule. A failure throws an error that names the cause and the remedy. */
export class Repository {
  /** The names of the filter programs that its settings define. None of them is ever run. */
  filters: string[] = [];
  /** A partial clone lacks old versions, and git fails where it needs one, since it may not fetch. */
  isPartial = false;

  private constructor(
    readonly gate: Gate,
    private readonly folder: string,
    /** What the names of its files start with: empty, or ending in a slash. */
    readonly prefix: string,
    private readonly git: Git,
    readonly signal?: AbortSignal,
  ) {}

  static async open(host: ReferenceHost, root = host.gate.root): Promise<Repository> {
    const { gate, signal } = host;
    const { git } = gate.workspace;
    if (!git || gate.policy.restricted)
      throw new ExplainedError('git does not run in Restricted Mode', 'Trust the workspace first');
    // Left to itself, git would climb to a repository above the project.
    if (!(await isCheckout(gate.workspace, root))) {
      throw new NoRepository('this project is not a git repository', 'Run git init, or mention files instead');
    }
    return new Repository(gate, root, prefixOf(host, root), git, signal).prepared();
  }

  /** The innermost repository that holds `path`, a real path under `root`. */
  static async holding(host: ReferenceHost, root: string, path: string): Promise<Repository> {
    const { workspace } = host.gate;
    for (const folder of directoriesBetween(root, path, workspace.ignoresCase).slice(1).reverse())
      if (await isCheckout(workspace, folder)) return Repository.open(host, folder);
    return Repository.open(host, root);
  }

  submodule(path: string): Promise<Repository> {
    return new Repository(this.gate, this.pathOf(path), `${this.prefix}${path}/`, this.git, this.signal).prepared();
  }

  private async prepared(): Promise<this> {
    await this.run(['rev-parse', '--git-dir']);
    const keys = await this.list(['config', '-z', '--list', '--name-only']);
    this.isPartial = keys.some((key) => PARTIAL_CLONE_KEY.test(key));
    this.filters = [...new Set(keys.flatMap((key) => /^filter\.(.*)\.(?:clean|process)$/s.exec(key)?.[1] ?? []))];
    // A command line cannot spell these names, so their programs could not be switched off.
    if (this.filters.some((name) => /[=\ufffd]/.test(name)))
      throw new ExplainedError(
        'a git filter here has a name with = or invalid text',
        'Rename it in the git configuration',
      );
    return this;
  }

  attempt(args: string[], options?: GitOptions): Promise<GitResult> {
    const withoutFilters = this.filters.flatMap((name) =>
      ['clean=', 'process=', 'required=false'].flatMap((setting) => ['-c', `filter.${name}.${setting}`]),
    );
    const all = ['--literal-pathspecs', ...withoutFilters, ...args];
    return this.git(this.pathOf(''), all, { ...options, signal: this.signal });
  }

  async run(args: string[], options?: GitOptions): Promise<string> {
    const result = await this.attempt(args, options);
    if (result.ok) return result.output;
    if (this.isPartial && LACKS_OBJECT.test(result.error))
      throw new NotInClone('this partial clone lacks the old versions that it needs', FETCH_THE_REST);
    throw new ExplainedError(result.error, 'Check that git works in this project');
  }

  /** For output that `-z` separates. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split('\0').slice(0, -1);
  }

  /** Undefined when `ref` names no commit. */
  async commitOf(ref: string): Promise<string | undefined> {
    const result = await this.attempt(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
    return result.ok && /^[\da-f]+\n$/.test(result.output) ? result.output.trim() : undefined;
  }

  async emptyTree(): Promise<string> {
    return (await this.run(['hash-object', '-t', 'tree', '--stdin'], { input: '' })).trim();
  }

  /** What uncommitted work is compared with, also before the first commit. */
  async head(): Promise<string> {
    return (await this.commitOf('HEAD')) ?? this.emptyTree();
  }

  pathOf(relative: string): string {
    return childOf(this.folder, relative);
  }

  /** `path` is a real path inside it. */
  relative(path: string): string {
    return relativeInside(this.folder, path, this.gate.workspace.ignoresCase) ?? '';
  }
}
