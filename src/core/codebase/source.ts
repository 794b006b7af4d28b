import { problem, type Problem } from '../base/problems';
import type { Gate, Verdict } from '../workspace/gate';
import { listFiles } from '../workspace/listing';
import { childOf, relativeInside } from '../workspace/paths';
import { readRecentCommits, type RecentCommits } from './history';
import { findIgnoredClones } from './ignoredClones';

export interface Stamp {
  /** Differs whenever the text does. Absent when that cannot be promised, so the file is read each time. */
  version?: string;
  size: number;
  /** Spares the read that follows a second look at the disk. */
  verdict?: Verdict;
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
        ? problem('index.skipped', `${path} ${file.reason}.`, { path })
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
