import type * as vscode from 'vscode';
import { log } from './log';
import { Choices } from './workspace/choices';
import { Projects } from './workspace/projects';

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const projects = new Projects(new Choices(extension.workspaceState));
  await projects.open();
  extension.subscriptions.push(log, projects);
}
