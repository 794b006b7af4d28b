import * as vscode from 'vscode';
import { command } from '../log';
import type { EditorChat } from './editorChat';
import type { EditorServices } from './editorHost';

const CHAT_COMMANDS = [
  'openChat',
  'newChat',
  'showHistory',
  'exportChat',
  'addToChat',
  'chooseModel',
  'updateTheory',
  'auditRules',
  'installTheoristSkill',
] as const;

/** The chat's view and commands. Its code, which is most of the extension, is read when one of them is first used. */
export class LazyChat implements vscode.Disposable {
  private loaded?: Promise<EditorChat>;
  private readonly subscriptions: vscode.Disposable;

  constructor(services: EditorServices) {
    const load = () => (this.loaded ??= import('./editorChat').then(({ EditorChat }) => new EditorChat(services)));
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(
        'hermesContext.chat',
        { resolveWebviewView: async (view) => (await load()).panel.show(view) },
        { webviewOptions: { retainContextWhenHidden: true } },
      ),
      ...CHAT_COMMANDS.map((name) =>
        command(name, async (clicked, chosen) => (await load()).commands[name](clicked, chosen)),
      ),
    );
  }

  /** Writes what is not yet saved. */
  async flush(): Promise<void> {
    await (await this.loaded)?.chat.flush();
  }

  dispose(): void {
    this.subscriptions.dispose();
    void this.loaded?.then((chat) => void chat.dispose());
  }
}
