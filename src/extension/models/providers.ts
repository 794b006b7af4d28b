import { parseBaseUrl, type Api } from '../../backends/endpoint';
import { asCount, asText } from '../../backends/json';
import { PRESETS } from '../../backends/presets';
import { unusable, type Provider } from '../../backends/provider';
import { serverProvider } from '../../backends/server/serverProvider';
import { messageOf } from '../../core/base/problems';
import { BackendError, CHOOSE_MODEL } from '../../core/model/backend';
import { settings } from '../settings';
import { configuredAgent, hermesIfItAnswers, type AgentPrograms } from './agents';
import { EditorProvider } from './editorProvider';
import type { ApiKeys } from './keys';

interface Setup extends AgentPrograms {
  model: string;
  window?: number;
  baseUrl: string;
  keys: ApiKeys;
  /** For a provider whose models come and go. */
  changed: () => void;
}

/** One row for each value of `hermesContext.provider`. */
const PROVIDERS: Record<string, (setup: Setup) => Provider | Promise<Provider>> = {
  auto: async (setup) => (await hermesIfItAnswers(setup)) ?? new EditorProvider(setup, setup.changed),
  vscode: (setup) => new EditorProvider(setup, setup.changed),
  openai: (setup) => server('openai', setup),
  anthropic: (setup) => server('anthropic', { ...setup, baseUrl: setup.baseUrl || PRESETS.anthropic.baseUrl }),
  agent: configuredAgent,
};

async function server(api: Api, { keys, model, window, ...setup }: Setup): Promise<Provider> {
  const baseUrl = parseBaseUrl(setup.baseUrl, api);
  return serverProvider({ api, baseUrl, key: await keys.get(baseUrl) }, { model, window });
}

export const MODEL_SETTINGS = ['provider', 'baseUrl', 'model', 'contextWindow', 'agentCommand'] as const;

export async function openProvider(keys: ApiKeys, programs: AgentPrograms, changed: () => void): Promise<Provider> {
  const text = (name: string) => asText(settings().get(name)).trim();
  const [name, model] = [text('provider'), text('model')];
  try {
    const open = Object.hasOwn(PROVIDERS, name) ? PROVIDERS[name] : undefined;
    if (!open) throw new Error(`There is no provider "${name}".`);
    const window = asCount(settings().get('contextWindow'));
    return await open({ model, window, baseUrl: text('baseUrl'), keys, ...programs, changed });
  } catch (error) {
    const message = `The model is not set up correctly. ${messageOf(error)} Run ${CHOOSE_MODEL}.`;
    return unusable(name, model, new BackendError('connection', message));
  }
}
