import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { canCompact, runCompaction } from '../../core/chat/compact';
import { newConversation, newTurn, titleOf, type Conversation, type Turn } from '../../core/chat/conversation';
import { runTurn, type TurnJob } from '../../core/chat/runTurn';
import { rewind, showVersion } from '../../core/chat/versions';
import { sentView, turnView } from '../../core/chat/views';
import type { Update } from '../../protocol';
import type { Requests } from './requests';
import type { Saver } from './saver';

/** The open conversation, and the one turn that may be running in it. */
export class Session {
  conversation = newConversation(randomUUID());
  private running: AbortController | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  /** A turn changed, other than by growing, or another conversation was opened. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly requests: Requests,
    private readonly saver: Saver,
    private readonly post: (update: Update) => void,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  show(): void {
    const { conversation } = this;
    const turns = conversation.turns.map((turn) => turnView(conversation, turn));
    this.post({ type: 'conversation', id: conversation.id, title: titleOf(conversation), turns });
  }

  showSent(turnId: string): void {
    const turn = this.conversation.turns.find(({ id }) => id === turnId);
    const request = turn && sentView(this.conversation, turn);
    if (request) this.post({ type: 'request', request });
  }

  /** Stops a running reply, which is saved as far as it came. */
  open(conversation: Conversation = newConversation(randomUUID())): void {
    this.stop();
    this.running = undefined;
    this.conversation = conversation;
    this.post({ type: 'output' });
    this.show();
    this.changed.fire();
  }

  async send(text: string): Promise<void> {
    if (this.running) return;
    this.post({ type: 'accepted', text });
    this.post({ type: 'output' });
    await this.run(newTurn(randomUUID(), text));
  }

  /** Throws when it cannot start, and does not wait for the summary. */
  compact(wish = ''): void {
    this.assertIdle();
    if (!canCompact(this.conversation.turns)) throw new Error('There is nothing new to summarize yet.');
    void this.run({ ...newTurn(randomUUID(), `/compact ${wish}`.trim()), summarizes: 0 });
  }

  /** Runs a turn again, with new text if given. Its files are read anew. */
  async resend(turnId: string, text?: string): Promise<void> {
    this.assertIdle();
    const turn = rewind(this.conversation, turnId, text);
    if (turn) await this.run(turn, () => this.show());
  }

  async showVersion(turnId: string, version: number): Promise<void> {
    this.assertIdle();
    showVersion(this.conversation, turnId, version);
    this.show();
    this.changed.fire();
    await this.saver.save(this.conversation);
  }

  stop(): void {
    this.running?.abort();
  }

  private assertIdle(): void {
    if (this.running) throw new Error('A reply is still coming. Wait for it, or stop it.');
  }

  private async run(turn: Turn, onStart?: () => void): Promise<void> {
    const { conversation, requests, saver } = this;
    const { signal } = (this.running = new AbortController());
    const earlier = [...conversation.turns];
    const isOpen = () => this.conversation === conversation;
    const job: TurnJob = {
      conversation,
      turn,
      signal,
      onChange: () => {
        void saver.save(conversation);
        if (!isOpen()) return;
        if (turn.status !== 'running' && this.running?.signal === signal) this.running = undefined;
        this.post({ type: 'turn', turn: turnView(conversation, turn) });
        this.changed.fire();
      },
      onDelta: (block) => {
        saver.saveSoon(conversation);
        if (isOpen()) this.post({ type: 'delta', turnId: turn.id, block });
      },
    };

    conversation.turns.push(turn);
    conversation.updatedAt = Date.now();
    onStart?.();
    job.onChange();
    const choose = () => requests.requireModel(conversation);
    if (turn.summarizes !== undefined) return runCompaction(job, choose);
    await runTurn(job, async () => {
      const chosen = await choose();
      const prepared = await requests.prepare({ conversation, earlier, text: turn.text, model: chosen.model, signal });
      return { ...chosen, prepared };
    });
  }
}
