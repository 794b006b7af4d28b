import type { ChooseModel } from '../core/model/backend';
import { suggestReferences } from '../core/references/starters';
import type { Prepared } from '../core/request/layOut';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';
import type { Requests } from './requests';
import { draftView, previewView } from './views';

const PAUSE_MS = 200;
const CODEBASE = { icon: 'search', reference: '@codebase', reason: 'The code that your question needs' };

const joined = (texts: string[]) => texts.filter(Boolean).join('\n\n');

/** Keeps the composer's chips, budget and model, and the context views, true to what would be sent now. */
export class Draft {
  private text: string;
  private queued: string[] = [];
  private last: Prepared | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopWatchingAgent: (() => void) | undefined;
  private reading: AbortController | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
    private readonly requests: Requests,
  ) {
    this.text = host.recall('draft');
  }

  /** Whether it attaches, or has pinned, a reference of this kind. */
  has(kind: string): boolean {
    return this.last?.chips.some((chip) => chip.kind === kind) ?? false;
  }

  /** For a new page. */
  restore(): void {
    if (this.text) this.host.panel.post({ type: 'restoreDraft', text: this.text });
    this.restart();
  }

  set(text: string, isPicking = false): void {
    this.keep(text);
    if (!isPicking) this.restart(text ? PAUSE_MS : 0);
  }

  /** The box has emptied itself, but a reload may come before it says so. */
  takeOut(text: string): void {
    if (this.text === text) this.keep('');
  }

  /** After a reload they are in the box. */
  setQueued(texts: string[]): void {
    this.queued = texts;
    this.keep(this.text);
  }

  putBack(texts: string[]): void {
    this.text = joined([...texts, this.text]);
    this.host.panel.post({ type: 'restoreDraft', text: joined(texts) });
  }

  /** A running turn changes at each of its steps, so the draft is prepared again only when it has ended. */
  followConversation(): void {
    this.showFocus();
    if (!this.open.isRunning) this.restart();
  }

  /** The context views show the model's window, so this is read even while the panel is hidden. */
  modelChanged(): void {
    this.cancel();
    this.schedule(0);
  }

  /** For a change that makes the reading under way worthless. */
  restart(delay = 0): void {
    if (!this.host.panel.isVisible) return;
    this.cancel();
    this.schedule(delay);
  }

  /** Nothing is read for a panel that nobody sees, so call this when it comes into view too. */
  refreshSoon(delay = PAUSE_MS): void {
    if (this.host.panel.isVisible) this.schedule(delay);
  }

  async preview(text: string): Promise<void> {
    const { conversation } = this.open;
    const earlier = conversation.turns;
    const choose: ChooseModel = (preferred) => this.requests.findModel(conversation, earlier, preferred);
    const prepared = await this.requests.prepare({ conversation, earlier }, text, choose);
    this.host.panel.post({ type: 'request', request: previewView(prepared) });
  }

  dispose(): void {
    this.stopWatchingAgent?.();
    this.cancel();
  }

  private keep(text: string): void {
    this.text = text;
    this.host.remember('draft', joined([...this.queued, text]));
  }

  /** A reading under way ends first, so a stream of changes, as from a build, cannot keep every one from ending. */
  private schedule(delay: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.reading) return this.schedule(PAUSE_MS);
      const reading = (this.reading = new AbortController());
      void this.refresh(reading.signal)
        .catch((error) => reading.signal.aborted || this.host.logFailure('Reading the draft')(error))
        .finally(() => {
          if (this.reading === reading) this.reading = undefined;
        });
    }, delay);
  }

  private cancel(): void {
    this.reading?.abort();
    this.reading = undefined;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    const { panel } = this.host;
    const { conversation } = this.open;
    const earlier = conversation.turns;
    const choose: ChooseModel = async (preferred) => {
      const found = await this.requests.findModel(conversation, earlier, preferred);
      signal.throwIfAborted();
      this.stopWatchingAgent?.();
      this.stopWatchingAgent = found?.session?.onChange(() => this.refreshSoon(0));
      panel.post({ type: 'model', model: found?.model, failure: found?.failure?.message });
      return found;
    };
    const prepared = await this.requests.prepare({ conversation, earlier }, this.text, choose, {
      signal,
      isDraft: true,
    });
    if (signal.aborted) return;
    this.last = prepared;
    panel.post({ type: 'draft', draft: draftView(prepared) });
    this.showFocus();
    if (earlier.length > 0 || this.text) return;
    const host = prepared.gathered.project?.host;
    panel.post({ type: 'starters', starters: host ? [...(await suggestReferences(host)), CODEBASE] : [] });
  }

  private showFocus(): void {
    const { folder, filesInPlay } = this.open.conversation;
    const { gathered, delivery } = this.last ?? {};
    this.host.setFocus({
      folder,
      filesInPlay: [...new Set([...filesInPlay, ...(gathered?.ownFiles ?? [])])],
      window: gathered?.chosen?.model.window,
      readByAgent: delivery?.expected,
    });
  }
}
