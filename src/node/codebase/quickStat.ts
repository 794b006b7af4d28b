import fs from 'node:fs';
import { childOf } from '../../core/workspace/paths';
import type { FileInfo, Workspace } from '../../core/workspace/workspace';
import { settledMarkOf, type Mark } from './marks';

/** The mark comes with the look at an ordinary file, which spares a second look. */
export type MarkedInfo = FileInfo & { mark?: Mark };

/**
 * For one job that looks at every file: the real path of what is no link follows from its folder's, which is found once.
 * Where letter case is ignored only the system knows a name's real spelling, so nothing is saved there.
 */
export function withQuickStat(disk: Workspace): Workspace {
  if (disk.ignoresCase) return disk;
  const realFolders = new Map<string, string | undefined>();
  const realFolderOf = async (folder: string) => {
    if (!realFolders.has(folder)) realFolders.set(folder, (await disk.stat(folder))?.realPath);
    return realFolders.get(folder);
  };
  return {
    ...disk,
    async stat(file): Promise<MarkedInfo | undefined> {
      const since = Date.now();
      const stats = lookAt(file);
      if (!stats) return undefined;
      const slash = file.lastIndexOf('/');
      const parent = file.slice(0, slash);
      const folder = stats.isFile() && (realFolders.get(parent) ?? (await realFolderOf(parent)));
      if (!folder) return disk.stat(file);
      const realPath = childOf(folder, file.slice(slash + 1));
      const modified = Math.max(stats.mtimeMs, stats.ctimeMs);
      return { realPath, kind: 'file', size: stats.size, modified, mark: settledMarkOf(stats, since) };
    },
    async readDirectory(folder) {
      const [entries, real] = [await disk.readDirectory(folder), await realFolderOf(folder)];
      for (const { name, kind } of entries)
        if (real && kind === 'directory') realFolders.set(childOf(folder, name), childOf(real, name));
      return entries;
    },
  };
}

function lookAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
