import { draftView, previewView } from '../../core/chat/views';
import { logFailure } from '../log';
import type { Focus } from '../workspace/focus';
import type { Panel } from './panel';
import type { Requests } from './requests';
import type { Session } from './session';

const PAUSE_MS = 200;

/** Keeps the composer's chips, budget and model, and the context views, true to what would be sent now. */
export class Draft {
  private text = '';
  private timer: NodeJS.Timeout | undefined;
  private latest: AbortController | undefined;

  constructor(
    private readonly session: Session,
    private readonly requests: Requests,
    private readonly panel: Panel,
    private readonly focus: Focus,
  ) {}

  set(text: string): void {
    this.text = text;
    this.latest?.abort();
    this.cancelTimer();
    this.refreshSoon(text ? PAUSE_MS : 0);
  }

  /** A stream of changes, as from a build, does not put it off for ever. */
  refreshSoon(delay = PAUSE_MS): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.latest?.abort();
      const { signal } = (this.latest = new AbortController());
      this.refresh(signal).catch((error) => signal.aborted || logFailure('Reading the draft')(error));
    }, delay);
  }

  async preview(text: string): Promise<void> {
    const { conversation } = this.session;
    const model = (await this.requests.modelFor(conversation))?.model;
    const prepared = await this.requests.prepare(conversation, conversation.turns, text, model);
    this.panel.post({ type: 'request', request: previewView(prepared, model) });
  }

  dispose(): void {
    this.latest?.abort();
    this.cancelTimer();
  }

  private cancelTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    const { conversation } = this.session;
    const model = (await this.requests.modelFor(conversation))?.model;
    if (signal.aborted) return;
    this.panel.post({ type: 'model', model });
    const prepared = await this.requests.prepare(conversation, conversation.turns, this.text, model, signal);
    if (signal.aborted) return;
    this.panel.post({ type: 'draft', draft: draftView(prepared) });
    this.focus.set({
      project: conversation.folder === undefined ? undefined : this.requests.projectOf(conversation),
      filesInPlay: [...new Set([...conversation.filesInPlay, ...prepared.mentionedFiles])],
      window: model?.window,
    });
  }
}
