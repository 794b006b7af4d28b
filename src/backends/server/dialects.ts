/** Which of the AI SDK's provider packages speaks to a server, and the little that each leaves to us. */
import type { LanguageModelV3, LanguageModelV3CallOptions, SharedV3ProviderMetadata } from '@ai-sdk/provider';
import type { DialectName } from '../presets';
import type { ModelFacts } from './catalog';

export type Metadata = SharedV3ProviderMetadata;

/** What a request asks for unless the server has refused it. */
export type OptionalFeature = 'tools' | 'usage' | 'summaries' | 'responses' | 'longReply';

export interface ModelCall {
  model: string;
  facts: ModelFacts;
  replyTokens: number;
  features: ReadonlySet<OptionalFeature>;
  /** With the address and a key given, no package looks at the environment. */
  connection: { baseURL: string; apiKey: string; fetch: typeof fetch };
}

export interface Dialect {
  protocol: 'chat' | 'messages' | 'responses' | 'gemini';
  open(call: ModelCall): Promise<LanguageModelV3>;
  options?(call: ModelCall): Omit<LanguageModelV3CallOptions, 'prompt'>;
  /** Those that change its request, beside `tools`. */
  features?: OptionalFeature[];
  /** The ids of calls that it accepts, where that is not all. */
  callIds?: RegExp;
}

export const MISTRAL_IDS = /^[a-zA-Z0-9]{9}$/;
const PLAIN_IDS = /^[\w-]{1,64}$/;

// No limit on the reply is sent where none is required: servers refuse one above the model's own.
export const DIALECTS: Record<DialectName, Dialect> = {
  compatible: {
    protocol: 'chat',
    async open({ model, connection, features }) {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      // Only under this name does it return the thought signatures of a Gemini model behind a proxy.
      return createOpenAICompatible({ ...connection, name: 'google', includeUsage: features.has('usage') })(model);
    },
    options: ({ facts }) => ({ ...facts.sampling }),
    features: ['usage'],
  },
  responses: {
    protocol: 'responses',
    open: async ({ model, connection }) => (await import('@ai-sdk/openai')).createOpenAI(connection).responses(model),
    options: ({ features }) => ({
      // OpenAI would otherwise keep the conversation, and be sent references in place of its text.
      providerOptions: { openai: { store: false, ...(features.has('summaries') && { reasoningSummary: 'auto' }) } },
    }),
    features: ['summaries', 'responses'],
    callIds: PLAIN_IDS,
  },
  anthropic: {
    protocol: 'messages',
    open: async ({ model, connection }) => (await import('@ai-sdk/anthropic')).createAnthropic(connection)(model),
    options({ model, facts, replyTokens, features }) {
      // The package knows the limits of Claude models.
      const ownLimit = facts.replyLimit ?? (model.includes('claude-') ? undefined : replyTokens);
      const thinking = facts.thinks && { thinking: { type: 'adaptive', display: 'summarized' } };
      return {
        maxOutputTokens: features.has('longReply') ? ownLimit : Math.min(replyTokens, ownLimit ?? Infinity),
        providerOptions: { anthropic: { toolStreaming: false, ...thinking } },
      };
    },
    features: ['longReply'],
    callIds: PLAIN_IDS,
  },
  gemini: {
    protocol: 'gemini',
    open: async ({ model, connection }) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(model),
    options: ({ facts }) =>
      facts.thinks ? { providerOptions: { google: { thinkingConfig: { includeThoughts: true } } } } : {},
  },
  openRouter: {
    protocol: 'chat',
    async open({ model, connection }) {
      const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
      return createOpenRouter({ ...connection, compatibility: 'strict' }).chat(model);
    },
  },
  deepSeek: {
    protocol: 'chat',
    open: async ({ model, connection }) => (await import('@ai-sdk/deepseek')).createDeepSeek(connection)(model),
  },
  mistral: {
    protocol: 'chat',
    open: async ({ model, connection }) => (await import('@ai-sdk/mistral')).createMistral(connection)(model),
    callIds: MISTRAL_IDS,
  },
};
