import type * as vscode from 'vscode';
import { LazyChat } from './chat/lazyChat';
import { Codebases } from './codebase/codebases';
import { registerContextFeatures } from './context/contextFeatures';
import type { HostFactory } from './context/contextService';
import { registerDocsCommands } from './docs/commands';
import { Diffs } from './edits/diffs';
import { log } from './log';
import { Terminals } from './references/terminals';
import { registerConnectCommands } from './serving/connectCommands';
import { registerModelTools, type Manifest } from './serving/modelTools';
import { watchRevokedRoots } from './serving/revokedRoots';
import { skillPath } from './skillPath';
import { Choices } from './workspace/choices';
import { Focus } from './workspace/focus';
import { Projects } from './workspace/projects';

let chat: LazyChat | undefined;

export async function activate(extension: vscode.ExtensionContext): Promise<void> {
  const projects = new Projects(new Choices(extension.workspaceState), skillPath(extension.extensionUri, 'theorist'));
  await projects.open();
  const focus = new Focus();
  const codebases = new Codebases(projects, extension);
  const terminals = new Terminals();
  const diffs = new Diffs();
  const hostOf: HostFactory = async (project, window) => {
    const { referenceHost } = await import('./references/host');
    return referenceHost(projects, codebases, project, { window, terminals, isDraft: true });
  };
  chat = new LazyChat({ extension, projects, codebases, terminals, diffs, focus });
  const features = registerContextFeatures(projects, focus, hostOf, extension.extensionUri);
  extension.subscriptions.push(log, projects, codebases, terminals, diffs, features, chat);
  extension.subscriptions.push(
    registerModelTools(projects, hostOf, extension.extension.packageJSON as Manifest),
    registerDocsCommands(projects, extension.secrets),
    registerConnectCommands(projects, extension.asAbsolutePath('dist')),
    watchRevokedRoots(projects, extension.globalState),
  );
}

/** The editor waits for this, so the end of a half-streamed reply is saved too. */
export const deactivate = (): Promise<void> | undefined => chat?.flush();
