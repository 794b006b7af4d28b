import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend } from '../../core/model/backend';
import type { ModelEvent, ModelInfo, ModelRequest } from '../../core/model/messages';
import { errorTextOf, PassingError, spelled } from '../failures';
import { guardedStream, type Watch } from '../guardedStream';
import { PRESETS } from '../presets';
import { DIALECTS, MISTRAL_IDS, type ModelCall, type OptionalFeature } from './dialects';
import { HttpExchange } from './exchange';
import { toPrompt } from './prompt';
import { readReply } from './reply';
import type { ModelOptions, Server } from './server';

const HERMES_PART_LIMIT = 65_536;
/** Their chat template makes the same demands wherever they are served. */
const MISTRAL_MODELS = /mi[sx]tral|(code|dev|magi|mini)stral|pixtral/i;

/** They cache only what is marked, also behind OpenRouter. */
const CLAUDE_MODELS = /^~?anthropic\/|claude/i;

/** How servers refuse what a request can do without. */
const REFUSALS: Record<OptionalFeature, RegExp> = {
  usage: /stream_options|include_usage/,
  tools:
    /(not|n't) support (tools|tool use|(tool|function)[ _]call)|no endpoints found that support tool|tools? (param|choice) requires|(tools|tool use|(tool|function) calling)\W+(is |are )?(not (supported|enabled)|unsupported)/i,
  summaries: /reasoning[ .]summar/i,
  responses: /not supported (with|in|by) the responses api|operation is unsupported|model not supported/i,
  longReply: /max_tokens/,
};

/** Before each further try, where the provider names no time. */
const WAITS_MS = [2000, 6000, 18_000];
const LONGEST_WAIT_MS = 60_000;

/** A model on a server, reached through one of the AI SDK's provider packages. */
export class ServerBackend implements Backend {
  readonly #features = new Set(Object.keys(REFUSALS) as OptionalFeature[]);
  readonly #source: string;
  readonly #isMistral: boolean;

  constructor(
    private readonly server: Server,
    private readonly options: ModelOptions,
  ) {
    this.#source = `${server.client.endpoint.baseUrl} ${options.model}`;
    this.#isMistral = server.client.dialect === 'mistral' || MISTRAL_MODELS.test(options.model);
  }

  async describe(): Promise<ModelInfo> {
    const info = await this.server.describe(this.options);
    const isHermes = info.provider === PRESETS.hermes.name;
    return {
      ...info,
      source: this.#source,
      // Hermes cuts a system message as a whole, and a user message only part by part.
      hasSystemRole: !isHermes,
      takesTools: this.#features.has('tools') && info.takesTools,
      addsContext: isHermes,
      needsPastReasoning: this.server.client.dialect === 'deepSeek',
      needsReplyAfterResults: this.#isMistral,
    };
  }

  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    const guard = { who: this.server.client.who, signal, stallMs: this.options.stallMs };
    return withRetries(signal, () =>
      guardedStream(guard, (watch) => this.#converse(request, watch, new Set(this.#features))),
    );
  }

  async *#converse(
    request: ModelRequest,
    watch: Watch,
    features: Set<OptionalFeature>,
  ): AsyncGenerator<ModelEvent, void> {
    const { client } = this.server;
    const { model } = this.options;
    const facts = await this.server.facts(model);
    const isHermes = facts.server === PRESETS.hermes.name;
    const dialect =
      DIALECTS[client.dialect === 'responses' && !features.has('responses') ? 'compatible' : client.dialect];
    const exchange = new HttpExchange(client, dialect.protocol, { alive: watch.alive, isAgent: isHermes });
    const connection = { baseURL: client.apiUrl, apiKey: 'replaced by the client', fetch: exchange.fetch };
    const call: ModelCall = { model, facts, features, connection, replyTokens: request.replyTokens };
    const tools = (features.has('tools') ? request.tools : []).map(({ name, description, parameters }) => ({
      type: 'function' as const,
      name,
      description,
      inputSchema: parameters,
      // Left unsaid, the Responses API makes every optional parameter required.
      ...(dialect.protocol === 'responses' && { strict: false }),
    }));
    const prompt = toPrompt(request, {
      source: this.#source,
      callIds: this.#isMistral ? MISTRAL_IDS : dialect.callIds,
      partLimit: isHermes ? HERMES_PART_LIMIT : undefined,
      marksCache: dialect.protocol === 'messages' || (client.dialect === 'openRouter' && CLAUDE_MODELS.test(model)),
    });

    const options = { ...dialect.options?.(call), prompt, ...(tools.length > 0 && { tools }) };
    const parts = await exchange.start(await dialect.open(call), { ...options, abortSignal: watch.signal });
    this.server.used(model);
    if (parts instanceof ReadableStream) return yield* readReply(parts, exchange, this.#source);

    const words = errorTextOf(parts.body);
    const made = [...(dialect.features ?? []), ...(tools.length > 0 ? ['tools' as const] : [])];
    const refused = made.find((feature) => features.has(feature) && REFUSALS[feature].test(words));
    if (!refused || parts.status === 429) throw client.explain(parts);
    features.delete(refused);
    // Whether a long reply fits depends on the request.
    if (refused !== 'longReply') this.#features.delete(refused);
    if (refused === 'tools') {
      const text = `${model} takes no tools here, so the request was sent again without them.`;
      yield { type: 'notice', text, dropsTools: true };
    }
    yield* this.#converse(request, watch, features);
  }
}

/** Asks again after a rate limit or an overload, unless some of the reply has come. A cancel ends the wait quietly. */
async function* withRetries(signal: AbortSignal, attempt: () => AsyncIterable<ModelEvent>): AsyncGenerator<ModelEvent> {
  for (let retries = 0; !signal.aborted; retries++) {
    let hasOutput = false;
    try {
      for await (const event of attempt()) {
        hasOutput ||= event.type !== 'notice';
        yield event;
      }
      return;
    } catch (error) {
      const usualWait = WAITS_MS[retries];
      if (!(error instanceof PassingError) || hasOutput || usualWait === undefined) throw error;
      const wait = error.waitMs ?? usualWait;
      if (wait > LONGEST_WAIT_MS) throw error;
      const text = `${error.reason} Retry ${retries + 1} of ${WAITS_MS.length} follows after ${spelled(wait)}. Stop ends the wait.`;
      yield { type: 'notice', text, isWait: true };
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }
}
