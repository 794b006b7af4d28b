/** The values of `hermesContext.provider` that name a server. */
export type Api = 'openai' | 'anthropic';

export type DialectName = 'compatible' | 'responses' | 'anthropic' | 'gemini' | 'openRouter' | 'deepSeek' | 'mistral';

export interface Preset {
  api?: Api;
  name: string;
  baseUrl: string;
  needsKey?: boolean;
  /** The addresses of a service on the internet, which has no local server's status pages. */
  hosted?: RegExp;
  /** Chat completions, as most servers speak them, when absent. */
  dialect?: DialectName;
  /** Each customer has an address, and names the models there. */
  hasDeployments?: boolean;
  /** The remedy for a refused connection. */
  howToStart?: string;
}

export const PRESETS = {
  ollama: { name: 'Ollama', baseUrl: 'http://localhost:11434/v1', howToStart: 'Start it with "ollama serve"' },
  lmStudio: {
    name: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    howToStart: 'Start it with "lms server start"',
  },
  llamaCpp: { name: 'llama.cpp', baseUrl: 'http://localhost:8080/v1', howToStart: 'Start llama-server' },
  openRouter: {
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    hosted: /^https:\/\/(\w+\.)?openrouter\.ai\//,
    needsKey: true,
    dialect: 'openRouter',
  },
  openAi: {
    name: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    hosted: /^https:\/\/(\w+\.)?api\.openai\.com\//,
    needsKey: true,
    dialect: 'responses',
  },
  anthropic: {
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    hosted: /^https:\/\/api\.anthropic\.com\//,
    needsKey: true,
    api: 'anthropic',
  },
  gemini: {
    name: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    hosted: /^https:\/\/generativelanguage\.googleapis\.com\//,
    needsKey: true,
    dialect: 'gemini',
  },
  mistral: {
    name: 'Mistral',
    baseUrl: 'https://api.mistral.ai/v1',
    hosted: /^https:\/\/\w+\.mistral\.ai\//,
    needsKey: true,
    dialect: 'mistral',
  },
  deepSeek: {
    name: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com',
    hosted: /^https:\/\/api\.deepseek\.com(\/|$)/,
    needsKey: true,
    dialect: 'deepSeek',
  },
  azure: {
    name: 'Azure OpenAI',
    baseUrl: 'https://<resource>.openai.azure.com/openai/v1',
    hosted: /^https:\/\/[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com\/openai\/v1$/,
    needsKey: true,
    dialect: 'responses',
    hasDeployments: true,
  },
  hermes: {
    name: 'Hermes API server',
    baseUrl: 'http://localhost:8642/v1',
    needsKey: true,
    howToStart: 'Start it with "hermes gateway"',
  },
} satisfies Record<string, Preset>;

export function presetAt(baseUrl: string): Preset | undefined {
  const usual = baseUrl.replace(/^http:\/\/(127\.0\.0\.1|\[::1\]):/, 'http://localhost:');
  return Object.values<Preset>(PRESETS).find((preset) => preset.baseUrl === usual || preset.hosted?.test(usual));
}
