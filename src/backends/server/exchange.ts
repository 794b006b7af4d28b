import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { BackendError } from '../../core/model/backend';
import { brokeOff, type ProviderFailure } from '../failures';
import { at, parseJson } from '../json';
import { errorIn, isLast, tidierFor } from './chunks';
import { providerFailureOf, type ServerClient } from './client';
import type { Dialect } from './dialects';

/**
 * One request and its response, between a provider package and the client. The packages keep little of an error's
 * body, hide keep-alives, and take a broken stream for a whole one, so failures are noted here as they pass.
 */
export class HttpExchange {
  /** Why the reply ended early. The package sees only an end: an error would discard what it has not yet passed on. */
  failure?: BackendError;
  /** The kinds of the reply's blocks that were skipped, by index. */
  readonly unknownBlocks = new Map<unknown, string>();
  #refusal?: ProviderFailure;

  constructor(
    readonly client: ServerClient,
    readonly protocol: Dialect['protocol'],
    private readonly options: { alive: () => void; isAgent: boolean },
  ) {}

  /** The parts of the reply, or what the server said instead. */
  async start(
    model: LanguageModelV3,
    options: LanguageModelV3CallOptions,
  ): Promise<ReadableStream<LanguageModelV3StreamPart> | ProviderFailure> {
    try {
      return (await model.doStream({ ...options, includeRawChunks: true })).stream;
    } catch (error) {
      if (this.#refusal) return this.#refusal;
      throw this.failure ?? error;
    }
  }

  readonly fetch: typeof fetch = async (url, init) => {
    const response = await this.client.fetch(url, init).catch((error: unknown) => {
      throw (this.failure = this.client.unreachable(error));
    });
    if (!response.ok) {
      this.#refusal = await providerFailureOf(response);
      throw (this.failure = this.client.explain(this.#refusal));
    }
    const chunks = this.#chunks(response);
    const body = new ReadableStream<Uint8Array>({
      async pull(output) {
        const { done, value } = await chunks.next();
        if (done) output.close();
        else output.enqueue(Buffer.from(`data: ${JSON.stringify(value)}\n\n`));
      },
    });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  };

  notAReply(): BackendError {
    const remedy = 'Check the address, which usually ends in /v1, and any proxy.';
    return new BackendError('stream', `${this.client.who} sent something other than a chat reply. ${remedy}`);
  }

  async *#chunks(response: Response): AsyncGenerator<object, void> {
    const tidy = tidierFor(this.protocol, this.unknownBlocks);
    let isFinished = false;
    try {
      for await (const { event = 'message', data } of this.#events(response)) {
        if (data.startsWith('[DONE]')) {
          if (!isFinished && this.protocol === 'chat')
            yield { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] };
          return;
        }
        // Other events, such as `hermes.tool.progress`, are not part of the reply.
        const isForeign = this.protocol === 'chat' && event !== 'message' && event !== 'error';
        if (isForeign || ['', 'null'].includes(data.trim())) continue;
        const chunk = parseJson(data);
        if (event === 'error') throw this.#explain(chunk ?? data);
        if (typeof chunk !== 'object' || !chunk) throw this.notAReply();
        yield* tidy(chunk);
        const error = errorIn(chunk);
        if (error !== undefined) throw this.#explain(error);
        isFinished ||= isLast(chunk);
        // In the other protocols, more may follow: the counts, or a continuation.
        if (isFinished && (this.protocol === 'messages' || this.protocol === 'responses')) return;
      }
      if (!isFinished) throw brokeOff(this.client.who);
    } catch (error) {
      if (error instanceof BackendError) this.failure = error;
      else if (!isFinished) this.failure = brokeOff(this.client.who);
    }
  }

  async *#events(response: Response): AsyncGenerator<EventSourceMessage, void> {
    // Some servers ignore `stream`, and send the whole reply at once.
    if (/json|html/.test(response.headers.get('content-type') ?? '') || !response.body) {
      const data = await response.text();
      const json = parseJson(data);
      if (!at(json, 'choices', 0) && !at(json, 'error')) throw this.notAReply();
      return yield* [{ data }, { data: '[DONE]' }];
    }
    const watched = new TransformStream<string, string>({
      transform: (text, output) => {
        this.options.alive();
        output.enqueue(text);
      },
      // An event counts only once a blank line ends it, and some servers leave out the last.
      flush: (output) => output.enqueue('\n\n'),
    });
    yield* response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(watched)
      .pipeThrough(new EventSourceParserStream());
  }

  /** An agent that has begun may have acted, so its failure is not one to retry. */
  #explain(body: unknown): BackendError {
    const error = this.client.explain({ body });
    return this.options.isAgent ? new BackendError(error.kind, error.reason, error.remedy, error.quote) : error;
  }
}
