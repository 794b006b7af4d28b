import { problem, type Problem } from '../base/problems';
import { isCheckout, isSecondCheckout } from '../workspace/checkouts';
import { isDependencyFolder } from '../workspace/dependencies';
import { refusalMessage, type Gate, type GateVerdict } from '../workspace/gate';
import { listFiles, listDirectory } from '../workspace/listing';
import { childOf, relativeInside } from '../workspace/paths';
import { readRecentCommits, type RecentCommits } from './history';

export interface Stamp {
  /** Differs whenever the text does. Absent when that cannot be promised, so the file is read each time. */
  version?: string;
  size: number;
  /** Spares the read that follows a second look at the disk. */
  verdict?: GateVerdict;
}

/** The tree that is indexed: a project behind its gate, or a commit. Paths are relative to the root. */
export interface SourceTree {
  /** Sorted. */
  list(signal?: AbortSignal): Promise<string[]>;
  /** Repositories inside the tree that `list` leaves out because they are ignored. */
  ignoredClones?(signal?: AbortSignal): Promise<string[]>;
  /** Undefined when the file is gone or not allowed. */
  stamp(path: string): Promise<Stamp | undefined>;
  /** For the index alone. Undefined for binary data. */
  read(path: string, stamp?: Stamp): Promise<string | Problem | undefined>;
  /** All that is rendered comes from here. It has as many lines as the original. */
  readRedacted(path: string): Promise<{ text: string; problems: Problem[] } | undefined>;
  relative(absolute: string): string | undefined;
  ignoresCase?: boolean;
  /** `known` itself while that still holds. Empty without git. */
  history(known: RecentCommits): Promise<RecentCommits>;
}

const LEVELS = 3;
const MAX_FOLDERS_A_LEVEL = 200;

/** `quick` may remember where folders really are. What is sent is read through `gate`, which looks each time. */
export function gateSource(gate: Gate, quick = gate): SourceTree {
  const { root, workspace } = gate;
  return {
    list: (signal) => listFiles(quick, root, signal),
    ignoredClones: (signal) => findIgnoredClones(quick, signal),
    relative: (absolute) => relativeInside(root, absolute, workspace.ignoresCase),
    ignoresCase: workspace.ignoresCase,
    history: (known) => readRecentCommits(workspace, root, known),

    async stamp(path) {
      const file = await quick.judge(childOf(root, path));
      if (file.state !== 'allowed' || file.kind !== 'file') return undefined;
      const unsaved = workspace.unsavedText(file.realPath);
      if (unsaved !== undefined) return { size: unsaved.length };
      const version = isSettled(file.modified) ? `${file.size}:${file.modified}` : undefined;
      return { size: file.size, version, verdict: file };
    },

    async read(path, stamp) {
      const file = await quick.readPlain(childOf(root, path), stamp?.verdict);
      if (file.state === 'loaded') return file.text;
      return file.state === 'unreadable' && !file.binary
        ? problem('index.skipped', refusalMessage(path, file), { path })
        : undefined;
    },

    async readRedacted(path) {
      const file = await gate.read(childOf(root, path));
      return file.state === 'loaded' ? file : undefined;
    },
  };
}

/** A second write within one tick of the file system's clock leaves the time as it was. Some tick every 2 s. */
function isSettled(modified: number): boolean {
  return Math.abs(Date.now() - modified) > (modified % 1000 === 0 ? 2000 : 20);
}

/** The repositories near the top of the folders that git ignores, relative to the root. */
export async function findIgnoredClones(gate: Gate, signal?: AbortSignal): Promise<string[]> {
  const { root, workspace } = gate;
  if (!workspace.git || !(await isCheckout(workspace, root))) return [];
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { output } = await workspace.git(root, args, { signal });
  let folders = output.split('\0').flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []));
  const clones = new Set<string>();
  for (let level = 1; level <= LEVELS; level++) {
    const below: string[] = [];
    for (const folder of folders.filter(mayHoldOwnCode).slice(0, MAX_FOLDERS_A_LEVEL)) {
      const path = childOf(root, folder);
      if (await gate.forbids(path, true)) continue;
      if (await isCheckout(workspace, path)) {
        if (!(await isSecondCheckout(workspace, root, path))) clones.add(folder);
      } else if (level < LEVELS) {
        for (const { name, kind } of await listDirectory(gate, path))
          if (kind === 'directory') below.push(`${folder}/${name}`);
      }
    }
    folders = below;
  }
  return [...clones].sort();
}

const mayHoldOwnCode = (folder: string) => !folder.split('/').some(isDependencyFolder);
