import type * as acp from '@agentclientprotocol/sdk';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { SEPARATOR } from '../../core/base/text';
import { commandIn, type AgentEvent, type AgentFiles, type AgentSession } from '../../core/model/agentSession';
import { BackendError } from '../../core/model/backend';
import type { ModelInfo, ModelRequest } from '../../core/model/messages';
import { textOf } from '../../core/model/sections';
import type { AgentChoice } from '../../protocol';
import { cutShort, EMPTY_REPLY, stalled } from '../failures';
import { sendChoice } from './choices';
import type { AgentConnection } from './connection';
import { SessionState } from './sessionState';
import { CANCELLED, TurnEvents } from './turnEvents';

/** Longer than a model's, since an agent retries its provider in silence. */
const STALL_MS = 600_000;
const CANCEL_MS = 10_000;
const FORGETTING_COMMANDS = /^(reset|clear|new|compact|compress|undo|rewind)$/i;
const COMPACTED = 'The agent has shortened its history. The rules and pins go again with your next message.';
const ENDINGS: Partial<Record<acp.StopReason, string>> = {
  max_tokens: 'The reply was cut short at the length limit. Ask the agent to continue.',
  max_turn_requests: 'The agent reached its limit of steps for one turn. Ask it to continue.',
  refusal: 'The agent refused, and will not remember this message. Rephrase it.',
  cancelled: 'The agent cancelled the turn by itself. Retry.',
};

/** What the sessions of one backend share. */
export interface SessionOwner {
  describe(): ModelInfo;
  /** The model that the user chose last, which each session starts with. */
  model?: string;
}

export class AcpSession extends SessionState implements AgentSession {
  /** A conversation has made it its own. */
  isTaken = false;
  /** Settles once the agent has confirmed the last cancel, or was ended for not doing so. */
  cancelling?: Promise<unknown>;
  /** The agent holds it ready: it is neither closed nor still being loaded. */
  isOpen = false;
  startedAt = 0;
  #run?: TurnEvents;
  #files?: AgentFiles;
  readonly #notices: string[] = [];

  constructor(
    readonly id: string,
    private readonly connection: AgentConnection,
    private readonly owner: SessionOwner,
  ) {
    super();
  }

  get assistant(): string | undefined {
    return this.connection.assistant?.id;
  }

  get isAnswering(): boolean {
    return this.#run !== undefined;
  }

  get files(): AgentFiles | undefined {
    return this.#run && this.#files;
  }

  get model(): ModelInfo {
    const model = this.owner.describe();
    return { ...model, window: this.window ?? model.window };
  }

  /** A notice waits for a turn to be shown in. */
  tell(text: string): void {
    if (this.#run) this.#run.emit({ type: 'notice', text });
    else if (!this.#notices.includes(text)) this.#notices.push(text);
  }

  /** Outside a turn, messages and calls are a replay of history, and are passed over. */
  update(update: acp.SessionUpdate): void {
    if (this.absorb(update)) this.#run?.emit({ type: 'notice', text: COMPACTED });
    if (update.sessionUpdate === 'notice') this.tell([update.title, update.description].filter(Boolean).join(': '));
    this.#run?.update(update);
  }

  async permission(request: acp.RequestPermissionRequest, signal: AbortSignal) {
    return this.#run?.permission(request, signal) ?? CANCELLED;
  }

  answer(requestId: string, optionId: string): boolean {
    return this.#run?.answer(requestId, optionId) ?? false;
  }

  async choose(kind: AgentChoice['kind'], optionId: string): Promise<void> {
    const choice = this.offered.get(kind);
    if (!choice?.options.some(({ id }) => id === optionId))
      throw new BackendError('model', `${this.connection.who} has no ${kind} "${optionId}". Pick one that it lists.`);
    if (choice.current !== optionId) {
      const choices = await this.connection.promptly((agent) => sendChoice(agent, this.id, choice, optionId));
      this.select(kind, optionId);
      this.offer(choices);
    }
    if (kind === 'model') this.owner.model = optionId;
    this.changed();
  }

  async *prompt(request: ModelRequest, signal: AbortSignal, files?: AgentFiles): AsyncGenerator<AgentEvent> {
    this.isTaken = true;
    const prompt = promptBlocks(request, this.model.takesImages);
    await this.cancelling;
    if (signal.aborted) return;
    const { who, options } = this.connection;
    if (this.#run) throw new BackendError('model', `${who} is still answering. Stop it, or wait, then retry.`);

    const { stallMs = STALL_MS } = options;
    const run = new TurnEvents(stallMs, () => stop(stalled(who, stallMs)));
    this.#run = run;
    this.#files = files;
    for (const text of this.#notices.splice(0)) this.tell(text);
    const command = prompt[0]?.type === 'text' ? commandIn(prompt[0].text, this.commands) : undefined;
    if (command && FORGETTING_COMMANDS.test(command.name)) this.forget();

    const answer = this.connection.ask((agent) => agent.request('session/prompt', { sessionId: this.id, prompt }));
    const end = (error?: Error) => {
      if (this.#run !== run) return;
      const noise = this.connection.takeNoise();
      if (noise) this.tell(noise);
      this.#run = undefined;
      run.end(error);
    };
    const stop = (error?: Error) => {
      if (this.#run === run) this.cancelling = this.#cancel(answer);
      end(error);
    };
    void answer.then((response) => {
      const ending = ENDINGS[response?.stopReason];
      if (response?.stopReason === 'refusal') this.forget();
      if (ending) run.emit(cutShort(ending));
      else if (!run.hasAnswered && !command) run.emit(EMPTY_REPLY);
      end();
    }, end);

    const cancel = () => stop();
    signal.addEventListener('abort', cancel);
    try {
      yield* run.events();
    } finally {
      signal.removeEventListener('abort', cancel);
      stop();
    }
  }

  /** An agent that goes on working unseen is worse than one that must start again. */
  async #cancel(answer: Promise<unknown>): Promise<void> {
    const { connection } = this;
    const timer = setTimeout(() => connection.close(), connection.options.cancelMs ?? CANCEL_MS);
    connection.ask((agent) => agent.notify('session/cancel', { sessionId: this.id })).catch(() => {});
    // When Hermes fails in a cancel it takes the turn to be still running, and queues every later message.
    await answer.catch(() => connection.isHermes && connection.close());
    clearTimeout(timer);
  }
}

/** The protocol has no roles. A conversation's request is one user message, and so arrives as it was previewed. */
function promptBlocks({ system, messages }: ModelRequest, takesImages: boolean): ContentBlock[] {
  const blocks: ContentBlock[] = [];
  const write = (text: string) => {
    const last = blocks.at(-1);
    if (last?.type === 'text') last.text += SEPARATOR + text;
    else blocks.push({ type: 'text', text });
  };
  if (system) write(system);
  for (const { role, parts } of messages) {
    if (messages.length > 1) write(role === 'user' ? '## User' : '## Assistant');
    for (const part of parts) {
      if (part.type === 'reasoning') continue;
      if (part.type !== 'image') write(textOf(part));
      else if (takesImages) blocks.push({ type: 'image', mimeType: part.mediaType, data: part.base64 });
      else throw new BackendError('model', 'This agent is sent no images. Remove the image, or choose another model.');
    }
  }
  return blocks;
}
