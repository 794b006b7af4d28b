import * as vscode from 'vscode';
import type { Progress } from '../../core/codebase/job';

/** Work that ends sooner shows nothing. */
const QUIET_MILLISECONDS = 1000;

/** A notification with a Cancel button, for as long as one project is being indexed. */
export class IndexingProgress {
  private timer?: NodeJS.Timeout;
  private message = '';
  private shown?: { view: vscode.Progress<{ message: string }>; close(): void };

  constructor(
    private readonly title: string,
    private readonly cancel: () => void,
  ) {}

  /** Without progress, the work has ended. */
  update(progress?: Progress): void {
    if (!progress) {
      clearTimeout(this.timer);
      this.shown?.close();
      this.timer = this.shown = undefined;
      return;
    }
    const { phase, done, total } = progress;
    this.message = `${phase} ${done.toLocaleString()} of ${total.toLocaleString()} files`;
    this.shown?.view.report({ message: this.message });
    this.timer ??= setTimeout(() => this.show(), QUIET_MILLISECONDS);
  }

  private show(): void {
    const options = { location: vscode.ProgressLocation.Notification, title: this.title, cancellable: true };
    void vscode.window.withProgress(options, (view, token) => {
      token.onCancellationRequested(this.cancel);
      view.report({ message: this.message });
      return new Promise<void>((close) => (this.shown = { view, close }));
    });
  }
}
