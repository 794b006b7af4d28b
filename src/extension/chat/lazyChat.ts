import * as vscode from 'vscode';
import type { Move } from '../../core/workspace/paths';
import { command, logFailure } from '../log';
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
      services.projects.choices.onDidMove((moves) => this.movePins(services, moves).catch(logFailure('Moving pins'))),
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

  /** Pins outlast the window, so they follow even while the chat has not been opened. */
  private async movePins({ extension }: EditorServices, moves: Move[]): Promise<void> {
    const { PinStore } = await import('../../node/pinStore');
    const { storageFolderOf } = await import('./storageFolder');
    await new PinStore(storageFolderOf(extension)).follow(moves);
    (await this.loaded)?.chat.draft.refreshSoon();
  }
}
