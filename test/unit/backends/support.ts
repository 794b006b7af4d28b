import { onTestFinished } from 'vitest';
import { Server } from '../../../src/backends/server/server';
import { ServerBackend } from '../../../src/backends/server/serverBackend';
import { SCRIPTED_MODEL, startModelServer } from '../../support/modelServer';
import { KEY, type Service } from '../../support/services';

export function backendAt(baseUrl: string, { key = undefined as string | undefined, ...options } = {}) {
  return new ServerBackend(new Server({ baseUrl, key }), { model: SCRIPTED_MODEL, ...options });
}

export function anthropicAt(baseUrl: string, { key = undefined as string | undefined, ...options } = {}) {
  return new ServerBackend(new Server({ api: 'anthropic', baseUrl, key }), { model: SCRIPTED_MODEL, ...options });
}

/** The backend that a preset gives, pointed at a mock in place of the service. */
export function backendFor({ preset, model }: Service, baseUrl: string, given = {}) {
  const { key, ...options } = { key: KEY, model, ...given };
  return new ServerBackend(new Server({ api: preset.api, baseUrl, key }, preset), options);
}

/** A strict mock that lasts for one test, and a backend pointed at it. */
export async function connectTo(service: Service) {
  const server = await startModelServer({ service });
  onTestFinished(server.close);
  return { server, backend: backendFor(service, server.baseUrl) };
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
