import type * as vscode from 'vscode';
import {
  keyProblem,
  parseBaseUrl,
  travelsUnencrypted,
  parseWindow,
  type Api,
  type Endpoint,
} from '../../backends/endpoint';
import { asText } from '../../backends/json';
import { presetAt, type Preset } from '../../backends/presets';
import { listModels, type ListedModel } from '../../backends/server/catalog';
import { ServerClient } from '../../backends/server/client';
import { Server } from '../../backends/server/server';
import { messageOf } from '../../core/base/problems';
import { grouped } from '../../core/base/text';
import { DEFAULT_WINDOW, formatTokens } from '../../core/base/tokens';
import { BackendError } from '../../core/model/backend';
import { settings } from '../settings';
import type { ApiKeys } from './keys';
import { ask, pick, pickRemedy, problemsOf, whileBusy, type Choice } from './prompts';

/** Address, key, model and window of a server. */
export async function setUpServer(keys: ApiKeys, api: Api = 'openai', preset?: Preset): Promise<Choice> {
  let baseUrl =
    preset?.hosted && !preset.hasDeployments
      ? preset.baseUrl
      : await askAddress(preset?.baseUrl ?? asText(settings().get('baseUrl')), api);
  let key = await askKey(keys, baseUrl);
  for (;;) {
    const isDeployment = presetAt(baseUrl)?.hasDeployments;
    const next = isDeployment ? TYPE_NAME : await askNext({ api, baseUrl, key });
    if (next.action === 'address') key = await askKey(keys, (baseUrl = await askAddress(baseUrl, api)));
    else if (next.action === 'key') key = await typeKey(baseUrl);
    else if (next.action !== 'retry') {
      const model = next.action === 'model' ? next.label : await typeModel(isDeployment ? 'deployment' : 'model');
      const endpoint = { api, baseUrl, key };
      return { provider: api, endpoint, model, contextWindow: await askWindow(endpoint, model) };
    }
  }
}

type Next = vscode.QuickPickItem & { action: 'model' | 'type' | 'retry' | 'address' | 'key' };
const TYPE_NAME: Next = { label: '$(edit) Type a model name', action: 'type', alwaysShow: true };

async function askNext(endpoint: Endpoint): Promise<Next> {
  const models = await fetchModels(endpoint);
  return models instanceof BackendError ? askRemedy(models) : askModel(models);
}

/** The models, or why there are none. */
function fetchModels(endpoint: Endpoint): Promise<ListedModel[] | BackendError> {
  return whileBusy(`Asking ${endpoint.baseUrl} for its models…`, (signal) =>
    listModels(new ServerClient(endpoint), signal).then(
      (models) =>
        models.length > 0
          ? models
          : new BackendError('model', 'The server lists no models.', 'Download or load one, then try again.'),
      (error) =>
        error instanceof BackendError ? error : new BackendError('server', `Listing failed: ${messageOf(error)}`),
    ),
  );
}

function askModel(models: ListedModel[]): Promise<Next> {
  const items = models.map(({ id, window }): Next => ({
    label: id,
    description: window ? formatTokens(window) : '',
    action: 'model',
  }));
  return pick('Which model?', [...items.sort((a, b) => a.label.localeCompare(b.label)), TYPE_NAME]);
}

function askRemedy(failure: BackendError): Promise<Next> {
  return pickRemedy<Next>(failure, [
    { label: '$(refresh) Try again', action: 'retry' },
    { label: '$(globe) Change the address', action: 'address' },
    { label: '$(key) Change the key', action: 'key' },
    TYPE_NAME,
  ]);
}

async function askAddress(value: string, api: Api): Promise<string> {
  const validateInput = problemsOf(parseBaseUrl);
  return parseBaseUrl(await ask({ prompt: "The server's address, usually ending in /v1.", value, validateInput }), api);
}

async function askKey(keys: ApiKeys, baseUrl: string): Promise<string | undefined> {
  const saved = await keys.get(baseUrl);
  if (!saved) return typeKey(baseUrl);
  const { key } = await pick(`A key is saved for ${baseUrl}`, [
    { label: 'Keep the saved key', key: async () => saved },
    { label: 'Enter a new key', key: () => typeKey(baseUrl) },
    { label: 'Delete the saved key', key: async () => undefined },
  ]);
  return key();
}

async function typeKey(baseUrl: string): Promise<string | undefined> {
  const optional = presetAt(baseUrl)?.needsKey ? '' : ' Leave it empty if there is none.';
  const warning = travelsUnencrypted(baseUrl) ? ' This address is not HTTPS: the key travels unencrypted.' : '';
  const prompt = `The key for ${baseUrl}, sent to no other address.${optional}${warning}`;
  return (await ask({ prompt, password: true, validateInput: (key) => keyProblem(key.trim()) })) || undefined;
}

function typeModel(what: string): Promise<string> {
  return ask({ prompt: `The ${what}'s name.`, validateInput: (name) => (name.trim() ? undefined : 'Enter a name.') });
}

/** Zero when the server tells, or when the user does not know. */
async function askWindow(endpoint: Endpoint, model: string): Promise<number> {
  const facts = await whileBusy('Asking for the context window…', () => new Server(endpoint).facts(model));
  if (facts.window) return 0;
  const assumed = grouped(facts.likelyWindow ?? DEFAULT_WINDOW);
  const isCurrent = settings().get('model') === model && settings().get('baseUrl') === endpoint.baseUrl;
  const written = await ask({
    prompt: `The server does not tell this model's context window. Enter it in tokens, or nothing to assume ${assumed}.`,
    value: String((isCurrent && settings().get<number>('contextWindow')) || ''),
    validateInput: (text) =>
      parseWindow(text) === undefined ? 'Enter at least 256 tokens, such as 32768 or 128k.' : undefined,
  });
  return parseWindow(written) ?? 0;
}
