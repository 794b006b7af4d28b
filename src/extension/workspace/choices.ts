import * as vscode from 'vscode';

interface Stored {
  version: 1;
  /** Real paths outside the project. */
  approved: string[];
  switches: Record<string, boolean>;
  loadAnyway: Record<string, string>;
}

const KEY = 'choices';
const NONE: Stored = { version: 1, approved: [], switches: {}, loadAnyway: {} };

/** What the user decided for this workspace. It lives in the editor's storage, where no repository can write. */
export class Choices {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly storage: vscode.Memento) {}

  get current(): Stored {
    return { ...NONE, ...this.storage.get<Stored>(KEY) };
  }

  async update(change: Partial<Stored>): Promise<void> {
    await this.storage.update(KEY, { ...this.current, ...change });
    this.changed.fire();
  }
}
