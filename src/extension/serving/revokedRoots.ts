import os from 'node:os';
import * as vscode from 'vscode';
import { messageOf } from '../../core/base/problems';
import type { Plan } from '../../node/connect/connection';
import { asPlainNotification, logFailure, showFailure } from '../log';
import type { Projects } from '../workspace/projects';

/** Takes the roots out of every connected assistant's settings, and says so. Returns false if one failed. */
async function takeBack(roots: string[]): Promise<boolean> {
  const { CLIENTS } = await import('../../node/connect/clients');
  const { applyWhenAgreed, planRevocation } = await import('../../node/connect/connection');
  const place = { home: os.homedir(), env: process.env };
  const what = roots.join(', ');
  let isComplete = true;
  for (const client of CLIENTS) {
    try {
      // To revoke was the user's answer, and a question that is dismissed would leave the folder open.
      const plan = (): Promise<Plan> => planRevocation(client, roots, place);
      const diff = (await applyWhenAgreed(plan, () => Promise.resolve(true)))?.diff;
      const message = `${what} was taken out of the settings of ${client.name}. Restart any session of it that is running.`;
      if (diff) announce(message, diff).catch(logFailure('Showing a change'));
    } catch (error) {
      isComplete = false;
      showFailure('Revoking a trusted root', new Error(`${client.name} may still read ${what}. ${messageOf(error)}`));
    }
  }
  return isComplete;
}

async function announce(message: string, diff: string): Promise<void> {
  if (!(await vscode.window.showInformationMessage(`Hermes: ${asPlainNotification(message)}`, 'Show Change'))) return;
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: diff, language: 'diff' }));
}

/** A root that leaves `trustedRoots`, even while the editor is closed, leaves the connected assistants too. */
export function watchRevokedRoots(projects: Projects, state: vscode.Memento): vscode.Disposable {
  // Local and remote windows share the state, but not the setting.
  const key = `trustedRoots on ${os.hostname()}`;

  async function compare(): Promise<void> {
    const [known, current] = [state.get<string[]>(key, []), projects.trustedRoots];
    const revoked = known.filter((root) => !current.includes(root));
    // After a failure they are remembered, and so tried again at the next start.
    const pending = revoked.length === 0 || (await takeBack(revoked)) ? [] : revoked;
    if (known.length + current.length > 0) await state.update(key, [...current, ...pending]);
  }

  let queue = Promise.resolve();
  const check = (): void => void (queue = queue.then(compare).catch(logFailure('Revoking a trusted root')));
  check();
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration('hermesContext.trustedRoots')) check();
  });
}
