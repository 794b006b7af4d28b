import fs from 'node:fs';
import { gitFoldersOf } from '../../core/workspace/checkouts';
import { childOf } from '../../core/workspace/paths';
import type { Workspace } from '../../core/workspace/workspace';
import { settledMarkOf, UNSETTLED, type Mark } from './marks';

export interface StagedFile {
  path: string;
  id: string;
  /** The file's mark and size when git last knew it to have that id. */
  mark: Mark;
  size: number;
}

/** With one of these attributes, a file may hold anything else than its blob does. */
const UNCONVERTED = ':(attr:!filter !ident !working-tree-encoding)';
// If git ever prints this differently, nothing matches, and the files are read.
const ENTRY =
  /100\d+ (\w+) 0\t([^\0]+)\0 {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n.*\tino: (\d+)\n.*\n {2}size: (\d+)/g;

/**
 * What git's index holds, which spares a new worktree the reading of every file. Git is not asked whether a file has
 * changed since: it would run the repository's filters, believe `assume-unchanged`, and compare whole seconds.
 */
export async function readStagedIds(workspace: Workspace, root: string, signal?: AbortSignal): Promise<StagedFile[]> {
  const { own } = await gitFoldersOf(workspace, root);
  const index = await fs.promises.stat(childOf(own, 'index')).catch(() => undefined);
  const listed =
    index && (await workspace.git?.(root, ['ls-files', '-z', '--stage', '--debug', UNCONVERTED], { signal }));
  if (!index || !listed?.ok) return [];
  const files: StagedFile[] = [];
  for (const entry of listed.output.matchAll(ENTRY)) {
    const timeAt = (at: number) => Number(entry[at]) * 1000 + Number(entry[at + 1]) / 1e6;
    const size = Number(entry[8]);
    const mark = settledMarkOf({ ctimeMs: timeAt(3), mtimeMs: timeAt(5), ino: Number(entry[7]), size }, index.mtimeMs);
    if (mark !== UNSETTLED) files.push({ path: entry[2] ?? '', id: entry[1] ?? '', mark, size });
  }
  return files;
}
