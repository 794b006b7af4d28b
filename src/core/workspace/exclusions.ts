import { remember } from '../base/memoize';
import { batchesOf } from '../base/pauses';
import type { Explanation } from '../base/problems';
import { repositoryOfWorktree } from './checkouts';
import { credentialTest } from './credentials';
import { IgnoreTree, folderPrefixOf } from './ignoreTree';
import { childOf, relativeInside } from './paths';
import { foldersUpFrom } from './projectRoot';
import type { Workspace } from './workspace';

type PathTest = (path: string) => boolean;

const FORBIDDING_FILES = ['.hermesignore', '.cursorignore'];

/** What one project root forbids, and what it only counts as noise. */
export class Exclusions {
  private readonly forbidding: IgnoreTree[];
  private readonly gitignore: IgnoreTree;
  private readonly aiderignore: IgnoreTree;
  private readonly isCredential;
  private readonly withoutIgnoreFiles = new Set<string>();
  private enclosing?: Promise<Exclusions | undefined>;

  constructor(
    private readonly workspace: Workspace,
    readonly root: string,
    /** Nothing above the root is read. */
    private readonly staysInside = false,
  ) {
    const treeOf = (name: string, strict = false) =>
      new IgnoreTree(workspace, root, name, strict, this.withoutIgnoreFiles);
    this.forbidding = FORBIDDING_FILES.map((name) => treeOf(name, true));
    this.gitignore = treeOf('.gitignore');
    this.aiderignore = treeOf('.aiderignore');
    this.isCredential = credentialTest(workspace);
  }

  /** Why `path` is forbidden, if it is. `where` follows the name of the ignore file. */
  async forbids(path: string, isDirectory: boolean, where = ''): Promise<Required<Explanation> | undefined> {
    if (this.isCredential(path, isDirectory))
      return { reason: 'may hold credentials, so it is never read', remedy: 'Use a copy without them' };
    const relative = this.relative(path);
    for (const tree of this.forbidding) {
      if (await tree.matches(relative, isDirectory))
        return { reason: `is excluded by ${tree.fileName}${where}`, remedy: 'Edit that file to allow it' };
    }
    return (await this.outer())?.forbids(path, isDirectory, ' in a repository around this one');
  }

  /** What a repository forbids stays forbidden in a submodule or clone inside it that is opened on its own. */
  private outer(): Promise<Exclusions | undefined> {
    return (this.enclosing ??= (async () => {
      const { workspace, root } = this;
      // A worktree has its own copy of the ignore files.
      if (this.staysInside || (await repositoryOfWorktree(workspace, root))) return undefined;
      // A damaged repository counts too, since this errs towards hiding.
      for (const folder of foldersUpFrom(workspace, root).slice(1).reverse())
        if (await workspace.stat(childOf(folder, '.git'))) return new Exclusions(workspace, folder, true);
      return undefined;
    })());
  }

  async isGitignored(path: string, isDirectory: boolean): Promise<boolean> {
    return this.gitignore.matches(this.relative(path), isDirectory);
  }

  async isNoise(path: string, isDirectory: boolean): Promise<boolean> {
    return (await this.isGitignored(path, isDirectory)) || this.aiderignore.matches(this.relative(path), isDirectory);
  }

  /** Filters a list from git, which has already applied `.gitignore`. Paths are relative to the root. */
  async listable(files: Iterable<string>): Promise<string[]> {
    const tests = new Map<string, Promise<PathTest[]>>();
    const testsFor = (prefix: string): Promise<PathTest[]> =>
      remember(tests, prefix, () => this.testsIn(prefix, testsFor));
    const kept: string[] = [];
    for await (const batch of batchesOf(files)) {
      // The folders of a batch are looked at side by side.
      const prefixes = [...new Set(batch.map(folderPrefixOf))];
      const ready = new Map(
        await Promise.all(prefixes.map(async (prefix) => [prefix, await testsFor(prefix)] as const)),
      );
      for (const file of batch) {
        const isExcluded = ready.get(folderPrefixOf(file))?.some((test) => test(file));
        if (isExcluded === false && !this.isCredential(childOf(this.root, file), false)) kept.push(file);
      }
    }
    const outer = await this.outer();
    if (!outer) return kept;
    const allowed: string[] = [];
    for await (const batch of batchesOf(kept))
      for (const file of batch) if (!(await outer.forbids(childOf(this.root, file), false))) allowed.push(file);
    return allowed;
  }

  /** One listing of a folder is quicker than a look for each kind of ignore file, and most folders hold none. */
  private async testsIn(prefix: string, testsFor: (prefix: string) => Promise<PathTest[]>): Promise<PathTest[]> {
    if (prefix) {
      const above = await testsFor(folderPrefixOf(prefix.slice(0, -1)));
      if (above.some((test) => test(prefix))) return [() => true];
      const entries = await this.workspace.readDirectory(childOf(this.root, prefix.slice(0, -1)));
      // A folder that cannot be listed may still hold one.
      if (entries.length > 0 && !entries.some(({ name }) => /^\..*ignore$/i.test(name))) {
        this.withoutIgnoreFiles.add(prefix);
        return above;
      }
    }
    return Promise.all([...this.forbidding, this.aiderignore].map((tree) => tree.testFor(prefix)));
  }

  private relative(path: string): string {
    return relativeInside(this.root, path, this.workspace.ignoresCase) ?? '';
  }
}
