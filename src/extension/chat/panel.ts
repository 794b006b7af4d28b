import * as vscode from 'vscode';
import type { ChatPanel } from '../../chat/host';
import { parseIntent } from '../../chat/intents';
import type { Intent, Update } from '../../protocol';
import { log, showFailure } from '../log';
import { loadPage } from '../loadPage';

// A fast model sends many pieces within one frame.
const DELTA_MS = 25;
const ACTIONS: Update['type'][] = ['focus', 'addToDraft', 'history'];

/** The webview and the traffic to and from it. It knows nothing of conversations. */
export class Panel implements ChatPanel {
  private view: vscode.WebviewView | undefined;
  private isReady = false;
  private waiting: Update[] = [];
  private heldDelta: Extract<Update, { type: 'delta' }> | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly handle: (intent: Intent) => unknown,
  ) {}

  get isVisible(): boolean {
    return this.isReady && this.view?.visible === true;
  }

  private readonly shown = new vscode.EventEmitter<void>();
  readonly onDidShow = this.shown.event;

  show(view: vscode.WebviewView): void {
    this.view = view;
    this.isReady = false;
    view.webview.onDidReceiveMessage((message) => this.receive(message));
    view.onDidChangeVisibility(() => view.visible && this.shown.fire());
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    loadPage(view.webview, this.extensionUri, 'webview', 'Hermes Chat');
  }

  /** Opens the view and puts the cursor in the composer. */
  async reveal(): Promise<void> {
    await vscode.commands.executeCommand('hermesContext.chat.focus');
    this.post({ type: 'focus' });
  }

  /** Beside the view's name. */
  showTitle(title: string | undefined): void {
    if (this.view && this.view.description !== title) this.view.description = title;
  }

  /** Call it once a new page has been told everything else. */
  releaseWaiting(): void {
    for (const update of this.waiting.splice(0)) this.post(update);
  }

  /** Updates arrive in order. With no page, state is dropped, since a new page is told everything; an action waits. */
  post(update: Update): void {
    const held = this.heldDelta;
    if (update.type === 'delta' && held?.turnId === update.turnId && held.block.type === update.block.type) {
      held.block = { ...held.block, text: held.block.text + update.block.text };
      return;
    }
    this.releaseDelta();
    if (update.type !== 'delta') return this.deliver(update);
    this.heldDelta = update;
    setTimeout(() => this.releaseDelta(), DELTA_MS);
  }

  private releaseDelta(): void {
    if (this.heldDelta) this.deliver(this.heldDelta);
    this.heldDelta = undefined;
  }

  private deliver(update: Update): void {
    if (this.isReady && this.view) void this.view.webview.postMessage(update);
    else if (ACTIONS.includes(update.type)) this.waiting.push(update);
  }

  private async receive(message: unknown): Promise<void> {
    try {
      const intent = parseIntent(message);
      if (!intent) return log.warn('The chat panel sent a malformed message, which was ignored.');
      if (intent.type === 'ready') this.isReady = true;
      await this.handle(intent);
    } catch (error) {
      showFailure('Chat', error);
    }
  }
}
