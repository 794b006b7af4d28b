import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { dataFolder } from '../../node/dataFolder';
import { asPlainNotification, command, logFailure } from '../log';
import type { Projects } from '../workspace/projects';

const RENEW_AFTER_MS = 5000;

export function registerConnectCommands(projects: Projects, dist: string): vscode.Disposable {
  async function ask(connects: boolean): Promise<void> {
    const { CLIENTS, ownPlace } = await import('../../node/connect/clients');
    const title = connects ? 'Connect an assistant to Hermes Context' : 'Disconnect an assistant';
    const items = CLIENTS.map((client) => ({ label: client.name, client }));
    const client = (await vscode.window.showQuickPick(items, { title }))?.client;
    if (!client) return;
    const ways = [
      {
        label: 'Tools and a hook',
        detail: 'Each session also starts with the rules that it would miss',
        withHook: true,
      },
      { label: 'Tools only', detail: 'Its model must ask for the rules', withHook: false },
    ];
    const way = connects && client.hook ? await vscode.window.showQuickPick(ways, { title }) : { withHook: false };
    if (!way) return;

    const { applyWhenAgreed, planConnection } = await import('../../node/connect/connection');
    const plan = await applyWhenAgreed(
      () => {
        const options = { connects, withHook: way.withHook, trusted: projects.trustedRoots };
        return planConnection(client, options, ownPlace(), dist);
      },
      async ({ diff }) => {
        const question = `Make this change to the settings of ${client.name}?`;
        // A dialog runs plain spaces together.
        const detail = diff.replace(/(?<=^[-+]?[ \t]*)[ \t]/gm, '\u00a0');
        const action = connects ? 'Connect' : 'Disconnect';
        return (await vscode.window.showInformationMessage(question, { modal: true, detail }, action)) === action;
      },
    );
    if (!plan) return;
    const afterHook = (plan.diff && way.withHook && client.afterHook) || '';
    if (plan.obstacles.length > 0) {
      const detail = [...plan.obstacles, ...plan.notes, afterHook].join('\n\n').trim();
      const warning = `${client.name} is set up, but its settings stand in the way.`;
      return void vscode.window.showWarningMessage(warning, { modal: true, detail });
    }
    const state = `${client.name} is ${connects ? 'connected' : 'not connected'}`;
    const more = plan.diff ? ` from its next session on. ${afterHook}` : '. Its settings need no change.';
    void vscode.window.showInformationMessage(
      [`${state}${more}`.trim(), ...plan.notes.map(asPlainNotification)].join(' '),
    );
  }

  /** Connected assistants get the program of this version. */
  async function renewLauncher(): Promise<void> {
    if (!(await fs.stat(dataFolder()).catch(() => undefined))) return;
    const { installLauncher, launcherIn } = await import('../../node/connect/launcher');
    if (await fs.stat(launcherIn(dataFolder())).catch(() => undefined)) await installLauncher(dist, dataFolder());
  }

  const renewing = setTimeout(() => void renewLauncher().catch(logFailure('Updating the launcher')), RENEW_AFTER_MS);
  return vscode.Disposable.from(
    command('connectAssistant', () => ask(true)),
    command('disconnectAssistant', () => ask(false)),
    { dispose: () => clearTimeout(renewing) },
  );
}
