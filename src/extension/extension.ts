import type * as vscode from 'vscode';
import { registerChat } from './chat/chat';
import { Codebases } from './codebase/codebases';
import { registerContextFeatures } from './context/contextFeatures';
import { log } from './log';
import { Models } from './models/models';
import { referenceHost } from './references/host';
import { Choices } from './workspace/choices';
import { Focus } from './workspace/focus';
import { Projects } from './workspace/projects';

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const projects = new Projects(new Choices(extension.workspaceState));
  await projects.open();
  const focus = new Focus();
  const codebases = new Codebases(projects, extension);
  const models = new Models(extension);
  extension.subscriptions.push(
    log,
    projects,
    codebases,
    models,
    registerContextFeatures(projects, focus, (project, window) => referenceHost(projects, codebases, project, window)),
    registerChat(extension, { projects, codebases, models }, focus),
  );
}
