import * as vscode from 'vscode';

// A quicker start would only make the message flicker.
const NOTICEABLE_MS = 700;

/** Whether the user is waiting for an agent to start, which can take many seconds. */
class AgentStarts {
  readonly #slow = new Set<Promise<unknown>>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;

  get isWaiting(): boolean {
    return this.#slow.size > 0;
  }

  readonly track = (starting: Promise<unknown>): void => {
    const show = () => {
      this.#slow.add(starting);
      this.#changed.fire();
    };
    // The handshake is followed at once by the start of a session.
    const timer = setTimeout(show, this.isWaiting ? 0 : NOTICEABLE_MS);
    const end = () => {
      clearTimeout(timer);
      setTimeout(() => this.#slow.delete(starting) && this.#changed.fire(), NOTICEABLE_MS / 4);
    };
    starting.then(end, end);
  };
}

export const agentStarts = new AgentStarts();
