import * as vscode from 'vscode';

/** The local addresses that `@url` may fetch from. An answer lasts until the window reloads. */
export class Origins {
  readonly approved: string[] = [];
  private readonly declined = new Set<string>();

  /** Asks about those that have no answer yet. True when one was approved. */
  async askAboutNew(origins: string[]): Promise<boolean> {
    const before = this.approved.length;
    for (const origin of origins) if (!this.declined.has(origin)) await this.ask(origin);
    return this.approved.length > before;
  }

  async ask(origin: string): Promise<void> {
    if (this.approved.includes(origin)) return;
    const detail = 'This address is on your computer or your private network. What it answers goes to the model.';
    if (await vscode.window.showWarningMessage(`Let @url fetch from ${origin}?`, { modal: true, detail }, 'Fetch'))
      this.approved.push(origin);
    else this.declined.add(origin);
  }
}
