import type { Conversation } from '../core/conversation/conversation';
import type { Draft } from './draft';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';
import type { Sending } from './sending';

interface Message {
  id: string;
  text: string;
}

interface Queued extends Message {
  conversation: Conversation;
}

/**
 * The texts that have left the box and are not yet a turn. They are dealt with in order, and return to the box if they
 * cannot go. One that arrives during a reply is queued, and goes when the turn before it has ended well.
 */
export class MessageQueue {
  private arriving: Message[] = [];
  private lastArrival: Promise<void> | undefined;
  private messages: Queued[] = [];
  private starting: Queued | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
    private readonly draft: Draft,
    private readonly sending: Sending,
  ) {}

  /** `deliver` gets its turn after the earlier texts, and says as soon as it knows whether this one is taken. */
  async receive(text: string, deliver: (settle: (isTaken: boolean) => void) => Promise<void>): Promise<void> {
    const message = { id: crypto.randomUUID(), text };
    const earlier = this.lastArrival;
    let letNextGo: () => void;
    this.lastArrival = new Promise((resolve) => (letNextGo = resolve));
    const settle = (isTaken: boolean) => {
      letNextGo();
      if (!this.arriving.includes(message)) return;
      // Those behind a refused text were written to follow it.
      if (!isTaken) this.draft.putBack(this.arriving.map(({ text }) => text));
      this.arriving = isTaken ? this.arriving.filter((other) => other !== message) : [];
      this.changed();
    };
    this.arriving.push(message);
    this.draft.takeOut(text);
    this.changed();
    try {
      await earlier;
      if (this.arriving.includes(message)) await deliver(settle);
    } finally {
      settle(false);
    }
  }

  add(text: string): void {
    this.set([...this.messages, { id: crypto.randomUUID(), text, conversation: this.open.conversation }]);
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
    const queued = this.messages.map(({ id, text }) => ({ id, text }));
    const arriving = this.arriving.map((message) => ({ ...message, isArriving: true }));
    this.host.panel.post({ type: 'queue', messages: [...queued, ...arriving] });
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
    this.changed();
  }

  private changed(): void {
    this.draft.setQueued([...this.messages, ...this.arriving].map(({ text }) => text));
    this.show();
  }
}
