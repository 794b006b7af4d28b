import fs from 'node:fs';
import { remember } from '../../core/memoize';
import { childOf } from '../../core/workspace/paths';
import type { Workspace } from '../../core/workspace/workspace';

/**
 * For one job that looks at every file: an ordinary file's real path follows from its folder's, which is found once.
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
    const folder = stats.isFile() && (await remember(folders, parent, () => disk.stat(parent)));
    if (!folder) return disk.stat(file);
    const realPath = childOf(folder.realPath, file.slice(slash + 1));
    return { realPath, kind: 'file', size: stats.size, modified: Math.max(stats.mtimeMs, stats.ctimeMs) };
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
