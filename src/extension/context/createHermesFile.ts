import fs from 'node:fs/promises';
import { basename } from 'pathe';
import * as vscode from 'vscode';
import { childOf, parentOf } from '../../core/workspace/paths';
import { command } from '../log';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';

const NAMED_FILES = 5;
const CREATE = 'Create';

async function chosenFolder(active: Project, all: Project[]): Promise<Project | undefined> {
  if (all.length === 1) return active;
  const items = [...new Set([active, ...all])].map((project) => ({
    label: project.name,
    description: project.uri.fsPath,
    project,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which folder is .hermes.md for?' }))?.project;
}

async function createHermesFile(projects: Projects): Promise<void> {
  if (!projects.active) throw new Error('No folder is open. Open the project that the file is for.');
  const project = await chosenFolder(projects.active, projects.all);
  if (!project) return;
  const gate = projects.gate(project);
  const { candidatesIn } = await import('./lazyLoader');
  const rules = await candidatesIn(gate, project.path);

  const existing = rules.find(({ format }) => format.configures);
  if (existing) {
    void vscode.window.showInformationMessage(
      `Hermes: this folder already has its ${existing.format.path}, which is left as it is.`,
    );
    await vscode.window.showTextDocument(projects.uriOf(existing.file));
    return;
  }

  const { hiddenByNewFile } = await import('../../core/operations/hiddenRules');
  const { draftFacts, draftHermesFile, factsLackingIn } = await import('../../core/project/draft');
  const file = childOf(project.path, '.hermes.md');
  const hidden = await hiddenByNewFile(gate, project.path, file);
  if (hidden.length > 0) {
    const facts = await draftFacts(gate, project.path);
    const isHere = (path: string) => parentOf(path) === project.path && /\.md$/i.test(path);
    const shared = facts.length > 0 ? hidden.find(isHere) : undefined;
    const choice = await askAboutHiding(
      hidden.map((path) => gate.display(path)),
      shared && basename(shared),
    );
    if (!choice) return;
    if (shared && choice !== CREATE) {
      const editor = await vscode.window.showTextDocument(projects.uriOf(shared));
      const lacking = factsLackingIn(editor.document.getText(), facts);
      if (lacking.length > 0) return append(editor, lacking.join('\n\n'));
      const message = `Hermes: ${basename(shared)} already has every part of the draft, and is left as it is.`;
      return void vscode.window.showInformationMessage(message);
    }
  }

  await fs.writeFile(file, await draftHermesFile(gate, project.path, hidden), { flag: 'wx' });
  projects.report(file, 'created');
  await vscode.window.showTextDocument(projects.uriOf(file));
}

function askAboutHiding(hidden: string[], shared?: string): Thenable<string | undefined> {
  const names = hidden.slice(0, NAMED_FILES).join(', ') + (hidden.length > NAMED_FILES ? ' or the others' : '');
  const detail = [
    `Hermes Agent in a terminal will read only the new file, and no longer ${names}. So the new file will ask it to read them. This extension goes on loading them all.`,
    ...(shared ? [`Or add the draft to ${shared}, which hides nothing.`] : []),
  ].join('\n\n');
  const choices = [...(shared ? [`Add to ${shared}`] : []), CREATE];
  return vscode.window.showWarningMessage(
    'Create .hermes.md beside your other rule files?',
    { modal: true, detail },
    ...choices,
  );
}

/** Left unsaved, so that the user can review it. */
async function append(editor: vscode.TextEditor, text: string): Promise<void> {
  const last = editor.document.lineAt(editor.document.lineCount - 1).range;
  await editor.edit((edit) => edit.insert(last.end, `${last.isEmpty ? '' : '\n'}\n${text}\n`));
  editor.revealRange(last, vscode.TextEditorRevealType.AtTop);
}

export const registerCreateHermesFile = (projects: Projects) =>
  command('createHermesFile', () => createHermesFile(projects));
