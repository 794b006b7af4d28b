import { isUtf8 } from 'node:buffer';
import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { withSharedPins } from '../../core/context/formats/addContextEntries';
import { candidatesIn } from '../../core/context/formats/discovery';
import { hiddenByNewFile } from '../../core/operations/hiddenRules';
import { refusalMessage } from '../../core/workspace/gate';
import { childOf } from '../../core/workspace/paths';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';

const HIDES_OTHERS =
  'Hermes Agent in a terminal will now read only this file, and not your other rule files. This extension loads them all.';

/** Adds entries to `context:` and `readOnly:` in the folder's Hermes file, which is created if need be. */
export async function addToHermesFile(projects: Projects, project: Project, entries: string[], readOnly: string[]) {
  const extended = (text: string) => withSharedPins(text, entries, readOnly);
  const gate = projects.gate(project);
  const rules = await candidatesIn(gate, project.path);
  const file = rules.find(({ format }) => format.configures)?.file ?? childOf(project.path, '.hermes.md');
  const name = gate.display(file);
  const verdict = await gate.judge(file);
  if (verdict.state === 'missing') {
    const hidden = await hiddenByNewFile(gate, project.path, file);
    await fs.writeFile(file, await extended(''), { flag: 'wx' });
    projects.report(file, 'created');
    return { name, isSaved: true, caution: hidden.length > 0 ? HIDES_OTHERS : undefined };
  }
  if (verdict.state !== 'allowed') throw new Error(refusalMessage(name, verdict));

  const { realPath } = verdict;
  const bytes = await fs.readFile(realPath);
  // The editor would even out mixed line ends, so it writes only where it must: unsaved text, or another encoding.
  if (projects.workspace.unsavedText(realPath) !== undefined || !isUtf8(bytes))
    return { name, isSaved: await editInEditor(projects.uriOf(realPath), extended) };
  await fs.writeFile(realPath, await extended(bytes.toString()));
  projects.report(realPath, 'changed');
  return { name, isSaved: true };
}

/** Leaves saving to the user. */
async function editInEditor(uri: vscode.Uri, extended: (text: string) => Promise<string>): Promise<false> {
  const editor = await vscode.window.showTextDocument(uri);
  const { document } = editor;
  const { version } = document;
  const before = document.getText();
  const after = await extended(before);
  const whole = new vscode.Range(document.positionAt(0), document.positionAt(before.length));
  if (document.version !== version || !(await editor.edit((edit) => edit.replace(whole, after))))
    throw new Error(`${uri.fsPath} could not be changed. Check that it is not read-only, and try again.`);
  return false;
}
