/** What each real service is known to do and to refuse, from its documents and its error messages. */
import { createHash } from 'node:crypto';
import { imageMeta } from 'image-meta';
import { PRESETS, type Preset } from '../../src/backends/presets';
import type { ChatStyle } from './modelScript';

export const KEY = 'own-key';

export interface Service {
  preset: Preset;
  model: string;
  /** The only path at which it takes this model with tools. */
  path: string;
  keyHeader?: [name: string, value: string];
  routes?: Record<string, unknown>;
  style?: (seal: string) => ChatStyle;
  /** By name, each rule that a request may break: a function that is true if it does, and the service's words. */
  rules: Record<string, [breaks: (body, issued: Issued) => unknown, message: string]>;
}

/** What the server has sent so far. */
export interface Issued {
  seals: Set<string>;
  /** The reasoning that led to each call, by the call's id, and to each text. */
  thoughts: Map<string, string>;
}

/** Stands for a signature. It depends on all that came before the reply, bar the marks for the cache. */
export const sealOf = ({ system, tools, messages, input, contents }) =>
  createHash('sha256')
    .update(
      JSON.stringify([system, tools, messages ?? input ?? contents], (key, value) =>
        key === 'cache_control' ? undefined : value,
      ),
    )
    .digest('hex');

const BEARER: Service['keyHeader'] = ['authorization', `Bearer ${KEY}`];
const CHAT = '/v1/chat/completions';
const callsOf = ({ messages }) => messages.flatMap(({ tool_calls = [] }) => tool_calls);
const replies = ({ messages }) => messages.filter(({ role }) => role === 'assistant');
const blocksOf = ({ messages }) => messages.flatMap(({ content }) => content);
const thoughtOf = ({ tool_calls, content }, { thoughts }: Issued) => thoughts.get(tool_calls?.[0].id ?? content);

/** The messages since the user last spoke. */
const thisTurn = (messages, isUsers) => messages.slice(messages.findLastIndex(isUsers) + 1);

const isOdd = (name) => !/^[\w-]{1,64}$/.test(name);
const ODD_NAME = "Invalid 'name': string does not match pattern '^[a-zA-Z0-9_-]+$'.";

const chatRules: Service['rules'] = {
  callName: [(body) => callsOf(body).some((call) => isOdd(call.function.name)), ODD_NAME],
  unanswered: [
    (body) => callsOf(body).some(({ id }) => !body.messages.some(({ tool_call_id }) => tool_call_id === id)),
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.",
  ],
};

const responses: Omit<Service, 'preset'> = {
  model: 'gpt-6-scripted',
  path: '/v1/responses',
  keyHeader: BEARER,
  rules: {
    notStored: [
      ({ input, store }) =>
        store === false &&
        input.some((item) => item.type === 'item_reference' || (item.type === 'reasoning' && !item.encrypted_content)),
      'Item not found. Items are not persisted when `store` is set to false.',
    ],
    foreignReasoning: [
      ({ input }, { seals }) => input.some((item) => item.encrypted_content && !seals.has(item.encrypted_content)),
      'The encrypted content for item could not be verified.',
    ],
    bareId: [
      ({ input }) => input.some(({ id }, at) => /^(msg|fc)_/.test(id) && input[at - 1]?.type !== 'reasoning'),
      "Item was provided without its required 'reasoning' item.",
    ],
    callName: [({ input }) => input.some(({ type, name }) => type === 'function_call' && isOdd(name)), ODD_NAME],
    longId: [({ input }) => input.some(({ call_id }) => call_id?.length > 64), "Invalid 'call_id': string too long."],
  },
};

