import * as vscode from 'vscode';
import { command } from '../log';
import type { Focus } from '../workspace/focus';
import type { Chat } from './chat';
import type { SharedServices } from './services';

export const VIEW_ID = 'hermesContext.chat';

export const CHAT_COMMANDS = [
  'openChat',
  'newChat',
  'showHistory',
  'exportChat',
  'addToChat',
  'chooseModel',
  'updateTheory',
  'installTheoristSkill',
] as const;

/** The chat's view and commands. Its code, which is most of the extension, is read when one of them is first used. */
export class LazyChat implements vscode.Disposable {
  private loaded?: Promise<Chat>;
  private readonly subscriptions: vscode.Disposable;

  constructor(extension: vscode.ExtensionContext, services: SharedServices, focus: Focus) {
    const load = () =>
      (this.loaded ??= import('./chat').then(({ createChat }) => createChat(extension, services, focus)));
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(
        VIEW_ID,
        { resolveWebviewView: async (view) => (await load()).show(view) },
        { webviewOptions: { retainContextWhenHidden: true } },
      ),
      ...CHAT_COMMANDS.map((name) => command(name, async (...args) => (await load()).commands[name](...args))),
    );
  }

  /** Writes what is not yet saved. */
  async flush(): Promise<void> {
    await (await this.loaded)?.flush();
  }

  dispose(): void {
    this.subscriptions.dispose();
    void this.loaded?.then((chat) => void chat.dispose());
  }
}
