import * as vscode from 'vscode';
import type { Move } from '../../core/workspace/paths';
import { realPathOf } from '../../node/diskWorkspace';
import { CHOICES_KEY, choicesAfterMoves, readChoices, type StoredChoices } from './storedChoices';

/** What the user decided for this workspace. It lives in the editor's storage, where no repository can write. */
export class Choices {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly moved = new vscode.EventEmitter<Move[]>();
  /** For the pins, which are stored with the chat. */
  readonly onDidMove = this.moved.event;

  constructor(private readonly storage: vscode.Memento) {}

  get current(): StoredChoices {
    return readChoices(this.storage);
  }

  /** Real paths. A switch is stored under the path that its row had, which may be a link. */
  get switchedOff(): string[] {
    return Object.entries(this.current.switches).flatMap(([file, isOn]) => (isOn ? [] : realPathOf(file)));
  }

  /** Replaces whatever was stored for the same real files. */
  switch(files: [file: string, isOn: boolean][]): Promise<void> {
    const changed = new Set(files.map(([file]) => realPathOf(file)));
    const others = Object.entries(this.current.switches).filter(([file]) => !changed.has(realPathOf(file)));
    const stored = files.map(([file, isOn]) => [isOn ? file : realPathOf(file), isOn] as const);
    return this.update({ switches: Object.fromEntries([...others, ...stored]) });
  }

  /** Takes the choices along with files and folders that were moved. */
  async follow(moves: Move[]): Promise<void> {
    const after = choicesAfterMoves(this.current, moves);
    this.moved.fire(moves);
    if (JSON.stringify(after) !== JSON.stringify(this.current)) await this.update(after);
  }

  async update(change: Partial<StoredChoices>): Promise<void> {
    await this.storage.update(CHOICES_KEY, { ...this.current, ...change });
    this.changed.fire();
  }
}
