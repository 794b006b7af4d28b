import { afterEach, describe, expect, it, vi } from 'vitest';
import { splitText } from '../../../src/backends/server/prompt';
import { asking, converse } from '../../support/converse';
import { connect } from './support';

const tools = [{ name: 'f', description: 'F', parameters: { type: 'object' } }];
afterEach(() => vi.unstubAllEnvs());

describe('a request', () => {
  it('holds the model, the messages and a wish for usage, and nothing else', async () => {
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

  it.each([undefined, 'own-key'])('carries nothing from the environment (key: %s)', async (key) => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'from-env');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: from-env\nAuthorization: Bearer from-env');
    const { server, backend } = await connect({ key });
    await converse(backend);
    expect(JSON.stringify([server.requests, server.lookups])).not.toContain('from-env');
    expect(server.requests[0].headers.authorization).toBe(key && `Bearer ${key}`);
  });

  it('follows no redirect', async () => {
    const [{ server, backend }, other] = [await connect({ key: 'own-key' }), await connect()];
    server.reply({ status: 307, body: '', headers: { location: `${other.server.baseUrl}/chat/completions` } });
    expect((await converse(backend)).failure?.message).toMatch(/redirects/);
    expect(other.server.requests).toEqual([]);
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

  it('goes again without the wish for usage, but only once', async () => {
    const { server, backend } = await connect();
    const refusal = { status: 422, body: { detail: [{ loc: ['body', 'stream_options'], msg: 'Not permitted' }] } };
    server.reply(refusal, refusal);
    expect((await converse(backend)).failure?.kind).toBe('server');
    expect(server.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false]);
  });

  it('returns the reasoning behind a tool call to its own server only', async () => {
    const [own, other] = [await connect(), await connect()];
    own.server.reply([{ reasoning: 'Hm' }, { toolCall: { id: 'a', name: 'f', input: {} } }]);
    const request = asking('Hi', { tools });
    request.messages.push({ role: 'assistant', parts: (await converse(own.backend, request)).events });
    for (const { backend } of [own, other]) await converse(backend, request);
    const returned = [own, other].map(({ server }) => server.requests.at(-1)?.body.messages[1].reasoning_content);
    expect(returned).toEqual(['Hm', undefined]);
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
