import fs from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Workspace } from '../../core/workspace/workspace';

/** Asked once, when the file is first created. Keeping it private changes no file that the team sees. */
export async function askWhetherToTrack({ git }: Workspace, root: string, name: string): Promise<void> {
  const excludes = await git?.(root, ['rev-parse', '--git-path', 'info/exclude']);
  if (!git || !excludes?.ok) return;
  const [track, keep] = ['Track it', 'Keep it to myself'];
  const answer = await vscode.window.showInformationMessage(
    `Should git track ${name}, so that your team shares it?`,
    track,
    keep,
  );
  if (answer === track) {
    const added = await git(root, ['add', '--intent-to-add', '--', name]);
    if (!added.ok)
      void vscode.window.showWarningMessage(
        `Hermes: git did not take ${name}. Check that .gitignore does not match it.`,
      );
  } else if (answer === keep) {
    const file = path.resolve(root, excludes.output.trim());
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.appendFile(file, `\n/${name}\n`);
  }
}
