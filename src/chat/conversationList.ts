import { messageOf } from '../core/base/problems';
import { plural } from '../core/base/text';
import { everyTurn } from '../core/conversation/changes';
import { titleOf, type Conversation } from '../core/conversation/conversation';
import { exportAsMarkdown } from '../core/conversation/export';
import type { Pin } from '../core/request/pins';
import type { Notice } from '../protocol';
import type { Autosave } from './autosave';
import type { ChatHost, ConversationListing } from './host';
import type { OpenConversation } from './openConversation';
import { removePastedFiles } from './pasting';
import type { Requests } from './requests';
import { followingChats, readAllPins } from './storedChats';

const MAX_TITLE = 200;
const PROGRESS_MS = 100;

/** What the user does with stored conversations, and which one a reload comes back to. */
export class ConversationList {
  private trouble: { about: Conversation; notice: Notice } | undefined;
  private told = '[]';
  private listings = 0;

  constructor(
    private readonly host: ChatHost,
    private readonly autosave: Autosave,
    private readonly current: OpenConversation,
    private readonly requests: Requests,
    private readonly onPinsChange: () => void,
  ) {}

  /** Never rejects. */
  async restore(): Promise<void> {
    const id = this.host.recall('conversation');
    try {
      if (id) await this.open(id);
    } catch (error) {
      const text = `The last conversation was not reopened. ${messageOf(error).replace(/\.?$/, '.')}`;
      this.trouble = { about: this.current.conversation, notice: { severity: 'warning', text } };
    }
  }

  /** Notes which conversation is open, and tells the panel its title and how saving goes. */
  sync({ toNewPage = false } = {}): void {
    const { conversation } = this.current;
    const isEmpty = conversation.turns.length === 0;
    this.host.remember('conversation', isEmpty ? '' : conversation.id);
    this.host.panel.showTitle(isEmpty ? undefined : titleOf(conversation));
    const notices = this.autosave.noticesFor(conversation);
    if (isEmpty && this.trouble?.about === conversation) notices.push(this.trouble.notice);
    if (toNewPage || this.told !== JSON.stringify(notices)) this.host.panel.post({ type: 'storage', notices });
    this.told = JSON.stringify(notices);
  }

  /** A list that takes long, as the first after an upgrade does, opens with what is known and then fills. */
  async show(open = true): Promise<void> {
    const listing = ++this.listings;
    let shownAt = Date.now();
    const post = ({ rows, notices }: ConversationListing) => {
      // A later one knows of a rename or a deletion that this one may not.
      if (!open && listing !== this.listings) return;
      const { id } = this.current.conversation;
      const marked = rows.map((row) => ({ ...row, current: row.id === id }));
      this.host.panel.post({ type: 'history', rows: marked, notices, open });
      [open, shownAt] = [false, Date.now()];
    };
    const showProgress = ({ rows, notices }: ConversationListing, unread: number) => {
      const text = `Reading ${plural(unread, 'more conversation')}. This is needed only once.`;
      if (Date.now() - shownAt >= PROGRESS_MS) post({ rows, notices: [...notices, { severity: 'hint', text }] });
    };
    post(await this.host.conversations.list(showProgress));
  }

  async open(id: string): Promise<void> {
    const conversation = await this.find(id);
    if (conversation !== this.current.conversation) await this.current.leaveFor(conversation);
  }

  async rename(id: string, title: string): Promise<void> {
    const conversation = await this.find(id);
    await this.tiePinsToChats();
    conversation.title = [...title.replace(/\s+/g, ' ').trim()].slice(0, MAX_TITLE).join('') || undefined;
    await this.autosave.save(conversation);
    if (conversation === this.current.conversation) this.current.show();
    await this.show(false);
  }

  async delete(id: string): Promise<void> {
    const conversation = await this.find(id);
    await this.tiePinsToChats();
    const isItsPin = ({ chatId }: Pin) => chatId === conversation.id;
    const pinnedIn = [...(await readAllPins(this.host))].filter(([, pins]) => pins.some(isItsPin));
    const question = `Delete "${titleOf(conversation)}"${pinnedIn.length > 0 ? ' and its pin' : ''}?`;
    if (!(await this.host.confirm(question, 'This cannot be undone.', 'Delete'))) return;
    await this.host.conversations.delete(conversation);
    this.current.edits.forget(everyTurn(conversation));
    for (const [folder] of pinnedIn) await this.host.pins.change(folder, (now) => now.filter((pin) => !isItsPin(pin)));
    if (pinnedIn.length > 0) this.onPinsChange();
    if (conversation === this.current.conversation) this.current.switchTo();
    await this.show(false);
    await removePastedFiles(this.host, conversation);
  }

  async export(id = this.current.conversation.id): Promise<void> {
    const conversation = await this.find(id);
    if (conversation.turns.length === 0) throw new Error('This chat is empty. Open one from History to export it.');
    const name =
      titleOf(conversation)
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-')
        .slice(0, 60) ?? 'chat';
    await this.requests.learnSecrets(conversation);
    await this.host.saveExport(`${name}.md`, await exportAsMarkdown(conversation));
  }

  /** The first release pinned a conversation by its title alone. */
  private async tiePinsToChats(): Promise<void> {
    for (const [folder, pins] of await readAllPins(this.host)) {
      if (!pins.some(({ kind, chatId }) => kind === 'chat' && !chatId)) continue;
      const follow = await followingChats(this.host.conversations, pins);
      await this.host.pins.change(folder, (now) => now.map(follow));
    }
  }

  private async find(id: string): Promise<Conversation> {
    const open = this.current.conversation;
    const conversation = open.id === id ? open : await this.host.conversations.open(id);
    if (!conversation) throw new Error('It was deleted, or its file was damaged. History tells of damaged files.');
    return conversation;
  }
}
