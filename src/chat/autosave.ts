import type { Conversation, Turn } from '../core/conversation/conversation';
import type { Notice } from '../protocol';
import type { ChatHost } from './host';

const STREAMING_MS = 400;
const RETRY_MS = 10_000;
const COPIED =
  'Something else, such as another window, changed this conversation. Yours goes on as a copy, and History has both.';

/** Writes conversations as they change, and knows what there is to say about that. */
export class Autosave {
  private failure: string | undefined;
  private readonly copies = new WeakSet<Conversation>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly afterAttempt: () => unknown,
  ) {}

  noticesFor(conversation: Conversation): Notice[] {
    const text = `Conversations cannot be saved. ${this.failure} Until then this window keeps them, and Export works.`;
    return [
      ...(this.failure ? [{ severity: 'error' as const, text }] : []),
      ...(this.copies.has(conversation) ? [{ severity: 'warning' as const, text: COPIED }] : []),
    ];
  }

  /** Name the `running` turn if no other changed. */
  save(conversation: Conversation, running?: Turn): Promise<void> {
    this.host.conversations.changed(conversation, running);
    return this.flush();
  }

  /** For a reply that is growing. */
  saveSoon(conversation: Conversation, running: Turn): void {
    this.host.conversations.changed(conversation, running);
    this.flushAfter(STREAMING_MS);
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { failure, copies } = await this.host.conversations.flush();
    if (failure && failure !== this.failure) this.host.logFailure('Saving conversations')(failure);
    this.failure = failure;
    for (const copy of copies) this.copies.add(copy);
    if (failure) this.flushAfter(RETRY_MS);
    this.afterAttempt();
  }

  private flushAfter(delay: number): void {
    this.timer ??= setTimeout(() => void this.flush(), delay).unref();
  }
}
