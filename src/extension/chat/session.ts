import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { BackendError } from '../../core/chat/backend';
import { newConversation, newTurn, type Turn } from '../../core/chat/conversation';
import { runTurn } from '../../core/chat/runTurn';
import { sentView, turnView } from '../../core/chat/views';
import type { Update } from '../../protocol';
import type { Requests } from './requests';

/** The open conversation, and the one turn that may be running in it. */
export class Session {
  conversation = newConversation(randomUUID());
  private running: AbortController | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  /** A turn changed, other than by growing, or another conversation was opened. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly requests: Requests,
    private readonly post: (update: Update) => void,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  show(): void {
    this.post({
      type: 'conversation',
      id: this.conversation.id,
      title: '',
      turns: this.conversation.turns.map(turnView),
    });
  }

  showSent(turnId: string): void {
    const turn = this.conversation.turns.find(({ id }) => id === turnId);
    const request = turn && sentView(this.conversation, turn);
    if (request) this.post({ type: 'request', request });
  }

  startAfresh(): void {
    this.stop();
    this.running = undefined;
    this.conversation = newConversation(randomUUID());
    this.show();
    this.changed.fire();
  }

  async send(text: string): Promise<void> {
    if (this.running) return;
    this.post({ type: 'accepted', text });
    await this.run(newTurn(randomUUID(), text));
  }

  /** Only the last turn can be tried again. Its files are read anew. */
  async retry(turnId: string): Promise<void> {
    const last = this.conversation.turns.at(-1);
    if (this.running || last?.id !== turnId) return;
    this.conversation.turns.pop();
    await this.run(newTurn(last.id, last.text));
  }

  stop(): void {
    this.running?.abort();
  }

  private async run(turn: Turn): Promise<void> {
    const { conversation, requests } = this;
    const controller = (this.running = new AbortController());
    const { signal } = controller;
    const earlier = [...conversation.turns];
    const isOpen = () => this.conversation === conversation;
    const onChange = () => {
      if (!isOpen()) return;
      if (turn.status !== 'running') this.running = undefined;
      this.post({ type: 'turn', turn: turnView(turn) });
      this.changed.fire();
    };
    const prepare = async () => {
      const chosen = await requests.modelFor(conversation);
      if (!chosen) throw new BackendError('model', 'No model is set up. Choose one, then retry.');
      return { ...chosen, prepared: await requests.prepare(conversation, earlier, turn.text, chosen.model, signal) };
    };

    conversation.turns.push(turn);
    this.post({ type: 'turn', turn: turnView(turn) });
    await runTurn({
      conversation,
      turn,
      prepare,
      signal,
      onChange,
      onDelta: (block) => isOpen() && this.post({ type: 'delta', turnId: turn.id, block }),
    });
  }
}
