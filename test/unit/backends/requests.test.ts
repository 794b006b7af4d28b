import { describe, expect, it } from 'vitest';
import { splitText } from '../../../src/backends/server/prompt';
import { asking, converse } from '../../support/converse';
import { SERVICES } from '../../support/services';
import { backendFor, connect, connectTo } from './support';

const tools = [{ name: 'f', description: 'F', parameters: { type: 'object' } }];

describe('a request', () => {
  it('holds the model, the messages and a request for usage, and nothing else', async () => {
    const { server, backend } = await connect();
    await converse(backend, asking('Hi', { system: 'Rules' }));
    expect(server.requests[0].body).toEqual({
      model: 'scripted',
      messages: [
        { role: 'system', content: 'Rules' },
        { role: 'user', content: 'Hi' },
      ],
      stream: true,
      stream_options: { include_usage: true },
    });
  });

  it("reports the server's wait instead of sleeping through it", async () => {
    const { server, backend } = await connect();
    server.reply({ status: 429, message: 'No', headers: { 'retry-after': '3600' } });
    expect((await converse(backend)).failure?.message).toMatch(/Wait 60 minutes/);
  });

  it.each([
    'registry.ollama.ai/library/gemma:latest does not support tools',
    'No endpoints found that support tool use.',
    'tools param requires --jinja flag',
    '"auto" tool choice requires --enable-auto-tool-choice',
  ])('goes again without tools, with a notice, after "%s"', async (message) => {
    const { server, backend } = await connect();
    server.reply({ status: 400, message });
    const outcome = await converse(backend, asking('Hi', { tools }));
    expect(outcome).toMatchObject({ text: 'OK', notices: expect.stringMatching(/takes no tools/) });
    expect(server.requests.map(({ body }) => 'tools' in body)).toEqual([true, false]);
    expect((await backend.describe()).takesTools).toBe(false);
  });

  it('goes again without the request for usage, but only once', async () => {
    const { server, backend } = await connect();
    const refusal = { status: 422, body: { detail: [{ loc: ['body', 'stream_options'], msg: 'Not permitted' }] } };
    server.reply(refusal, refusal);
    expect((await converse(backend)).failure?.kind).toBe('server');
    expect(server.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false]);
  });

  it.each([
    ['summaries', 'Your organization must be verified to generate reasoning summaries.', '/v1/responses'],
    ['the Responses API', 'The requested operation is unsupported.', '/v1/chat/completions'],
  ])('to OpenAI goes again without %s, and so do later ones', async (_, message, path) => {
    const { server } = await connect();
    const backend = backendFor(SERVICES.openAi, server.baseUrl);
    server.reply({ status: 400, message });
    expect([(await converse(backend)).text, (await converse(backend)).text]).toEqual(['OK', 'OK']);
    expect(server.requests.map(({ path, body }) => [path, body.reasoning])).toEqual([
      ['/v1/responses', { summary: 'auto' }],
      [path, undefined],
      [path, undefined],
    ]);
  });

  it('to OpenAI is not stored there, and leaves optional parameters optional', async () => {
    const { server, backend } = await connectTo(SERVICES.openAi);
    await converse(backend, asking('Hi', { tools }));
    expect(server.requests[0].body).toMatchObject({ store: false, tools: [{ strict: false }] });
  });

  it.each([
    ["the Modelfile's sampling", { parameters: 'temperature   0\ntop_p   0.95' }, [0, 0.95]],
    ['its usual sampling where the Modelfile has none', {}, [0.8, 0.9]],
    ['no sampling for a cloud model', { remote_host: 'https://cloud.test' }, [undefined, undefined]],
  ])('to Ollama has %s', async (_, shown, expected) => {
    const { server, backend } = await connect({ routes: { '/api/ps': { models: [] }, '/api/show': shown } });
    await converse(backend);
    expect([server.requests[0].body.temperature, server.requests[0].body.top_p]).toEqual(expected);
  });

  it("to Gemini's imitation of OpenAI goes to its own API, under the model's stored name", async () => {
    const { server } = await connectTo(SERVICES.gemini);
    const backend = backendFor(SERVICES.gemini, `${server.baseUrl}/openai`, { model: 'models/gemini-3-scripted' });
    expect((await converse(backend)).text).toBe('OK');
    expect(server.requests[0].body.generationConfig.thinkingConfig).toEqual({ includeThoughts: true });
  });
});

describe("a request to Hermes's API server", () => {
  const routes = { '/v1/models': { data: [{ id: 'scripted', owned_by: 'hermes' }] } };
  const long = Array.from({ length: 20_000 }, (_, line) => `line ${line}`).join('\n');

  it.each([
    ['message', asking(long), long],
    ['system text', asking('Hi', { system: long }), `${long}\nHi`],
  ])('has a long %s in user parts that it does not cut', async (_, request, whole) => {
    const { server, backend } = await connect({ routes });
    await converse(backend, request);
    const [{ role, content }] = server.requests[0].body.messages;
    expect([role, content.map(({ text }) => text.length <= 65_536)]).toEqual(['user', [true, true, true, true]]);
    expect(server.requests[0].text).toBe(whole);
  });

  it('is described as having no system role and no tools of ours', async () => {
    const { backend } = await connect({ routes });
    expect(await backend.describe()).toMatchObject({ hasSystemRole: false, takesTools: false });
  });

  it('splits one long line between characters', () => {
    expect(splitText('a😀😀b', 2)).toEqual(['a', '😀', '😀', 'b']);
  });
});
