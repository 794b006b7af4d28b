import { remember } from '../../base/memoize';
import { CachedWorkspace } from '../../workspace/cachedWorkspace';
import type { FileChange } from '../../workspace/changes';
import { Gate } from '../../workspace/gate';
import { withChanges } from '../../workspace/overlaidWorkspace';
import { isInside, relativeInside, resolveFrom } from '../../workspace/paths';
import { IncludeGraph } from '../includes/includeGraph';
import { SharedFileFinder } from '../team/sharedFileFinder';
import { generatorOf } from './generators';

/** A file's whole new text, or none to remove it. `why` tells the user what the edit is for. */
export interface PlannedEdit {
  file: string;
  text: string | undefined;
  why: string;
}

/** The project as it would be after some edits. It never changes, so that an edit can be tried and dropped. */
export class ProjectDraft {
  readonly finder: SharedFileFinder;
  readonly gate: Gate;
  readonly graph: IncludeGraph;

  private constructor(
    private readonly disk: Gate,
    readonly edits: PlannedEdit[],
    /** Git knows of more than `.gitignore`, and of the files that are tracked in spite of it. */
    readonly isIgnored: (file: string) => Promise<boolean>,
  ) {
    const changes = edits.map(({ file, text }) => ({ file, after: text }));
    const workspace = edits.length > 0 ? withChanges(disk.workspace, changes) : disk.workspace;
    this.finder = new SharedFileFinder(new Gate(workspace, disk.policy));
    this.gate = this.finder.gate;
    this.graph = new IncludeGraph(this.gate);
  }

  static of({ workspace, policy }: Gate): ProjectDraft {
    const cached = workspace.overlay ? workspace : new CachedWorkspace(workspace);
    const disk = new Gate(cached, policy);
    return new ProjectDraft(disk, [], ignoreTestOf(disk));
  }

  with(edits: PlannedEdit[]): ProjectDraft {
    return edits.length > 0 ? new ProjectDraft(this.disk, [...this.edits, ...edits], this.isIgnored) : this;
  }

  async textOf(file: string): Promise<string | undefined> {
    const read = await this.gate.readUnredacted(file);
    return read.state === 'loaded' ? read.text : undefined;
  }

  /** Completes a sentence that starts with the file's path. */
  async whyUnwritable(file: string): Promise<string | undefined> {
    const { gate } = this;
    const read = await gate.readUnredacted(file);
    if (read.state !== 'loaded' && read.state !== 'missing') return read.reason.split('. ')[0];
    const realPath = read.state === 'loaded' ? read.realPath : await gate.realPathOfMissing(file);
    if (realPath !== file || !isInside(gate.root, file) || (await this.isBrokenPath(file))) return 'is behind a link';
    if (read.state === 'loaded' && read.invalidLine) return 'is not UTF-8';
    // A Windows checkout turns a link into a file that holds its target.
    const mayBeLink = read.state === 'loaded' && /^[\w./-]+\.md$/.test(read.text);
    if (mayBeLink && (await this.finder.stat(resolveFrom(file, `../${read.text}`))))
      return 'is a link that git checked out as text';
    if (await this.isIgnored(file)) return 'is ignored by git';
    const generator = await generatorOf(this.finder, file, read.state === 'loaded' ? read.text : '');
    return generator && `is written by ${generator}`;
  }

  /** Whether a name on the way is a link that leads nowhere, or a file in the place of a folder. */
  private async isBrokenPath(file: string): Promise<boolean> {
    const { workspace, root } = this.gate;
    let folder = root;
    for (const name of file.slice(root.length).split('/').filter(Boolean)) {
      if (!(await workspace.readDirectory(folder)).some((entry) => entry.name === name)) return false;
      folder = resolveFrom(folder, name);
      if ((await workspace.stat(folder))?.kind !== (folder === file ? 'file' : 'directory')) return true;
    }
    return false;
  }

  /** What differs from the disk. */
  async changes(): Promise<(FileChange & { reasons: string[] })[]> {
    const changes = [];
    for (const file of new Set(this.edits.map((edit) => edit.file))) {
      const own = this.edits.filter((edit) => edit.file === file);
      const read = await this.disk.readUnredacted(file);
      const [before, after] = [read.state === 'loaded' ? read.text : undefined, own.at(-1)?.text];
      if (before !== after) changes.push({ file, before, after, reasons: [...new Set(own.map(({ why }) => why))] });
    }
    return changes;
  }
}

function ignoreTestOf(disk: Gate): (file: string) => Promise<boolean> {
  const { workspace, root } = disk;
  const known = new Map<string, Promise<boolean>>();
  let tracked: Promise<Set<string>> | undefined;
  return (file) =>
    remember(known, file, async () => {
      // A tracked file is never ignored, which spares a run of git for each rule of a large project.
      tracked ??= Promise.resolve(workspace.git?.(root, ['ls-files', '-z'])).then(
        (all) => new Set(all?.output.split('\0')),
      );
      if ((await tracked).has(relativeInside(root, file) ?? file)) return false;
      const result = await workspace.git?.(root, ['check-ignore', '-q', '--', file]);
      if (result?.ok || result?.status === 1) return result.ok;
      return disk.exclusionsOf(root).isGitignored(file, false);
    });
}

/** `passage` at the end of a text, after a blank line. */
export const appended = (text: string | undefined, passage: string): string =>
  `${text?.trim() ? `${text.replace(/\n?$/, '\n').replace(/\n?\n$/, '\n\n')}` : ''}${passage}\n`;
