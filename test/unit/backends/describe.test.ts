import { describe, expect, it } from 'vitest';
import { PRESETS } from '../../../src/backends/presets';
import { Server } from '../../../src/backends/server/server';
import { serverProvider } from '../../../src/backends/server/serverProvider';
import { converse } from '../../support/converse';
import { SERVICES } from '../../support/services';
import { connect, connectTo } from './support';

const listing = (entry) => ({ '/v1/models': { data: [{ id: 'scripted', ...entry }] } });
const ollama = (...models) => ({ '/api/ps': { models }, '/api/show': { capabilities: ['completion', 'tools'] } });
const lmStudio = (...loaded_instances) => ({
  '/api/v1/models': {
    models: [{ key: 'scripted', max_context_length: 131_072, loaded_instances, capabilities: { vision: false } }],
  },
});
const TRAINED = { model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': 262_144 } };
const LOADED = { name: 'scripted:latest', context_length: 16_384 };

describe('a model is described', () => {
  it.each([
    ['by nobody', {}, { window: undefined, takesTools: true, provider: expect.stringMatching(/^127/) }],
    ['by the setting', { window: 9000 }, { window: 9000 }],
    ['by vLLM, over the setting', { window: 9000, routes: listing({ max_model_len: 2048 }) }, { window: 2048 }],
    [
      'by OpenRouter',
      {
        routes: listing({ context_length: 200_000, architecture: { input_modalities: [] }, supported_parameters: [] }),
      },
      { window: 200_000, takesImages: false, takesTools: false },
    ],
    [
      'by llama.cpp',
      { routes: { '/props': { default_generation_settings: { n_ctx: 512 }, modalities: { vision: false } } } },
      { provider: 'llama.cpp', window: 512, takesImages: false },
    ],
    [
      'by LM Studio once it is loaded',
      { routes: lmStudio({ id: 'scripted', config: { context_length: 8192 } }) },
      { provider: 'LM Studio', window: 8192, takesImages: false },
    ],
    ["by LM Studio's default before then", { routes: lmStudio() }, { window: 4096 }],
    [
      'by Mistral',
      { routes: listing({ max_context_length: 32_768, capabilities: { vision: false, function_calling: false } }) },
      { window: 32_768, takesImages: false, takesTools: false },
    ],
    ['by its name, as one of Mistral', { model: 'Devstral-Small' }, { needsReplyAfterResults: true }],
    [
      'by Ollama for a cloud model',
      { routes: { ...ollama(), '/api/show': { ...TRAINED, remote_host: 'https://cloud.test' } } },
      { window: 262_144 },
    ],
    ['or for one so named', { model: 'big:cloud', routes: { ...ollama(), '/api/show': TRAINED } }, { window: 262_144 }],
    [
      'by Ollama once it is loaded',
      { routes: ollama({ name: 'other', context_length: 1 }, LOADED) },
      { provider: 'Ollama', window: 16_384, takesImages: false, takesTools: true },
    ],
    [
      'by its Modelfile before then',
      { routes: { ...ollama(), '/api/show': { parameters: 'stop  "x"\nnum_ctx   32768' } } },
      { window: 32_768 },
    ],
    ["by Ollama's default failing that", { routes: { ...ollama(), '/api/show': TRAINED } }, { window: 4096 }],
    ['despite nonsense', { routes: { ...listing({ context_length: -1 }), '/props': [] } }, { window: undefined }],
  ])('%s', async (_, options, expected) => {
    expect(await (await connect(options)).backend.describe()).toMatchObject(expected);
  });

  it('without asking the server again', async () => {
    const { server, backend } = await connect();
    await Promise.all([backend.describe(), backend.describe()]);
    await backend.describe();
    expect(server.lookups.map(({ path }) => path)).toEqual(['/v1/models', '/props', '/api/ps', '/api/v1/models']);
  });

  it('anew once a request has loaded it, and still so when it is unloaded', async () => {
    const { server, backend } = await connect({ routes: ollama() });
    const windows = [(await backend.describe()).window];
    for (const routes of [ollama(LOADED), ollama()]) {
      Object.assign(server.routes, routes);
      await converse(backend);
      windows.push((await backend.describe()).window);
    }
    expect(windows).toEqual([4096, 16_384, 16_384]);
  });
});

it("Gemini's list holds only the models that can chat", async () => {
  const { server } = await connectTo(SERVICES.gemini);
  const entry = (name, method) => ({ name, inputTokenLimit: 9000, supportedGenerationMethods: [method] });
  server.routes['/v1/models'] = { models: [entry('models/a', 'generateContent'), entry('models/b', 'embedContent')] };
  expect(await new Server(server, PRESETS.gemini).models()).toMatchObject([
    { id: 'a', window: 9000, limitsInputOnly: true },
  ]);
});

it("Azure's list is not taken for the user's deployments", async () => {
  const { server } = await connect();
  expect([await new Server(server, PRESETS.azure).models(), server.lookups]).toEqual([[], []]);
});

describe('a server with no model chosen', () => {
  const providerOf = async (...ids: string[]) => {
    const { server } = await connect({ routes: { '/v1/models': { data: ids.map((id) => ({ id })) } } });
    return serverProvider(server, { model: '' });
  };

  it('uses its only model', async () => {
    expect(await (await (await providerOf('a')).chosen())?.describe()).toMatchObject({ model: 'a' });
  });

  it('asks for a choice among several', async () => {
    expect((await converse(await (await providerOf('a', 'b')).chosen())).failure?.message).toMatch(/Choose Model/);
  });

  it("grants a project's preference only for a model that it lists", async () => {
    const provider = await providerOf('a', 'b:latest');
    expect(await (await provider.named('b'))?.describe()).toMatchObject({ model: 'b' });
    expect(await provider.named('c')).toBeUndefined();
  });
});
