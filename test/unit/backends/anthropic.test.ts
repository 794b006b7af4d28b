import { expect, it, onTestFinished, vi } from 'vitest';
import { parseBaseUrl } from '../../../src/backends/endpoint';
import { asking, converse } from '../../support/converse';
import { startModelServer } from '../../support/modelServer';
import { anthropicAt, event } from './support';

const CALL = { toolCall: { id: 'c1', name: 'read_file', input: { path: 'a' } } };
const CACHED = { cache_control: { type: 'ephemeral' } };

async function connect(options = {}) {
  const server = await startModelServer();
  onTestFinished(server.close);
  return { server, backend: anthropicAt(server.baseUrl, options) };
}

it('marks the rules and the end of the request for caching', async () => {
  const { server, backend } = await connect();
  await converse(backend, asking('Hi', { system: 'Rules' }));
  expect(server.requests[0].body).toEqual({
    model: 'scripted',
    max_tokens: 500,
    stream: true,
    system: [{ type: 'text', text: 'Rules', ...CACHED }],
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Hi', ...CACHED }] }],
  });
});

it('takes the window, the reply limit and reasoning from the list of models', async () => {
  const { server, backend } = await connect();
  const capabilities = { thinking: { types: { adaptive: { supported: true } } } };
  const listed = { id: 'scripted-20260101', max_input_tokens: 9000, max_tokens: 100, capabilities };
  server.routes['/v1/models'] = { data: [listed] };
  await converse(backend);
  expect((await backend.describe()).window).toBe(9000);
  expect(server.requests[0].body).toMatchObject({ max_tokens: 100, thinking: { type: 'adaptive' } });
});

it("sends the SDK's version and the user's key, and nothing from the environment", async () => {
  for (const name of ['API_KEY', 'AUTH_TOKEN', 'CUSTOM_HEADERS']) vi.stubEnv(`ANTHROPIC_${name}`, 'x-leak: from-env');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { server, backend } = await connect({ key: 'own' });
  await converse(backend);
  await converse(anthropicAt(server.baseUrl));
  const { Anthropic } = await import('@anthropic-ai/sdk');
  const sdk = new Anthropic({ apiKey: 'own', baseURL: server.baseUrl });
  const { headers } = (await sdk.buildRequest({ method: 'get', path: '/' })).req;
  expect(server.requests[0].headers).toMatchObject({
    authorization: headers.get('authorization'),
    'anthropic-version': headers.get('anthropic-version'),
  });
  expect(JSON.stringify([server.requests, server.lookups])).not.toContain('from-env');
});

it.each([
  ['is sent back while the request only grows', 'Rules', ['thinking', 'redacted_thinking', 'tool_use']],
  ['is dropped once earlier content changes', 'Other rules', ['tool_use']],
])('signed reasoning %s', async (_, system, types) => {
  const { server, backend } = await connect();
  server.reply([{ reasoning: 'Let ' }, { reasoning: 'me' }, { delta: { type: 'redacted_thinking', data: 'x' } }, CALL]);
  const { events } = await converse(backend, asking('Hi', { system: 'Rules' }));
  const request = asking('Hi', { system });
  request.messages.push(
    { role: 'assistant', parts: events.filter((each) => each.type === 'reasoning' || each.type === 'toolCall') },
    { role: 'user', parts: [{ type: 'toolResult', id: 'c1', text: '' }] },
  );
  await converse(backend, request);
  const { content } = server.requests[1].body.messages[1];
  expect(content.map(({ type }) => type)).toEqual(types);
  if (types.length > 1) expect(content[0]).toEqual({ type: 'thinking', thinking: 'Let me', signature: 'signed0' });
});

it.each(['max_tokens', 'refusal', 'model_context_window_exceeded'])('runs no call after %s', async (finish) => {
  const { server, backend } = await connect();
  server.reply([CALL, { finish }]);
  expect(await converse(backend)).toMatchObject({ calls: [], notices: expect.stringContaining('were not run') });
});

const error = (type, message) => ({ type: 'error', error: { type, message } });
it.each([
  [['Half', event(error('overloaded_error', 'Busy'), 'error')], 'server', /overloaded. Wait/],
  [{ status: 400, body: error('invalid_request_error', 'prompt is too long: 9 > 8') }, 'overflow', /window/],
  [{ status: 404, body: error('not_found_error', 'model: nothing') }, 'model', /does not have this model/],
  [{ status: 429, body: error('rate_limit_error', 'x'), headers: { 'retry-after': '7' } }, 'rateLimit', /7 s/],
])('explains a failure (%#)', async (reply, kind, message) => {
  const { server, backend } = await connect();
  server.reply(reply);
  expect((await converse(backend)).failure).toEqual({ kind, message: expect.stringMatching(message) });
});

it.each(['https://a.test', 'https://a.test/v1/', 'https://a.test/v1/messages'])('reads the address %s', (written) =>
  expect(parseBaseUrl(written, 'anthropic')).toBe('https://a.test/v1'),
);
