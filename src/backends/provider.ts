import type { Backend, BackendError } from '../core/model/backend';

/** A source of models, as the user set it up. It lives until a setting or a key changes. */
export interface Provider {
  /** The model that the user chose. Undefined when the provider has none. */
  chosen(): Promise<Backend | undefined>;
  /** Another of this provider's models, if it has one by that name. */
  named(model: string): Promise<Backend | undefined>;
  dispose?(): void;
}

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
