import * as vscode from 'vscode';
import { command } from '../log';
import { agentStarts } from '../models/agentStarts';
import { referencesToAdd } from '../references/addToChat';
import type { Focus } from '../workspace/focus';
import { handlersFor } from './handlers';
import { Panel, VIEW_ID } from './panel';
import { createParts, type Parts } from './parts';
import type { Services } from './requests';

export interface Chat extends vscode.Disposable {
  /** Writes what is not yet saved. */
  flush(): Promise<void>;
}

export function registerChat(extension: vscode.ExtensionContext, services: Services, focus: Focus): Chat {
  // The last conversation is read when the chat is first needed, and before anything acts on it.
  let restored: Promise<void> | undefined;
  const restore = () => (restored ??= library.restore());
  const panel = new Panel(extension.extensionUri, async (intent) => {
    await restore();
    return handlers[intent.type](intent as never);
  });
  const parts = createParts(extension, services, panel, focus);
  const { session, library, saver, draft, picker } = parts;
  const handlers = handlersFor(parts);

  const subscriptions = vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(VIEW_ID, panel, { webviewOptions: { retainContextWhenHidden: true } }),
    command('openChat', () => panel.reveal()),
    command('newChat', async () => {
      await restore();
      session.open();
      await panel.reveal();
    }),
    command('showHistory', async () => {
      await panel.reveal();
      await restore();
      await library.showList();
    }),
    command('updateTheory', async () => {
      await panel.reveal();
      await restore();
      await parts.sender.updateTheory();
    }),
    command('exportChat', () => restore().then(() => library.export())),
    command('addToChat', (...args: unknown[]) => addToChat(parts, args)),
    agentStarts.onDidChange(() => panel.post({ type: 'agentStart', isWaiting: agentStarts.isWaiting })),
    session.onDidChange(() => library.sync()),
    saver.onDidSave(() => restored && library.sync()),
    ...keepDraftCurrent(parts),
    draft,
    picker,
  );
  return {
    flush: () => saver.flush(),
    dispose: () => {
      subscriptions.dispose();
      session.stop();
    },
  };
}

async function addToChat({ project, requests, panel }: Parts, [clicked, chosen]: unknown[]): Promise<void> {
  const primary = project();
  if (!primary) throw new Error('References need an open folder. Open one first.');
  const references = await referencesToAdd(requests.hostOf(primary), clicked, chosen);
  if (references.length === 0) throw new Error('There is nothing to add. Open a file, or select some text.');
  await panel.reveal();
  panel.post({ type: 'addToDraft', text: `${references.join(' ')} ` });
}

function keepDraftCurrent({ projects, models, session, pinning, panel, draft }: Parts): vscode.Disposable[] {
  const atOnce = () => draft.restart();
  // Nothing is read for a panel that nobody sees.
  const soon = () => panel.isVisible && draft.refreshSoon();
  const later = () => panel.isVisible && draft.refreshSoon(1000);
  return [
    models.onDidChange(atOnce),
    session.onDidChange(atOnce),
    pinning.onDidChange(atOnce),
    panel.onDidShow(soon),
    projects.onDidChange(soon),
    projects.onDidChangeActiveFile(soon),
    projects.onDidChangeFile(later),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && later()),
    vscode.window.onDidChangeTextEditorSelection(() => draft.has('selection') && soon()),
    vscode.window.onDidEndTerminalShellExecution(later),
    vscode.languages.onDidChangeDiagnostics(later),
  ];
}
