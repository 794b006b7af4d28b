import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import type { GitOptions, GitResult } from '../../workspace/workspace';
import type { ReferenceHost } from '../reference';

/** Git at the project root. A failure throws an error that names the cause and the remedy. */
export class Repository {
  private constructor(
    readonly gate: Gate,
    readonly attempt: (args: string[], options?: GitOptions) => Promise<GitResult>,
  ) {}

  static async open({ gate, signal }: ReferenceHost): Promise<Repository> {
    const { git } = gate.workspace;
    if (!git || gate.policy.restricted)
      throw new Error('git does not run in Restricted Mode. Trust the workspace first');
    // Left to itself, git would climb to a repository above the project.
    if (!(await gate.workspace.stat(childOf(gate.root, '.git')))) {
      throw new Error('this project is not a git repository. Run git init, or mention files instead');
    }
    const repository = new Repository(gate, (args, options) => git(gate.root, args, { ...options, signal }));
    await repository.run(['rev-parse', '--git-dir']);
    return repository;
  }

  async run(args: string[], options?: GitOptions): Promise<string> {
    const result = await this.attempt(args, options);
    if (!result.ok) throw new Error(`${result.error}. Check that git works in this project`);
    return result.output;
  }

  /** For output that `-z` separates. */
  async list(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').slice(0, -1);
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
    return childOf(this.gate.root, relative);
  }
}
