import type { Gate } from '../../workspace/gate';
import type { GitOptions } from '../../workspace/workspace';
import type { DatedCommit } from '../checks/history';

// No program of the repository's may run, and no setting may change what is parsed.
export const PATCH = [
  '-p',
  '-U0',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-renames',
  '--relative',
  '--no-prefix',
];

/** What git prints, which is nothing if it fails. */
export async function quietGit({ workspace, root }: Gate, args: string[], options?: GitOptions): Promise<string> {
  return (await workspace.git?.(root, ['--literal-pathspecs', ...args], options))?.output ?? '';
}

/** The lines that one commit took from one file, and those that it gave it. */
export interface FilePatch {
  commit: DatedCommit;
  path: string;
  removed: string;
  added: string;
}

/** Of a log with `PATCH` and `--format=%x00%H %ct`, in its order. */
export function patchesIn(log: string): FilePatch[] {
  return log.split('\0').flatMap((record) => {
    const [title = '', ...files] = record.split('\ndiff --git ');
    const [id = '', seconds] = title.trim().split(' ');
    const commit = { id, seconds: Number(seconds) };
    return files.map((patch) => {
      const path = /^(?:\+{3}|-{3}) (?!\/dev\/null)([^\t\n]+)/m.exec(patch)?.[1] ?? '';
      const hunks = patch.slice(patch.indexOf('\n@@') + 1);
      const linesWith = (pattern: RegExp): string => hunks.match(pattern)?.join('\n') ?? '';
      return { commit, path, removed: linesWith(/(?<=^-).*/gm), added: linesWith(/(?<=^\+).*/gm) };
    });
  });
}
