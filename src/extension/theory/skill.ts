import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { childOf } from '../../core/workspace/paths';
import { writeAtomically } from '../../node/atomicWrite';
import { asPlainNotification } from '../log';
import { skillPath } from '../skillPath';

export async function installSkill(extension: vscode.Uri, hermesHome: string): Promise<void> {
  const skill = await fs.readFile(skillPath(extension, 'theorist'), 'utf8');
  const file = childOf(hermesHome, 'skills/software-development/theorist/SKILL.md');
  const installed = await fs.readFile(file, 'utf8').catch(() => skill);
  if (installed !== skill) {
    const detail = `${file} differs from ours. It will be kept as SKILL.md.bak.`;
    if (!(await vscode.window.showWarningMessage('Replace your Theorist skill?', { modal: true, detail }, 'Replace')))
      return;
    await fs.copyFile(file, `${file}.bak`);
  }
  await writeAtomically(file, skill);
  void vscode.window.showInformationMessage(`Hermes: the Theorist skill is installed at ${asPlainNotification(file)}.`);
}
