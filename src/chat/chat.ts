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
        return this.send(intent.text);
      case 'unqueue':
        return this.queue.takeBack(intent.messageId);
      case 'preview':
        return draft.preview(intent.text);
      case 'stop':
        return open.stop();
      case 'retry':
        return sending.resend(intent.turnId);
      case 'edit':
        return sending.resend(intent.turnId, intent.text);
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

  private async send(text: string): Promise<void> {
    const accept = () => this.draft.accept(text);
    if (await this.commands.run(text, accept)) return;
    if (!(await this.host.backend())) return this.draft.preview(text);
    return this.open.isRunning ? this.queue.add(text) : this.sending.send(text, accept);
  }

  private async answer(turnId: string, promptId: string, answer: Answer): Promise<void> {
    const { conversation } = this.open;
    const turn = this.open.turn(turnId);
    if (!turn?.theory?.proposal) return this.approvals.answer(promptId, answer);
    await this.rewrites.decide(conversation, turn, answer.optionId);
    this.open.update(conversation, turn);
  }
}
