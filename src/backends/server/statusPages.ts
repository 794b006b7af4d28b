import { asCount, asFlag, asList, asText, at, lists, parseJson } from '../json';
import { PRESETS } from '../presets';
import { isSameModel, type ModelFacts } from './catalog';
import type { Client } from './client';

type Ask = (path: string, body?: object) => Promise<unknown>;
type StatusPage = (ask: Ask, model: string) => Promise<ModelFacts | undefined>;

const ollama: StatusPage = async (ask, model) => {
  const running = at(await ask('/api/ps'), 'models');
  if (!Array.isArray(running)) return undefined;
  const loaded = asList(running).find((entry) => isSameModel(at(entry, 'name'), model));
  const shown = await ask('/api/show', { model });
  const configured = /^num_ctx\s+(\d+)/m.exec(asText(at(shown, 'parameters')))?.[1];
  return {
    server: PRESETS.ollama.name,
    window: asCount(at(loaded, 'context_length')) ?? asCount(Number(configured)),
    // It cuts a longer prompt without a word, so its smallest default is the safe guess.
    likelyWindow: 4096,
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
  const entry = asList(at(await ask('/api/v0/models'), 'data')).find((entry) => at(entry, 'id') === model);
  if (!entry) return undefined;
  return {
    server: PRESETS.lmStudio.name,
    window: asCount(at(entry, 'loaded_context_length')),
    takesImages: at(entry, 'type') === 'vlm',
  };
};

/** Local servers tell the window that they serve, as opposed to the one trained for, only on pages of their own. */
export async function readStatusPages(client: Client, model: string, signal: AbortSignal): Promise<ModelFacts> {
  const root = client.endpoint.baseUrl.replace(/\/v1$/, '');
  const ask: Ask = (path, body) => client.read(root + path, signal, body).then(parseJson, () => undefined);
  for (const page of [llamaCpp, ollama, lmStudio]) {
    const facts = await page(ask, model);
    if (facts) return facts;
  }
  return {};
}
