import type { Api } from './endpoint';

export interface Preset {
  api?: Api;
  name: string;
  baseUrl: string;
  needsKey?: boolean;
  /** A service on the internet, which has no local server's status pages. */
  hosted?: boolean;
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
  openRouter: { name: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', needsKey: true, hosted: true },
  openAi: { name: 'OpenAI', baseUrl: 'https://api.openai.com/v1', needsKey: true, hosted: true },
  anthropic: {
    api: 'anthropic',
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    needsKey: true,
    hosted: true,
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
  return Object.values(PRESETS).find((preset) => preset.baseUrl === usual);
}
