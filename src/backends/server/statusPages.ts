import { asCount, asFlag, asList, asText, at, lists, parseJson } from '../json';
import { PRESETS } from '../presets';
import { isSameModel, type ModelFacts } from './catalog';
import type { ServerClient } from './client';

type Ask = (path: string, body?: object) => Promise<unknown>;
type StatusPage = (ask: Ask, model: string) => Promise<ModelFacts | undefined>;

/** Local servers may cut a longer prompt without a word, so this is the safe guess until the model is loaded. */
const SMALLEST_DEFAULT = 4096;

const ollama: StatusPage = async (ask, model) => {
  const running = at(await ask('/api/ps'), 'models');
  if (!Array.isArray(running)) return undefined;
  const loaded = asList(running).find((entry) => isSameModel(at(entry, 'name'), model));
  const shown = await ask('/api/show', { model });
  const parameter = (name: string, otherwise = 0) =>
    Number(new RegExp(`^${name}\\s+(\\d\\S*)`, 'm').exec(asText(at(shown, 'parameters')))?.[1] ?? otherwise);
  const info = at(shown, 'model_info');
  const trainedFor = asCount(at(info, `${asText(at(info, 'general.architecture'))}.context_length`));
  // A cloud model is never loaded here, and is served with its whole window.
  const isRemote = Boolean(at(shown, 'remote_host')) || /[:-]cloud$/.test(model);
  return {
    server: PRESETS.ollama.name,
    window: isRemote ? trainedFor : (asCount(at(loaded, 'context_length')) ?? asCount(parameter('num_ctx'))),
    likelyWindow: isRemote ? undefined : SMALLEST_DEFAULT,
    // Its chat completions put 1.0 in place of a missing value. These are the defaults of its own API.
    sampling: isRemote ? undefined : { temperature: parameter('temperature', 0.8), topP: parameter('top_p', 0.9) },
    takesImages: lists(at(shown, 'capabilities'), 'vision'),
    takesTools: lists(at(shown, 'capabilities'), 'tools'),
  };
};

const llamaCpp: StatusPage = async (ask) => {
  const props = await ask('/props');
  const settings = at(props, 'default_generation_settings');
  if (!settings) return undefined;
  return {
    server: PRESETS.llamaCpp.name,
    window: asCount(at(settings, 'n_ctx')),
    takesImages: asFlag(at(props, 'modalities', 'vision')),
    takesTools: asFlag(at(props, 'chat_template_caps', 'supports_tool_calls')),
  };
};

const lmStudio: StatusPage = async (ask, model) => {
  const instancesOf = (entry: unknown) => asList(at(entry, 'loaded_instances'));
  const isNamed = (instance: unknown) => at(instance, 'id') === model;
  const entry = asList(at(await ask('/api/v1/models'), 'models')).find(
    (entry) => at(entry, 'key') === model || lists(at(entry, 'variants'), model) || instancesOf(entry).some(isNamed),
  );
  if (!entry) return undefined;
  const loaded = instancesOf(entry).find(isNamed) ?? instancesOf(entry)[0];
  return {
    server: PRESETS.lmStudio.name,
    window: asCount(at(loaded, 'config', 'context_length')),
    likelyWindow: Math.min(SMALLEST_DEFAULT, asCount(at(entry, 'max_context_length')) ?? Infinity),
    takesImages: asFlag(at(entry, 'capabilities', 'vision')),
  };
};

/** Local servers tell the window that they serve, as opposed to the one trained for, only on pages of their own. */
export async function readStatusPages(client: ServerClient, model: string, signal: AbortSignal): Promise<ModelFacts> {
  const root = client.endpoint.baseUrl.replace(/\/v1$/, '');
  const ask: Ask = (path, body) => client.read(root + path, signal, body).then(parseJson, () => undefined);
  for (const page of [llamaCpp, ollama, lmStudio]) {
    const facts = await page(ask, model);
    if (facts) return facts;
  }
  return {};
}
