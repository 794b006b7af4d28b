import { randomUUID } from 'node:crypto';
import { basename } from 'pathe';
import * as vscode from 'vscode';
import type { ProposedEdit } from '../../core/tools/tool';

const SCHEME = 'hermes-diff';

/** Shows a change in the editor's diff view, read-only on both sides. */
export class Diffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.texts.get(query) ?? 'This change is no longer open. The chat still has it.',
    }),
    vscode.workspace.onDidCloseTextDocument(
      ({ uri, isClosed }) => isClosed && uri.scheme === SCHEME && this.texts.delete(uri.query),
    ),
  );

  /** Leaves the focus where it is. Returns a function that closes the view. */
  async show({ file, before = '', after }: ProposedEdit, caption = 'proposed'): Promise<() => Promise<void>> {
    const [left, right] = [this.uriFor(file, before), this.uriFor(file, after)];
    await vscode.commands.executeCommand('vscode.diff', left, right, `${basename(file)} (${caption})`, {
      preserveFocus: true,
    });
    return async () => {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      const own = tabs.filter(
        ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.query === right.query,
      );
      await vscode.window.tabGroups.close(own, true);
    };
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private uriFor(file: string, text: string): vscode.Uri {
    const query = randomUUID();
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${basename(file)}`, query });
  }
}
