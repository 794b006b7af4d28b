import * as vscode from 'vscode';
import { isNotebook } from '../../core/workspace/notebook';
import type { Checker } from '../../core/turn/reviewer';
import { isOpenInTab, type Projects } from '../workspace/projects';
import { waitFor } from './waitFor';

const MOST_OPENED = 10;
// No event says that a check has ended, and a check that finds nothing new is silent.
const FIRST_VERDICT_MILLISECONDS = 2000;
const QUIET_MILLISECONDS = 500;
const MOST_VERDICTS = 8;

/** Many language servers check only the files that have a tab, so these get one, behind the user's own. */
export function editorChecker(projects: Projects): Checker {
  async function openTabs(files: string[]): Promise<string[]> {
    const closed: string[] = [];
    for (const file of new Set(files))
      if (!isNotebook(file) && !isOpenInTab(projects.uriOf(file)) && (await projects.workspace.stat(file)))
        closed.push(file);
    const options = { background: true, preview: false, preserveFocus: true };
    for (const file of closed.slice(0, MOST_OPENED)) {
      await vscode.workspace.openTextDocument(projects.uriOf(file));
      await vscode.commands.executeCommand('vscode.open', projects.uriOf(file), options);
    }
    return closed;
  }

  async function awaitVerdicts(files: string[]): Promise<void> {
    const paths = new Set(files.map((file) => projects.uriOf(file).fsPath));
    const next = (milliseconds: number) =>
      waitFor(
        vscode.languages.onDidChangeDiagnostics,
        ({ uris }) => uris.some((uri) => paths.has(uri.fsPath)),
        milliseconds,
      );
    let isBusy = files.length > 0 && (await next(FIRST_VERDICT_MILLISECONDS));
    for (let heard = 1; isBusy && heard < MOST_VERDICTS; heard++) isBusy = await next(QUIET_MILLISECONDS);
  }

  return {
    start: async (files) => awaitVerdicts(await openTabs(files)),
    async settle(files) {
      await openTabs(files);
      await awaitVerdicts(files);
    },
  };
}
