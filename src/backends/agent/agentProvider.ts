import type { Provider } from '../provider';
import type { AgentBackend } from './agentBackend';

export function agentProvider(backend: AgentBackend): Provider {
  return {
    chosen: async () => backend,
    async named(model) {
      backend.tell(`The project asks for the model "${model}", but only you choose an agent's model.`);
      return backend;
    },
    dispose: () => backend.dispose(),
  };
}
