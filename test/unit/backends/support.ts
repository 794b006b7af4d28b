import { onTestFinished } from 'vitest';
import { AnthropicBackend } from '../../../src/backends/anthropic/anthropicBackend';
import { OpenAiBackend } from '../../../src/backends/openai/openAiBackend';
import { Server } from '../../../src/backends/server/server';
import { SCRIPTED_MODEL, startModelServer } from '../../support/modelServer';

export function backendAt(baseUrl: string, { key = undefined as string | undefined, ...options } = {}) {
  return new OpenAiBackend(new Server({ baseUrl, key }), { model: SCRIPTED_MODEL, ...options });
}

export function anthropicAt(baseUrl: string, { key = undefined as string | undefined, ...options } = {}) {
  return new AnthropicBackend(new Server({ api: 'anthropic', baseUrl, key }), { model: SCRIPTED_MODEL, ...options });
}

/** A server that lasts for one test, and a backend pointed at it. */
export async function connect({ routes = {}, ...options }: Record<string, unknown> = {}) {
  const server = await startModelServer();
  onTestFinished(server.close);
  Object.assign(server.routes, routes);
  return { server, backend: backendAt(server.baseUrl, options) };
}

export const event = (data: object, name?: string) => ({
  raw: `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`,
});
