import { unavailable } from '../../backends/derived';
import { parseBaseUrl } from '../../backends/endpoint';
import { CHOOSE_MODEL } from '../../backends/failures';
import { asCount, asText } from '../../backends/json';
import { openAiProvider } from '../../backends/openai/openAiProvider';
import type { Provider } from '../../backends/provider';
import { BackendError } from '../../core/chat/backend';
import { messageOf } from '../../core/problems';
import { settings } from '../settings';
import { EditorProvider } from './editorProvider';
import type { Keys } from './keys';

interface Setup {
  model: string;
  window?: number;
  baseUrl: string;
  keys: Keys;
  /** For a provider whose models come and go. */
  changed: () => void;
}

/** One row for each value of `hermesContext.provider`. */
const PROVIDERS: Record<string, (setup: Setup) => Provider | Promise<Provider>> = {
  auto: (setup) => new EditorProvider(setup, setup.changed),
  vscode: (setup) => new EditorProvider(setup, setup.changed),
  async openai({ keys, model, window, ...setup }) {
    const baseUrl = parseBaseUrl(setup.baseUrl);
    return openAiProvider({ baseUrl, key: await keys.get(baseUrl) }, { model, window });
  },
};

export const MODEL_SETTINGS = ['provider', 'baseUrl', 'model', 'contextWindow'] as const;

export async function openProvider(keys: Keys, changed: () => void): Promise<Provider> {
  const text = (name: string) => asText(settings().get(name)).trim();
  const [name, model] = [text('provider'), text('model')];
  try {
    const open = Object.hasOwn(PROVIDERS, name) ? PROVIDERS[name] : undefined;
    if (!open) throw new Error(`There is no provider "${name}".`);
    const window = asCount(settings().get('contextWindow'));
    return await open({ model, window, baseUrl: text('baseUrl'), keys, changed });
  } catch (error) {
    const message = `The model is not set up correctly. ${messageOf(error)} Run ${CHOOSE_MODEL}.`;
    const backend = unavailable(name, model, new BackendError('connection', message));
    return { chosen: async () => backend, named: async () => backend };
  }
}
