import type * as vscode from 'vscode';
import { registerChat, type Chat } from './chat/chat';
import { Codebases } from './codebase/codebases';
import { registerContextFeatures } from './context/contextFeatures';
import { Diffs } from './edits/diffs';
import { log } from './log';
import { Models } from './models/models';
import { referenceHost } from './references/host';
import { Terminals } from './references/terminals';
import { Theories } from './theory/theories';
import { Choices } from './workspace/choices';
import { Focus } from './workspace/focus';
import { Projects } from './workspace/projects';

let chat: Chat | undefined;

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const projects = new Projects(new Choices(extension.workspaceState));
  await projects.open();
  const focus = new Focus();
  const codebases = new Codebases(projects, extension);
  const models = new Models(extension);
  const terminals = new Terminals();
  const diffs = new Diffs();
  const theories = new Theories(projects, diffs, extension.extensionUri);
  chat = registerChat(extension, { projects, codebases, models, terminals, diffs, theories }, focus);
  extension.subscriptions.push(
    log,
    projects,
    codebases,
    models,
    terminals,
    diffs,
    theories,
    registerContextFeatures(projects, focus, (project, window) =>
      referenceHost(projects, codebases, project, { window, terminals, isDraft: true }),
    ),
    chat,
  );
}

/** The editor waits for this, so the end of a half-streamed reply is saved too. */
export const deactivate = (): Promise<void> | undefined => chat?.flush();
