import * as vscode from 'vscode';
import { brokeOff, providerError } from '../../backends/failures';
import { guardedStream, type Watch } from '../../backends/guardedStream';
import { asCount, at, parseJson } from '../../backends/json';
import { pastCall } from '../../backends/pastCall';
import { messageOf } from '../../core/base/problems';
import { BackendError, type Backend } from '../../core/model/backend';
import { partFor, type ModelEvent, type ModelInfo, type ModelRequest, type Part } from '../../core/model/messages';

type Content = vscode.LanguageModelChatMessage['content'];

/** The kinds of part that editors newer than our oldest have. Each is undefined where the editor lacks it. */
interface NewerApi {
  LanguageModelDataPart?: new (data: Uint8Array, mimeType: string) => { data: Uint8Array; mimeType: string };
  LanguageModelThinkingPart?: new (value: string, id?: string, metadata?: object) => Thinking;
}

interface Thinking {
  value: string | string[];
  id?: string;
  metadata?: object;
}

const { LanguageModelDataPart: DataPart, LanguageModelThinkingPart: ThinkingPart } = vscode as NewerApi;

export const EDITOR = 'VS Code';

/** A model from the editor's Language Model API. */
export class EditorBackend implements Backend {
  constructor(
    private readonly model: vscode.LanguageModelChat,
    private readonly options: { window?: number; stallMs?: number } = {},
  ) {}

  get #source(): string {
    return `${EDITOR} ${this.model.vendor}/${this.model.id}`;
  }

  async describe(): Promise<ModelInfo> {
    const inputLimit = asCount(this.model.maxInputTokens);
    return {
      provider: EDITOR,
      model: this.model.name,
      source: this.#source,
      window: inputLimit ?? this.options.window,
      limitsInputOnly: inputLimit !== undefined,
      hasSystemRole: false,
      // Newer editors tell.
      takesImages: DataPart !== undefined && at(this.model, 'capabilities', 'supportsImageToText') === true,
      takesTools: at(this.model, 'capabilities', 'supportsToolCalling') !== false,
    };
  }

  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    const guard = { who: this.model.name, signal, stallMs: this.options.stallMs };
    return guardedStream(guard, (watch) => this.#converse(request, watch));
  }

  async *#converse(request: ModelRequest, { signal, alive }: Watch): AsyncGenerator<ModelEvent> {
    const cancellation = new vscode.CancellationTokenSource();
    signal.addEventListener('abort', () => cancellation.cancel());
    const options = {
      justification: 'Hermes Context sends your message and the project context shown in its chat panel.',
      tools: request.tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
    };
    const info = await this.describe();
    let started = false;
    try {
      const response = await this.model.sendRequest(toEditorMessages(request, info), options, cancellation.token);
      let thinking: { id?: string; metadata?: object } | undefined;
      for await (const part of response.stream) {
        alive();
        started = true;
        if (ThinkingPart && part instanceof ThinkingPart) {
          thinking = { id: part.id || thinking?.id, metadata: { ...thinking?.metadata, ...part.metadata } };
          yield { type: 'reasoning', text: [part.value].flat().join('') };
          continue;
        }
        if (thinking) yield { type: 'reasoning', text: '', opaque: { source: this.#source, metadata: thinking } };
        thinking = undefined;
        yield* eventsOf(part);
      }
    } catch (error) {
      throw error instanceof BackendError ? error : explain(this.model.name, error, started);
    }
  }
}

function eventsOf(part: unknown): ModelEvent[] {
  if (part instanceof vscode.LanguageModelTextPart) return [{ type: 'text', text: part.value }];
  if (part instanceof vscode.LanguageModelToolCallPart)
    return [{ type: 'toolCall', id: part.callId, name: part.name, input: JSON.stringify(part.input) }];
  // Copilot's way to report usage, which other providers have taken up.
  if (!DataPart || !(part instanceof DataPart) || part.mimeType !== 'usage') return [];
  const usage = parseJson(new TextDecoder().decode(part.data));
  const [inputTokens, outputTokens] = ['prompt_tokens', 'completion_tokens'].map((key) => asCount(at(usage, key)));
  return [{ type: 'usage', inputTokens, outputTokens }];
}

function explain(model: string, error: unknown, started: boolean): BackendError {
  // Under the code Unknown, the provider's own error is the cause.
  const cause = at(error, 'cause');
  const errors = cause instanceof Error ? [error, cause] : [error];
  const body = [...new Set(errors.map(messageOf))].filter(Boolean).join(': ');
  switch (at(error, 'code')) {
    case 'NoPermissions':
      return new BackendError(
        'key',
        `${model} may not be used.`,
        (how) => `Sign in to its provider, allow Hermes Context in the Accounts menu, or pick another${how}.`,
        body,
      );
    case 'Blocked':
      return new BackendError('rateLimit', `${model} is blocked by a quota or rate limit.`, 'Wait, then retry.', body);
    case 'NotFound':
      return new BackendError('model', `${model} is no longer offered.`, (how) => `Pick another${how}.`, body);
  }
  const failure = providerError(model, { body });
  if (failure.kind !== 'server') return failure;
  if (started) return brokeOff(model, body);
  if (!/fetch failed|ECONN|ENOTFOUND|net::ERR|network/i.test(body)) return failure;
  return new BackendError('connection', `${model} could not be reached.`, 'Check your network, then retry.', body);
}

function toEditorMessages({ system, messages }: ModelRequest, info: ModelInfo): vscode.LanguageModelChatMessage[] {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const converted = messages
    .map(({ role, parts }) => {
      const content = parts.flatMap((part) => partFor(info.source, part)).flatMap((part) => toEditorPart(part, info));
      return new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, content as Content);
    })
    .filter(({ content }) => content.length > 0);
  return system ? [vscode.LanguageModelChatMessage.User(system), ...converted] : converted;
}

function toEditorPart(part: Part, { model, takesImages }: ModelInfo): object[] {
  switch (part.type) {
    case 'text':
      return part.text ? [new vscode.LanguageModelTextPart(part.text)] : [];
    case 'toolCall': {
      const { name, input } = pastCall(part);
      return [new vscode.LanguageModelToolCallPart(part.id, name, input)];
    }
    case 'toolResult':
      return [new vscode.LanguageModelToolResultPart(part.id, [new vscode.LanguageModelTextPart(part.text)])];
    case 'reasoning': {
      const { id, metadata } = (part.opaque?.metadata ?? {}) as Partial<Thinking>;
      return ThinkingPart ? [new ThinkingPart(part.text, id, metadata)] : [];
    }
    case 'image':
      if (takesImages && DataPart) return [new DataPart(Buffer.from(part.base64, 'base64'), part.mediaType)];
      throw new BackendError('model', `${model} takes no images. Remove the image, or choose another model.`);
  }
}
