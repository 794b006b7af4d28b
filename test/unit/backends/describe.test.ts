import { describe, expect, it } from 'vitest';
import { serverProvider } from '../../../src/backends/server/serverProvider';
import { converse } from '../../support/converse';
import { connect } from './support';

const listing = (entry) => ({ '/v1/models': { data: [{ id: 'scripted', ...entry }] } });
const ollama = (...models) => ({ '/api/ps': { models }, '/api/show': { capabilities: ['completion', 'tools'] } });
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
      'by LM Studio',
      { routes: { '/api/v0/models': { data: [{ id: 'scripted', loaded_context_length: 8192 }] } } },
      { provider: 'LM Studio', window: 8192 },
    ],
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
    ["by Ollama's default failing that", { routes: ollama() }, { window: 4096 }],
    ['despite nonsense', { routes: { ...listing({ context_length: -1 }), '/props': [] } }, { window: undefined }],
  ])('%s', async (_, options, expected) => {
    expect(await (await connect(options)).backend.describe()).toMatchObject(expected);
  });

  it('without asking the server again', async () => {
    const { server, backend } = await connect();
    await Promise.all([backend.describe(), backend.describe()]);
    await backend.describe();
    expect(server.lookups.map(({ path }) => path)).toEqual(['/v1/models', '/props', '/api/ps', '/api/v0/models']);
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
