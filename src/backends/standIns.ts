import type { Backend, BackendError } from '../core/model/backend';
import type { Provider } from './provider';

/** Stands for a provider that is set up wrongly: the request can be previewed, and sending says what to fix. */
export function misconfiguredBackend(provider: string, model: string, error: BackendError): Backend {
  return {
    describe: async () => ({
      provider,
      model,
      hasSystemRole: true,
      takesImages: false,
      takesTools: false,
    }),
    stream: () => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(error) }) }),
  };
}

export function unusable(provider: string, model: string, error: BackendError): Provider {
  const backend = misconfiguredBackend(provider, model, error);
  return { chosen: async () => backend, named: async () => backend };
}

/** Opens the first reply with a notice. */
export function withNotice(backend: Backend, text: string): Backend {
  let told = false;
  return {
    describe: () => backend.describe(),
    async *stream(request, signal) {
      if (!told) yield { type: 'notice', text };
      told = true;
      yield* backend.stream(request, signal);
    },
  };
}
