import type { Gate, Refusal } from '../../workspace/gate';
import { isInside } from '../../workspace/paths';
import type { FileInfo } from '../../workspace/workspace';
import { FileFinder, type ReadFile } from '../assistants/fileFinder';

/** The names that assistants give to one person's rules and settings. */
const PERSONAL = /\.(local\.(md|json)|override\.md)$/i;

/** Finds only what every teammate has: nothing outside the project, and no personal file that git ignores. */
export class SharedFileFinder extends FileFinder {
  constructor(gate: Gate) {
    super(gate.with({ switchedOff: undefined, approved: undefined, otherRoots: undefined }));
  }

  override async stat(path: string): Promise<FileInfo | undefined> {
    const { gate } = this;
    if (!isInside(gate.root, path)) return undefined;
    if (PERSONAL.test(path) && (await gate.exclusionsOf(gate.root).isGitignored(path, false))) return undefined;
    const info = await super.stat(path);
    return info && isInside(gate.root, info.realPath) ? info : undefined;
  }

  override read(file: string): Promise<ReadFile | Refusal> {
    return super.read(file, false);
  }
}
