import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { isAbsolute } from 'pathe';
import { remember } from '../core/base/memoize';
import { listOf, printable } from '../core/base/text';
import type { Progress } from '../core/codebase/job';
import { isInside } from '../core/workspace/paths';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { isProjectFolder, ServedProject, type ServingOptions } from './servedProject';

export interface ChosenProject {
  project: ServedProject;
  /** Names the client's roots that the answer does not cover. Empty if there are none. */
  rootsNote: string;
}

/** The real path of a root. The protocol asks for a file address, and some clients give a plain path. */
export function folderOfRoot(root: string): string | undefined {
  try {
    const path = /^file:/i.test(root) ? fileURLToPath(root) : root.replace(/^~(?=[/\\])/, () => homedir());
    return isAbsolute(path) ? realPathOf(path.replace(/^\/(?=[a-z]:[/\\])/i, '')) : undefined;
  } catch {
    // Such as a file on another machine.
    return undefined;
  }
}

/** The projects that one server has opened, and which of them a call is about. */
export class ServedProjects {
  private readonly opened = new Map<string, Promise<ServedProject>>();

  constructor(
    private readonly options: ServingOptions,
    private readonly onProgress: (progress?: Progress) => void,
  ) {}

  /** Of several roots, the one that holds one of the call's absolute `paths`, else the one that the client works in. */
  async choose(roots: string[], paths: string[]): Promise<ChosenProject> {
    const { options } = this;
    const [usable, unusable]: [string[], string[]] = [[], []];
    for (const root of roots) {
      const folder = await this.usableFolder(root);
      if (folder) usable.push(folder);
      else unusable.push(printable(root));
    }
    const ownFolder = (await this.usableFolder(options.workspace ?? '')) ?? options.folder;
    const deepestFirst = usable.toSorted((a, b) => b.length - a.length);
    const holderOf = (path: string): string | undefined => deepestFirst.find((root) => isInside(root, path));
    const named = paths.map((path) => holderOf(realPathOf(path)));
    const folder = named.find(Boolean) ?? holderOf(ownFolder) ?? usable[0] ?? ownFolder;

    if (!(await this.usableFolder(folder))) await this.forget(folder);
    const opening = remember(this.opened, folder, () => ServedProject.open(folder, options, this.onProgress));
    opening.catch(() => this.opened.delete(folder));
    const project = await opening;

    const isAboutItAlone = named.length > 0 && named.every((holder) => holder === folder);
    const others = [...new Set(usable)].filter((root) => !isInside(project.root, root)).map(printable);
    const notes = [
      others.length > 0 && `It leaves out ${listOf(others, 20)}. To ask about one, give an absolute path in it.`,
      unusable.length > 0 && `These roots are no project folders on this machine: ${listOf(unusable, 20)}.`,
    ].filter(Boolean);
    const isWhole = isAboutItAlone || notes.length === 0;
    return { project, rootsNote: isWhole ? '' : [`This answer is about ${printable(folder)}.`, ...notes].join(' ') };
  }

  /** Saves each index. */
  async close(): Promise<void> {
    await Promise.all([...this.opened.keys()].map((folder) => this.forget(folder)));
  }

  /** Asked at every call, since a folder may be moved or deleted while the server runs. */
  private async usableFolder(root: string): Promise<string | undefined> {
    const folder = folderOfRoot(root);
    return folder && (await isProjectFolder(createDiskWorkspace({ blocking: true }), folder)) ? folder : undefined;
  }

  private async forget(folder: string): Promise<void> {
    const opening = this.opened.get(folder);
    this.opened.delete(folder);
    await opening?.then((project) => project.close()).catch(() => {});
  }
}
