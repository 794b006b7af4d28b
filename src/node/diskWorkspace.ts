import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { toCorePath } from '../core/workspace/paths';
import type { DirectoryEntry, Workspace } from '../core/workspace/workspace';
import { hermesHome } from './dataFolder';
import { runGit } from './git';

export interface DiskOptions {
  /** Restricted Mode: git is not run. */
  restricted?: boolean;
  /** Blocking calls are several times faster, and suit a worker or the command line. */
  blocking?: boolean;
  unsavedText?: Workspace['unsavedText'];
}

const blockingCalls = {
  stat: (file: string) => fs.statSync(file, { throwIfNoEntry: false }),
  realpath: (file: string) => fs.realpathSync.native(file),
  readFile: (file: string) => fs.readFileSync(file),
  readdir: (directory: string) => fs.readdirSync(directory, { withFileTypes: true }),
};

const waitingCalls = {
  stat: (file: string) => fs.promises.stat(file),
  realpath: (file: string) => fs.promises.realpath(file),
  readFile: (file: string) => fs.promises.readFile(file),
  readdir: (directory: string) => fs.promises.readdir(directory, { withFileTypes: true }),
};

export function createDiskWorkspace({ restricted, blocking, unsavedText }: DiskOptions = {}): Workspace {
  const calls = blocking ? blockingCalls : waitingCalls;
  return {
    home: realPathOf(os.homedir()),
    hermesHome: realPathOf(hermesHome()),
    ignoresCase: process.platform === 'win32' || process.platform === 'darwin',
    git: restricted ? undefined : runGit,
    variable: (name) => process.env[name],
    unsavedText: unsavedText ?? (() => undefined),
    readBytes: async (file) => calls.readFile(file),

    async readPart(file, position, length) {
      const handle = await fs.promises.open(file);
      const reading = handle.read({ buffer: Buffer.alloc(length), position });
      const { buffer, bytesRead } = await reading.finally(() => handle.close());
      return buffer.subarray(0, bytesRead);
    },

    async stat(file) {
      try {
        const stats = await calls.stat(file);
        if (!stats) return undefined;
        const realPath = fromNative(await calls.realpath(file));
        return { realPath, kind: kindOf(stats), size: stats.size, modified: Math.max(stats.mtimeMs, stats.ctimeMs) };
      } catch {
        return undefined;
      }
    },

    async readDirectory(directory) {
      try {
        const entries = await calls.readdir(directory);
        return entries.map((entry): DirectoryEntry => ({
          name: entry.name,
          kind: entry.isSymbolicLink() ? 'link' : kindOf(entry),
        }));
      } catch {
        return [];
      }
    },
  };
}

/** The real path in the core's form. The part that does not exist is kept as it is. */
export function realPathOf(file: string): string {
  const absolute = path.resolve(file);
  try {
    return fromNative(fs.realpathSync.native(absolute));
  } catch {
    const parent = path.dirname(absolute);
    return fromNative(parent === absolute ? absolute : path.join(realPathOf(parent), path.basename(absolute)));
  }
}

// Elsewhere a backslash is an ordinary letter, and reading it as a separator would name another file.
const fromNative = (file: string) => (process.platform === 'win32' ? toCorePath(file) : file);

function kindOf(entry: fs.Stats | fs.Dirent) {
  return entry.isFile() ? 'file' : entry.isDirectory() ? 'directory' : 'other';
}
