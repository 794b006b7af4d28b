import type { Conversation } from '../core/conversation/conversation';
import type { Draft } from './draft';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';
import type { Sending } from './sending';

interface Queued {
  id: string;
  text: string;
  conversation: Conversation;
}

/** The messages that were sent during a reply. Each goes when the turn before it has ended well. */
export class MessageQueue {
  private messages: Queued[] = [];
  private starting: Queued | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
    private readonly draft: Draft,
    private readonly sending: Sending,
  ) {}

  add(text: string): void {
    if (this.draft.wasJustAccepted(text)) return;
    this.set([...this.messages, { id: crypto.randomUUID(), text, conversation: this.open.conversation }]);
    this.draft.accept(text);
  }

  /** Call it when a turn changed, or another conversation was opened. */
  advance(): void {
    const [next] = this.messages;
    const { conversation, isRunning } = this.open;
    if (!next || this.starting) return;
    if (next.conversation !== conversation) return this.takeBack();
    if (isRunning) return;
    // They were written to follow a reply that never came.
    if (conversation.turns.at(-1)?.status !== 'done') return this.takeBack();
    void this.send(next).catch(this.host.logFailure('Sending a queued message'));
  }

  /** Puts one message, or all, back in the message box. */
  takeBack(id?: string): void {
    const taken = this.messages.filter((message) => id === undefined || message.id === id);
    if (taken.length === 0) return;
    this.draft.putBack(taken.map(({ text }) => text));
    this.set(this.messages.filter((message) => !taken.includes(message)));
  }

  show(): void {
    this.host.panel.post({ type: 'queue', messages: this.messages.map(({ id, text }) => ({ id, text })) });
  }

  private async send(message: Queued): Promise<void> {
    this.starting = message;
    try {
      await this.sending.send(message.text, () => {
        this.starting = undefined;
        this.set(this.messages.filter((other) => other !== message));
      });
    } finally {
      if (this.starting === message) {
        this.starting = undefined;
        this.takeBack();
      }
    }
  }

  private set(messages: Queued[]): void {
    this.messages = messages;
    this.draft.setQueued(messages.map(({ text }) => text));
    this.show();
  }
}
