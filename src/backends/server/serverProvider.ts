import { remember } from '../../core/base/memoize';
import { BackendError, CHOOSE_MODEL, type Backend } from '../../core/model/backend';
import type { Endpoint } from '../endpoint';
import { misconfiguredBackend, type Provider } from '../provider';
import { isSameModel } from './catalog';
import { Server, type ModelOptions } from './server';
import { ServerBackend } from './serverBackend';

export function serverProvider(endpoint: Endpoint, options: ModelOptions): Provider {
  const server = new Server(endpoint);
  const backends = new Map<string, Backend>();
  const backendFor = (model: string) =>
    remember(backends, model, () => new ServerBackend(server, { ...options, model }));
  return {
    async chosen() {
      if (options.model) return backendFor(options.model);
      const [only, ...others] = await server.models();
      if (only && others.length === 0) return backendFor(only.id);
      const error = new BackendError('model', `No model is chosen. Pick one with ${CHOOSE_MODEL}.`);
      return misconfiguredBackend(new URL(endpoint.baseUrl).host, 'no model', error);
    },
    async named(model) {
      const isKnown = model === options.model || (await server.models()).some(({ id }) => isSameModel(id, model));
      return isKnown ? backendFor(model) : undefined;
    },
  };
}
