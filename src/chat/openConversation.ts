import { newConversation, titleOf, type Conversation, type Turn } from '../core/conversation/conversation';
import { showVersion } from '../core/conversation/versions';
import type { TurnJob } from '../core/turn/turnJob';
import type { TurnView } from '../protocol';
import type { Autosave } from './autosave';
import type { ChatHost } from './host';
import { UnsentEdits } from './unsentEdits';
import { sentView, turnView } from './views';

/** The conversation on show, and the work that may be running in it. */
export class OpenConversation {
  conversation = newConversation(crypto.randomUUID());
  readonly edits: UnsentEdits;
  private running: AbortController | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly autosave: Autosave,
    /** A turn changed, other than by growing, or another conversation was opened. */
    private readonly onChange: () => void,
  ) {
    this.edits = new UnsentEdits(host);
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  show(): void {
    const { conversation } = this;
    const turns = conversation.turns.map((turn) => this.viewOf(turn));
    this.host.panel.post({ type: 'conversation', id: conversation.id, title: titleOf(conversation), turns });
  }

  turn(turnId: string): Turn | undefined {
    return this.conversation.turns.find(({ id }) => id === turnId);
  }

  showSent(turnId: string): void {
    const turn = this.turn(turnId);
    const request = turn && sentView(this.conversation, turn);
    if (request) this.host.panel.post({ type: 'request', request });
  }

  /** Opens another conversation, or a new one. It asks first if that would stop a reply. */
  async leaveFor(conversation?: Conversation): Promise<void> {
    const question = 'Stop the reply and leave this chat?';
    const detail = 'A reply is still coming. What has come so far stays in History.';
    if (!this.running || (await this.host.confirm(question, detail, 'Stop and Leave'))) this.switchTo(conversation);
  }

  /** Stops a running reply, which is saved as far as it came. */
  switchTo(conversation: Conversation = newConversation(crypto.randomUUID())): void {
    this.stop();
    this.running = undefined;
    this.conversation = conversation;
    this.host.panel.post({ type: 'output' });
    this.show();
    this.onChange();
  }

  async showVersion(turnId: string, version: number): Promise<void> {
    this.assertIdle();
    showVersion(this.conversation, turnId, version);
    this.show();
    this.onChange();
    await this.autosave.save(this.conversation);
  }

  stop(): void {
    this.running?.abort();
  }

  assertIdle(): void {
    if (this.running) throw new Error('A reply is still coming. Wait for it, or stop it.');
  }

  /** For work that waits before it starts a turn. The result tells whether the chat is idle, and still as it was. */
  idleCheck(): () => boolean {
    const { conversation } = this;
    const last = conversation.turns.at(-1);
    return () => !this.running && this.conversation === conversation && conversation.turns.at(-1) === last;
  }

  /** Saves a turn that changed, and draws it if it is on show. */
  update(conversation: Conversation, turn: Turn): void {
    void this.autosave.save(conversation, turn.status === 'running' ? turn : undefined);
    if (this.conversation !== conversation || !conversation.turns.includes(turn)) return;
    this.host.panel.post({ type: 'turn', turn: this.viewOf(turn) });
    this.onChange();
  }

  /** Adds a turn at the end, and returns the job that fills it in. The chat is busy until that turn has ended. */
  start(turn: Turn): StartedTurn {
    const { conversation } = this;
    const { signal } = (this.running = new AbortController());
    conversation.turns.push(turn);
    conversation.updatedAt = Date.now();
    return this.jobFor(conversation, turn, signal);
  }

  /** Adds a turn before a running one, which waits for it. Stop ends both. */
  startBefore({ conversation, turn: waiting, signal }: StartedTurn, turn: Turn): StartedTurn {
    conversation.turns.splice(conversation.turns.indexOf(waiting), 0, turn);
    if (this.conversation === conversation) this.show();
    return this.jobFor(conversation, turn, signal);
  }

  private viewOf(turn: Turn): TurnView {
    return { ...turnView(this.conversation, turn), unsentEdit: this.edits.of(turn) };
  }

  private jobFor(conversation: Conversation, turn: Turn, signal: AbortSignal): StartedTurn {
    return {
      conversation,
      turn,
      signal,
      onChange: () => {
        const hasEnded = conversation.turns.at(-1)?.status !== 'running';
        if (hasEnded && this.running?.signal === signal) this.running = undefined;
        this.update(conversation, turn);
      },
      onDelta: (block) => {
        this.autosave.saveSoon(conversation, turn);
        if (this.conversation === conversation) this.host.panel.post({ type: 'delta', turnId: turn.id, block });
      },
    };
  }
}

export type StartedTurn = Omit<TurnJob, 'choose'>;
