import { randomUUID } from 'node:crypto';
import { basename } from 'pathe';
import * as vscode from 'vscode';
import type { FileChange } from '../../core/workspace/changes';

const SCHEME = 'hermes-diff';

/** Shows a change in the editor's diff view, read-only on both sides. */
export class Diffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly shown = new WeakMap<FileChange, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.texts.get(query) ?? 'This change is no longer open. The chat still has it.',
    }),
    vscode.workspace.onDidCloseTextDocument(
      ({ uri, isClosed }) => isClosed && uri.scheme === SCHEME && this.texts.delete(uri.query),
    ),
  );

  /** Leaves the focus where it is. */
  async show(edit: FileChange, caption = 'proposed'): Promise<void> {
    const { file } = edit;
    const { textsShown } = await import('../../core/tools/fileChange');
    const { before, after } = textsShown(edit);
    await this.close(edit);
    const [left, right] = [this.uriFor(file, before), this.uriFor(file, after)];
    this.shown.set(edit, right.query);
    await vscode.commands.executeCommand('vscode.diff', left, right, `${basename(file)} (${caption})`, {
      preserveFocus: true,
    });
  }

  /** The right side is the file itself, so the user can edit it and copy passages over from the left. */
  async compare(file: vscode.Uri, other: string, caption: string): Promise<void> {
    const title = `${basename(file.path)} (${caption})`;
    await vscode.commands.executeCommand('vscode.diff', this.uriFor(file.path, other), file, title, { preview: false });
  }

  async close(edit: FileChange): Promise<void> {
    const own = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.query === this.shown.get(edit));
    if (own.length > 0) await vscode.window.tabGroups.close(own, true);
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
