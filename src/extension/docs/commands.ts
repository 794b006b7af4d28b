import * as vscode from 'vscode';
import { command } from '../log';
import type { Projects } from '../workspace/projects';

export const registerDocsCommands = (projects: Projects, secrets: vscode.SecretStorage): vscode.Disposable =>
  vscode.Disposable.from(
    command('manageDocumentation', async () => (await import('./manageDocs')).manageDocs(projects)),
    command('setUpWebSearch', async () => (await import('./webSearch')).setUpWebSearch(secrets)),
  );
