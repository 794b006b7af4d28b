import * as vscode from 'vscode';
import { command } from '../log';
import { settings } from '../settings';
import type { Projects } from '../workspace/projects';

/** Asks before a file outside the project is read. Returns whether the user agreed. */
async function approve(projects: Projects, realPath: string, asker = 'Your message'): Promise<boolean> {
  if (!vscode.workspace.isTrusted)
    throw new Error('Restricted Mode reads nothing outside the folder. Trust the workspace first.');
  const info = await projects.workspace.stat(realPath);
  const what = info?.kind === 'directory' ? 'folder' : 'file';
  const detail = [
    info?.realPath ?? `${realPath} (it does not exist yet)`,
    `${asker} asks for it. ${what === 'folder' ? 'Any file in it' : 'Its text'} may then be sent to your model from this workspace.`,
  ].join('\n\n');
  const answer = await vscode.window.showWarningMessage(
    `Read this ${what} outside the project?`,
    { modal: true, detail },
    'Approve',
  );
  if (!answer) return false;
  await projects.choices.update({
    approved: [...new Set([...projects.choices.current.approved, info?.realPath ?? realPath])],
  });
  return true;
}

async function loadAnyway(projects: Projects, file: string): Promise<void> {
  const project = projects.holding(file) ?? projects.active;
  const read = project && (await projects.gate(project).readUnredacted(file));
  // The user's own SOUL.md is outside the project, and open in the editor.
  const text =
    read?.state === 'loaded'
      ? read.text
      : (await vscode.workspace.openTextDocument(projects.uriOf(file))).getText().replace(/\r\n?/g, '\n');
  const { fingerprintOf, scanForInjection } = await import('./lazyLoader');
  const findings = scanForInjection(text).map(({ line, finding }) => `Line ${line}: ${finding}`);
  const detail = [file, findings.join('\n'), 'It loads until its content changes.'].join('\n\n');
  if (
    !(await vscode.window.showWarningMessage('Send this file to your model?', { modal: true, detail }, 'Load anyway'))
  )
    return;
  await projects.choices.update({
    loadAnyway: { ...projects.choices.current.loadAnyway, [file]: await fingerprintOf(text) },
  });
}

async function reviewApprovals({ choices }: Projects): Promise<void> {
  const trustedRoots = settings().get<string[]>('trustedRoots', []);
  const rows = [
    ...choices.current.approved.map((label) => ({ label, list: 'approved', description: 'outside the project' })),
    ...Object.keys(choices.current.loadAnyway).map((label) => ({
      label,
      list: 'loadAnyway',
      description: 'loaded despite the scanner',
    })),
    ...choices.current.commands.map(({ line, folder }) => ({
      label: line,
      list: `commands in ${folder}`,
      description: `runs unasked in ${folder}`,
    })),
    ...trustedRoots.map((label) => ({ label, list: 'trustedRoots', description: 'trusted root, in every workspace' })),
  ];
  if (rows.length === 0)
    return void vscode.window.showInformationMessage('Hermes: nothing is approved in this workspace.');
  const revoked = await vscode.window.showQuickPick(rows, {
    title: 'Approvals',
    placeHolder: 'Tick what to revoke',
    canPickMany: true,
  });
  if (!revoked) return;

  const keptIn = (list: string) => (path: string) => !revoked.some((row) => row.list === list && row.label === path);
  await choices.update({
    approved: choices.current.approved.filter(keptIn('approved')),
    commands: choices.current.commands.filter(({ line, folder }) => keptIn(`commands in ${folder}`)(line)),
    loadAnyway: Object.fromEntries(
      Object.entries(choices.current.loadAnyway).filter(([path]) => keptIn('loadAnyway')(path)),
    ),
  });
  const roots = trustedRoots.filter(keptIn('trustedRoots'));
  if (roots.length < trustedRoots.length)
    await settings().update('trustedRoots', roots, vscode.ConfigurationTarget.Global);
}

export function registerApprovals(projects: Projects): vscode.Disposable {
  return vscode.Disposable.from(
    command('approve', (realPath: string, asker?: string) => approve(projects, realPath, asker)),
    command('loadAnyway', (file: string) => loadAnyway(projects, file)),
    command('reviewApprovals', () => reviewApprovals(projects)),
  );
}
