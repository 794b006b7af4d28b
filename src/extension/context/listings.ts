import * as vscode from 'vscode';
import { remember } from '../../core/base/memoize';
import type { ProjectFiles } from '../../core/context/checks/projectFiles';
import { relativeInside } from '../../core/workspace/paths';
import { batched } from '../batched';
import { logFailure } from '../log';
import type { Project } from '../workspace/project';
import type { FileEvent, Projects } from '../workspace/projects';

const DELAY = 1500;

/** What the checks know of each project's code. It lasts through typing, until a save, a commit or a branch switch. */
export class Listings implements vscode.Disposable {
  private readonly known = new Map<Project, ProjectFiles>();
  private readonly headWatchers = new Map<string, Promise<vscode.Disposable | undefined>>();
  private readonly outdateSoon = batched(DELAY, () => this.outdate());
  private afterSaves?: NodeJS.Timeout;

  constructor(
    private readonly projects: Projects,
    private readonly onOutdated: () => void,
  ) {}

  /** Ask only for a project that has rules, since this runs git. */
  async of(project: Project): Promise<ProjectFiles> {
    const { ProjectFiles } = await import('./lazyLoader');
    const { root } = project;
    remember(this.headWatchers, root, () => this.watchHead(root)).catch(logFailure('Watching for commits'));
    return remember(this.known, project, () => new ProjectFiles(this.projects.gate(project)));
  }

  follow({ path, kind }: FileEvent): void {
    if (path.includes('/node_modules/')) return;
    if (kind !== 'changed' || path.endsWith('ignore')) this.outdateSoon();
    else this.followSave(path).catch(logFailure('Following a save'));
  }

  clear(): void {
    this.known.clear();
  }

  /** For a change of the folders, or of the trust in them. */
  reset(): void {
    this.clear();
    for (const watcher of this.headWatchers.values()) void watcher.then((each) => void each?.dispose());
    this.headWatchers.clear();
  }

  dispose(): void {
    this.reset();
    this.outdateSoon.dispose();
    clearTimeout(this.afterSaves);
  }

  private outdate(): void {
    clearTimeout(this.afterSaves);
    this.clear();
    this.onOutdated();
  }

  /** An ignored file, such as a log, tells the checks nothing. Auto save is waited out. */
  private async followSave(path: string): Promise<void> {
    for (const [{ root }, files] of [...this.known]) {
      const inside = relativeInside(root, path);
      if (!inside || !(await files.tails()).has(inside)) continue;
      clearTimeout(this.afterSaves);
      this.afterSaves = setTimeout(() => this.outdate(), DELAY);
    }
  }

  /** Git's folder lies outside the workspace for a worktree, a submodule, or a folder below the root. */
  private async watchHead(root: string): Promise<vscode.Disposable | undefined> {
    const found = await this.projects.workspace.git?.(root, ['rev-parse', '--absolute-git-dir']);
    if (!found?.ok) return undefined;
    const folder = vscode.Uri.file(found.output.replace(/\n$/, ''));
    // A switch rewrites HEAD, and every move of the branch adds a line to logs/HEAD.
    const watchers = [folder, vscode.Uri.joinPath(folder, 'logs')].map((base) => {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(base, 'HEAD'));
      watcher.onDidCreate(this.outdateSoon);
      watcher.onDidChange(this.outdateSoon);
      return watcher;
    });
    return vscode.Disposable.from(...watchers);
  }
}
