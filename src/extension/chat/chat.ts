import * as vscode from 'vscode';
import type { Intent } from '../../protocol';
import { command } from '../log';
import { Picker } from '../references/picker';
import type { Focus } from '../workspace/focus';
import { Draft } from './draft';
import { insertCode, openFile } from './editorActions';
import { Panel, VIEW_ID } from './panel';
import { Requests, type Services } from './requests';
import { Session } from './session';

type Handlers = { [Type in Intent['type']]?: (intent: Extract<Intent, { type: Type }>) => unknown };

const run = (name: string, ...args: unknown[]) => vscode.commands.executeCommand(`hermesContext.${name}`, ...args);

export function registerChat(extension: vscode.ExtensionContext, services: Services, focus: Focus): vscode.Disposable {
  const { projects, codebases, models } = services;
  const panel = new Panel(extension.extensionUri, (intent) => handlers[intent.type]?.(intent as never));
  const requests = new Requests(services);
  const session = new Session(requests, (update) => panel.post(update));
  const draft = new Draft(session, requests, panel, focus);
  const picker = new Picker(projects, codebases);
  const project = () => requests.projectOf(session.conversation);

  const handlers: Handlers = {
    ready: ({ draft: text }) => {
      session.show();
      draft.set(text);
    },
    draft: ({ text }) => draft.set(text),
    complete: async ({ id, text, cursor }) => {
      let suggestions;
      try {
        suggestions = await picker.complete(text, cursor, project());
      } finally {
        panel.post({ type: 'suggestions', id, suggestions });
      }
    },
    send: async ({ text }) => ((await models.backend()) ? session.send(text) : draft.preview(text)),
    preview: ({ text }) => draft.preview(text),
    stop: () => session.stop(),
    retry: ({ turnId }) => session.retry(turnId),
    showSent: ({ turnId }) => session.showSent(turnId),
    copy: ({ text }) => vscode.env.clipboard.writeText(text),
    insert: ({ text }) => insertCode(text),
    openLink: ({ url }) => vscode.env.openExternal(vscode.Uri.parse(url, true)),
    openFile: ({ path, line }) => openFile(projects, project(), path, line),
    approve: ({ approval }) => run('approve', approval.realPath, approval.asker),
    chooseModel: () => run('chooseModel'),
    showProjectContext: () => run('showProjectContext'),
  };

  // Nothing is read for a panel that nobody sees.
  const refresh = () => panel.isVisible && draft.refreshSoon();
  return vscode.Disposable.from(
    vscode.window.registerWebviewViewProvider(VIEW_ID, panel, { webviewOptions: { retainContextWhenHidden: true } }),
    command('openChat', () => panel.reveal()),
    command('newChat', async () => {
      session.startAfresh();
      await panel.reveal();
    }),
    models.onDidChange(() => draft.refreshSoon(0)),
    session.onDidChange(() => draft.refreshSoon(0)),
    panel.onDidShow(refresh),
    projects.onDidChange(refresh),
    projects.onDidChangeActiveFile(refresh),
    projects.onDidChangeFile(() => panel.isVisible && draft.refreshSoon(1000)),
    draft,
    picker,
    { dispose: () => session.stop() },
  );
}
