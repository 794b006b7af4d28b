import * as vscode from 'vscode';
import { agentStarts } from '../models/agentStarts';
import { Models } from '../models/models';
import { referencesToAdd } from '../references/addToChat';
import { installSkill } from '../theory/skill';
import { Theories } from '../theory/theories';
import type { Focus } from '../workspace/focus';
import { handlersFor } from './handlers';
import type { CHAT_COMMANDS } from './lazyChat';
import { Panel } from './panel';
import { createParts, type Parts } from './parts';
import type { SharedServices } from './services';

export interface Chat extends vscode.Disposable {
  commands: Record<(typeof CHAT_COMMANDS)[number], (...args: unknown[]) => unknown>;
  show(view: vscode.WebviewView): void;
  flush(): Promise<void>;
}

export function createChat(extension: vscode.ExtensionContext, shared: SharedServices, focus: Focus): Chat {
  // The last conversation is read when the chat is first needed, and before anything acts on it.
  let restored: Promise<void> | undefined;
  const restore = () => (restored ??= library.restore());
  const panel = new Panel(extension.extensionUri, async (intent) => {
    await restore();
    return handlers[intent.type](intent as never);
  });
  const models = new Models(extension);
  const theories = new Theories(shared.projects, shared.diffs, extension.extensionUri);
  const parts = createParts(extension, { ...shared, models, theories }, panel, focus);
  const { projects, session, library, saver, sender, draft, picker } = parts;
  const handlers = handlersFor(parts);
  const subscriptions = vscode.Disposable.from(
    agentStarts.onDidChange(() => panel.post({ type: 'agentStart', isWaiting: agentStarts.isWaiting })),
    session.onDidChange(() => library.sync()),
    saver.onDidSave(() => restored && library.sync()),
    ...keepDraftCurrent(parts),
    draft,
    picker,
    models,
  );
  return {
    commands: {
      openChat: () => panel.reveal(),
      newChat: async () => {
        await restore();
        session.open();
        await panel.reveal();
      },
      showHistory: async () => {
        await panel.reveal();
        await restore();
        await library.showList();
      },
      exportChat: () => restore().then(() => library.export()),
      addToChat: (...args) => addToChat(parts, args),
      chooseModel: () => models.choose(),
      updateTheory: async () => {
        await panel.reveal();
        await restore();
        await sender.updateTheory();
      },
      installTheoristSkill: () => installSkill(extension.extensionUri, projects.workspace.hermesHome),
    },
    show: (view) => panel.show(view),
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
