import { remember } from '../../base/memoize';
import type { Gate } from '../../workspace/gate';
import { listFiles } from '../../workspace/listing';
import { readCloneGap, readHistory, type History } from './history';
import { PathTails } from './pathTails';

/** Which files a project has and had, relative to its root. Each answer is worked out once, when first asked for. */
export class ProjectFiles {
  private listing?: Promise<string[]>;
  private index?: Promise<PathTails>;
  private log?: Promise<History | undefined>;
  private cloneGap?: Promise<string | undefined>;
  private readonly facts = new Map<unknown, Promise<unknown>>();

  constructor(private readonly gate: Gate) {}

  /** Whatever `read` makes of the listed files. */
  once<T>(read: (gate: Gate, files: string[]) => Promise<T>): Promise<T> {
    return remember(this.facts, read, async () => read(this.gate, await this.list())) as Promise<T>;
  }

  /** With those that a sparse checkout leaves off the disk. */
  list(): Promise<string[]> {
    const { workspace, root } = this.gate;
    return (this.listing ??= Promise.all([listFiles(this.gate, root), workspace.git?.(root, ['ls-files', '-zt'])]).then(
      ([files, tracked]) => [...new Set([...files, ...(tracked?.output.match(/(?<=(?:^|\0)S )[^\0]+/g) ?? [])])],
    ));
  }

  tails(): Promise<PathTails> {
    return (this.index ??= this.list().then((files) => PathTails.of(files)));
  }

  /** Why the history is not whole, with the remedy. */
  async gap(): Promise<string | undefined> {
    return (await (this.cloneGap ??= readCloneGap(this.gate))) ?? (await this.history())?.gap;
  }

  history(): Promise<History | undefined> {
    return (this.log ??= readHistory(this.gate));
  }
}
