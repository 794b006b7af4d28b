import fs from 'node:fs';
import { remember } from '../../core/memoize';
import { childOf } from '../../core/workspace/paths';
import type { Workspace } from '../../core/workspace/workspace';

/**
 * For one job that looks at every file: the real path of what is no link follows from its folder's, which is found once.
 * Where letter case is ignored only the system knows a name's real spelling, so nothing is saved there.
 */
export function withQuickStat(disk: Workspace): Workspace {
  if (disk.ignoresCase) return disk;
  const folders = new Map<string, ReturnType<Workspace['stat']>>();
  const stat: Workspace['stat'] = async (file) => {
    const stats = lookAt(file);
    if (!stats) return undefined;
    const slash = file.lastIndexOf('/');
    const parent = file.slice(0, slash);
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : undefined;
    const folder = kind && slash > 0 && (await remember(folders, parent, () => stat(parent)));
    if (!kind || !folder) return disk.stat(file);
    const realPath = childOf(folder.realPath, file.slice(slash + 1));
    return { realPath, kind, size: stats.size, modified: Math.max(stats.mtimeMs, stats.ctimeMs) };
  };
  return { ...disk, stat };
}

function lookAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
