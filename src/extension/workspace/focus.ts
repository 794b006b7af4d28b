import * as vscode from 'vscode';
import type { Project } from './project';

export interface ConversationFocus {
  /** The conversation's primary folder, once it has one. */
  project?: Project;
  /** Absolute paths, besides the active editor's. */
  filesInPlay: string[];
  /** The model's window in tokens, when known. */
  window?: number;
  /** The rule files that an agent is expected to read by itself, as paths for people. */
  readByAgent?: string[];
}

/** What the chat's next request will load rules for. The chat sets it, so that the context views show the same. */
export class Focus {
  current: ConversationFocus = { filesInPlay: [] };
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  set(change: Partial<ConversationFocus>): void {
    const next = { ...this.current, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.current)) return;
    this.current = next;
    this.changed.fire();
  }
}