export const SERVICES = {
  openAi: { ...responses, preset: PRESETS.openAi },
  azure: { ...responses, preset: PRESETS.azure, model: 'scripted-deployment' },
  anthropic: {
    preset: PRESETS.anthropic,
    model: 'scripted',
    path: '/v1/messages',
    keyHeader: ['x-api-key', KEY],
    routes: { '/v1/models': { data: [{ id: 'scripted', max_input_tokens: 200_000, max_tokens: 64_000 }] } },
    rules: {
      signature: [
        (body) =>
          body.messages.some(({ content }, at) =>
            content.some(
              ({ type, signature }) =>
                type === 'thinking' && signature !== sealOf({ ...body, messages: body.messages.slice(0, at) }),
            ),
          ),
        'Invalid `signature` in `thinking` block',
      ],
      blank: [
        (body) => blocksOf(body).some(({ text }) => text?.trim() === ''),
        'text content blocks must be non-empty',
      ],
      callId: [
        (body) => blocksOf(body).some(({ type, id }) => type === 'tool_use' && !/^[\w-]+$/.test(id)),
        "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
      ],
      image: [
        (body) =>
          blocksOf(body).some(({ source }) => source && imageMeta(Buffer.from(source.data, 'base64')).height > 8000),
        'At least one of the image dimensions exceed max allowed size: 8000 pixels',
      ],
      replyLimit: [
        ({ max_tokens }) => !(max_tokens <= 64_000),
        'max_tokens: over the maximum allowed number of output tokens',
      ],
    },
  },
  gemini: {
    preset: PRESETS.gemini,
    model: 'gemini-3-scripted',
    path: '/v1/models/gemini-3-scripted:streamGenerateContent?alt=sse',
    keyHeader: ['x-goog-api-key', KEY],
    routes: {
      '/v1/models': { models: [{ name: 'models/gemini-3-scripted', inputTokenLimit: 1_048_576, thinking: true }] },
    },
    rules: {
      unsigned: [
        ({ contents }) =>
          thisTurn(contents, ({ role, parts }) => role === 'user' && parts.some(({ text }) => text))
            .flatMap(({ parts }) => parts.find(({ functionCall }) => functionCall) ?? [])
            .some(({ thoughtSignature }) => !thoughtSignature),
        'Function call is missing a thought_signature in functionCall parts.',
      ],
      foreignSignature: [
        ({ contents }, { seals }) =>
          contents
            .flatMap(({ parts }) => parts.flatMap(({ thoughtSignature }) => thoughtSignature ?? []))
            .some((signature) => !seals.has(signature) && signature !== 'skip_thought_signature_validator'),
        'Corrupted thought signature.',
      ],
      schema: [
        ({ tools = [] }) =>
          /"(\$schema|additionalProperties)"/.test(
            JSON.stringify(tools[0]?.functionDeclarations.map((each) => each.parameters)),
          ),
        'Invalid JSON payload received. Unknown name at tools[0].function_declarations[0].parameters',
      ],
    },
  },
  openRouter: {
    preset: PRESETS.openRouter,
    model: 'anthropic/claude-scripted',
    path: CHAT,
    keyHeader: BEARER,
    style(seal) {
      const details = (fields) => [{ type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0, ...fields }];
      return {
        reasoning: (text) => ({ reasoning: text, reasoning_details: details({ text }) }),
        afterReasoning: { reasoning_details: details({ signature: seal }) },
      };
    },
    rules: {
      ...chatRules,
      fragments: [
        (body, issued) =>
          replies(body).some((reply) =>
            reply.reasoning_details?.some(
              ({ text, signature }) => !issued.seals.has(signature) || text !== thoughtOf(reply, issued),
            ),
          ),
        'Invalid `signature` in `thinking` block',
      ],
    },
  },
  deepSeek: {
    preset: PRESETS.deepSeek,
    model: 'deepseek-v4-scripted',
    path: CHAT,
    keyHeader: BEARER,
    rules: {
      ...chatRules,
      noReasoning: [
        (body, issued) =>
          body.tools && replies(body).some((reply) => reply.reasoning_content !== (thoughtOf(reply, issued) ?? '')),
        'The `reasoning_content` in the thinking mode must be passed back to the API.',
      ],
    },
  },
  mistral: {
    preset: PRESETS.mistral,
    model: 'scripted',
    path: CHAT,
    keyHeader: BEARER,
    style: () => ({
      reasoning: (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] }),
      countsWithFinish: true,
    }),
    rules: {
      ...chatRules,
      userAfterTool: [
        ({ messages }) => messages.some(({ role }, at) => role === 'user' && messages[at - 1]?.role === 'tool'),
        "Unexpected role 'user' after role 'tool'",
      ],
      callId: [
        (body) => callsOf(body).some(({ id }) => !/^[a-zA-Z0-9]{9}$/.test(id)),
        'Tool call id must be a-z, A-Z, 0-9, with a length of 9.',
      ],
      extraField: [
        (body) => body.stream_options || replies(body).some((reply) => 'reasoning_content' in reply),
        'Extra inputs are not permitted',
      ],
    },
  },
  // These two refuse little. What they silently get wrong is tested by what they are sent.
  ollama: {
    preset: PRESETS.ollama,
    model: 'scripted',
    path: CHAT,
    routes: {
      '/api/ps': { models: [{ name: 'scripted:latest', context_length: 32_768 }] },
      '/api/show': { capabilities: ['completion', 'tools', 'vision'], parameters: 'temperature     0.15' },
    },
    style: () => ({ reasoning: (text) => ({ reasoning: text }) }),
    rules: {
      badArguments: [
        (body) => callsOf(body).some((call) => !/^\{.*\}$/s.test(call.function.arguments)),
        'invalid tool call arguments',
      ],
    },
  },
  lmStudio: {
    preset: PRESETS.lmStudio,
    model: 'scripted',
    path: CHAT,
    routes: {
      '/api/v1/models': {
        models: [{ key: 'scripted', loaded_instances: [{ id: 'scripted', config: { context_length: 32_768 } }] }],
      },
    },
    rules: {
      imageUrl: [
        (body) => blocksOf(body).some((block) => block?.image_url && !block.image_url.url.startsWith('data:')),
        "'url' field must be a base64 encoded image.",
      ],
    },
  },
} satisfies Record<string, Service>;

/** What the service answers in place of a reply, if it does. */
export function refusalBy(service: Service, { path, headers, body }, issued: Issued) {
  const [name, value] = service.keyHeader ?? [];
  if (name && headers[name] !== value) return { status: 401, message: 'Invalid API key' };
  if (path !== service.path) return { status: 400, message: `This model takes no function tools at ${path}.` };
  const broken = Object.values(service.rules).find(([breaks]) => breaks(body, issued));
  return broken && { status: 400, message: broken[1] };
}
