import type { Answer, Intent } from '../protocol';
import { Approvals } from './approvals';
import { Autosave } from './autosave';
import { ConversationList } from './conversationList';
import { Draft } from './draft';
import type { ChatHost } from './host';
import { MessageQueue } from './messageQueue';
import { OpenConversation } from './openConversation';
import { pasteFiles } from './pasting';
import { PinCommands } from './pinCommands';
import { Requests } from './requests';
import { Sending } from './sending';
import { SlashCommands } from './slashCommands';
import { TheoryRewrites } from './theoryRewrites';
import { Undo } from './undo';

/** The intents that concern a conversation. The host answers the rest, such as opening a link. */
export type ChatIntent = Exclude<Intent, { type: EditorIntentType }>;
type EditorIntentType =
  | 'complete'
  | 'dropUris'
  | 'copy'
  | 'insert'
  | 'openLink'
  | 'openFile'
  | 'approve'
  | 'chooseModel'
  | 'showProjectContext';

/** The same one again, while the first is still being dealt with, comes from impatience with a slow host. */
const ONCE_AT_A_TIME: ChatIntent['type'][] = [
  'retry',
  'edit',
  'continue',
  'undo',
  'compact',
  'unpin',
  'sharePins',
  'approveUrl',
  'deleteConversation',
  'exportConversation',
];

/** The chat, without an editor: it takes the panel's intents, and posts updates to it. */
export class Chat {
  readonly open: OpenConversation;
  readonly draft: Draft;
  readonly sending: Sending;
  readonly list: ConversationList;
  readonly commands: SlashCommands;
  readonly undo: Undo;
  private readonly autosave: Autosave;
  private readonly approvals: Approvals;
  private readonly requests: Requests;
  private readonly rewrites: TheoryRewrites;
  private readonly pins: PinCommands;
  private readonly queue: MessageQueue;
  private readonly underWay = new Set<string>();
  private restored?: Promise<void>;

  constructor(private readonly host: ChatHost) {
    this.autosave = new Autosave(host, () => this.restored && this.list.sync());
    this.open = new OpenConversation(host, this.autosave, () => {
      this.list.sync();
      this.draft.followConversation();
      this.queue.advance();
    });
    this.approvals = new Approvals(host);
    this.requests = new Requests(host, this.approvals);
    this.list = new ConversationList(host, this.autosave, this.open, this.requests, () => this.draft.restart());
    this.rewrites = new TheoryRewrites(host, this.requests);
    this.draft = new Draft(host, this.open, this.requests);
    this.undo = new Undo(host, this.open);
    this.sending = new Sending(host, this.open, this.requests, this.rewrites, this.approvals, this.undo);
    this.queue = new MessageQueue(host, this.open, this.draft, this.sending);
    this.pins = new PinCommands(host, this.open, this.requests, () => this.draft.restart());
    this.commands = new SlashCommands(host, this.open, this.requests, this.sending, this.pins);
  }

  /** Reopens the last conversation, once. Call it before anything acts on the open one. */
  restore(): Promise<void> {
    return (this.restored ??= this.list.restore());
  }

  /** Settles when all that the intent started has ended, a reply included. */
  async handle(intent: ChatIntent): Promise<unknown> {
    await this.restore();
    if (!ONCE_AT_A_TIME.includes(intent.type)) return this.act(intent);
    const key = JSON.stringify(intent);
    if (this.underWay.has(key)) return undefined;
    this.underWay.add(key);
    return this.act(intent).finally(() => this.underWay.delete(key));
  }

  private async act(intent: ChatIntent): Promise<unknown> {
    const { open, draft, sending, list, commands, approvals, pins } = this;
    switch (intent.type) {
      case 'ready':
        open.show();
        list.sync({ toNewPage: true });
        this.queue.show();
        return draft.restore();
      case 'draft':
        return draft.set(intent.text, intent.isPicking);
      case 'paste':
        return pasteFiles(this.host, intent.files);
      case 'send':
        return this.queue.receive(intent.text, (settle) => this.send(intent.text, settle));
      case 'unqueue':
        return this.queue.takeBack(intent.messageId);
      case 'preview':
        return draft.preview(intent.text);
      case 'stop':
        return open.stop();
      case 'retry':
        return sending.resend(intent.turnId);
      case 'edit':
        return this.edit(intent.turnId, intent.text);
      case 'editDraft': {
        const turn = open.turn(intent.turnId);
        return turn && (intent.text === undefined ? open.edits.forget([turn]) : open.edits.set(turn, intent.text));
      }
      case 'continue':
        return sending.continue();
      case 'undo':
        return this.undo.undo(intent.turnId);
      case 'showVersion':
        return open.showVersion(intent.turnId, intent.version);
      case 'showSent':
        return open.showSent(intent.turnId);
      case 'compact':
        return commands.report('/compact', () => sending.compact());
      case 'answer':
        return this.answer(intent.turnId, intent.promptId, intent);
      case 'showDiff': {
        const edit =
          open.turn(intent.turnId)?.theory?.proposal ?? approvals.waitingChange(intent.promptId, intent.index);
        return edit && this.host.showDiff(edit);
      }
      case 'approveUrl':
        return approvals.askAboutOrigin(intent.origin);
      case 'chooseForAgent':
        return commands.report(`The agent's ${intent.kind}`, async () =>
          (await this.requests.agentFor(open.conversation))?.choose(intent.kind, intent.optionId),
        );
      case 'showHistory':
        return list.show();
      case 'openConversation':
        return list.open(intent.conversationId);
      case 'renameConversation':
        return list.rename(intent.conversationId, intent.title);
      case 'deleteConversation':
        return list.delete(intent.conversationId);
      case 'exportConversation':
        return list.export(intent.conversationId);
      case 'unpin':
        return commands.report('/drop', () => intent.label && pins.unpin(intent.label));
      case 'sharePins':
        return commands.report('Share with the team', () => pins.share());
    }
  }

  /** Call it when the host's `backend` may give another. */
  modelChanged(): void {
    this.requests.forgetAgent();
    this.draft.modelChanged();
  }

  /** Writes what is not yet saved. */
  flush(): Promise<void> {
    return this.autosave.flush();
  }

  dispose(): void {
    this.draft.dispose();
    this.open.stop();
  }

  /** A message or a slash command. `settle` hears whether it is taken, and nothing when a command is refused. */
  async send(text: string, settle: (isTaken: boolean) => void = () => {}): Promise<void> {
    const take = () => settle(true);
    if (await this.commands.run(text, take)) return;
    if (!(await this.host.backend())) {
      settle(false);
      return this.draft.preview(text);
    }
    if (!this.open.isRunning) return this.sending.send(text, take);
    this.queue.add(text);
    take();
  }

  /** A slash command runs as it would from the box, and leaves the turn as it is. */
  private async edit(turnId: string, text: string): Promise<void> {
    const turn = this.open.turn(turnId);
    if (!turn) return;
    const end = () => {
      this.open.edits.forget([turn]);
      this.host.panel.post({ type: 'editEnded', turnId });
    };
    if (!(await this.commands.run(text, end))) await this.sending.resend(turnId, text, end);
  }

  private async answer(turnId: string, promptId: string, answer: Answer): Promise<void> {
    const { conversation } = this.open;
    const turn = this.open.turn(turnId);
    if (!turn?.theory?.proposal) return this.approvals.answer(promptId, answer);
    await this.rewrites.decide(conversation, turn, answer.optionId);
    this.open.update(conversation, turn);
  }
}
