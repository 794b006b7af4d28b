import { problem, type Problem } from '../base/problems';
import { refusalMessage, type Gate, type GateVerdict } from '../workspace/gate';
import { childOf, relativeInside } from '../workspace/paths';
import { readRecentCommits, type RecentCommits } from './history';
import { listProject } from './projectListing';

export interface Stamp {
  /** Differs whenever the text does. Absent when that cannot be promised, so the file is read each time. */
  version?: string;
  size: number;
  /** Spares the read that follows a second look at the disk. */
  verdict?: GateVerdict;
}

/** The tree that is indexed: a project behind its gate, or a commit. Paths are relative to the root. */
export interface SourceTree {
  /** Sorted. It may be the same array for as long as no file comes or goes. */
  list(signal?: AbortSignal): Promise<string[]>;
  /** Names what the last `list` left out and a user would expect. */
  leftOut?(): Problem[];
  /** The version that `stamp` would give, if a glance tells it. */
  knownVersion?(path: string): string | undefined;
  /** Undefined when the file is gone or not allowed. */
  stamp(path: string): Promise<Stamp | undefined>;
  /** For the index alone. Undefined for binary data. A tree that has lost the stamp's version may give a problem. */
  read(path: string, stamp?: Partial<Stamp>): Promise<string | Problem | undefined>;
  /** All that is rendered comes from here. It has as many lines as the original. */
  readRedacted(path: string): Promise<{ text: string; problems: Problem[] } | undefined>;
  relative(absolute: string): string | undefined;
  ignoresCase?: boolean;
  /** `known` itself while that still holds. Empty without git. */
  history(known: RecentCommits): Promise<RecentCommits>;
}

/**
 * Lists the tree each time, and knows a file by its size and time. `quick` may remember where folders really are. What
 * is sent is read through `gate`, which looks each time.
 */
export function gateSource(gate: Gate, quick = gate): SourceTree {
  const { root, workspace } = gate;
  let leftOut: Problem[] = [];
  return {
    async list(signal) {
      const { paths, problems } = await listProject(quick, signal);
      leftOut = problems;
      return paths;
    },
    leftOut: () => leftOut,
    relative: (absolute) => relativeInside(root, absolute, workspace.ignoresCase),
    ignoresCase: workspace.ignoresCase,
    history: (known) => readRecentCommits(workspace, root, known),

    async stamp(path) {
      const file = await quick.judge(childOf(root, path));
      if (file.state !== 'allowed' || file.kind !== 'file') return undefined;
      const unsaved = workspace.unsavedText(file.realPath);
      if (unsaved !== undefined) return { size: unsaved.length };
      return { size: file.size, version: `${file.size}:${file.modified}`, verdict: file };
    },

    read: (path, stamp) => readToIndex(quick, path, stamp?.verdict),

    async readRedacted(path) {
      const file = await gate.read(childOf(root, path));
      return file.state === 'loaded' ? file : undefined;
    },
  };
}

export async function readToIndex(gate: Gate, path: string, verdict?: GateVerdict): ReturnType<SourceTree['read']> {
  const file = await gate.readPlain(childOf(gate.root, path), verdict);
  if (file.state === 'loaded') return file.text;
  return file.state === 'unreadable' && !file.binary
    ? problem('index.skipped', refusalMessage(path, file), { path })
    : undefined;
}
