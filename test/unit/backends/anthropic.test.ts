import { expect, it, onTestFinished } from 'vitest';
import { parseBaseUrl } from '../../../src/backends/endpoint';
import { asking, converse } from '../../support/converse';
import { startModelServer } from '../../support/modelServer';
import { SERVICES } from '../../support/services';
import { anthropicAt, backendFor, event } from './support';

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

it.each([
  ['the list', 'scripted', { max_tokens: 64_000 }, 64_000],
  ['the package', 'claude-opus-4-6', {}, 128_000],
])("lets a reply take the model's own limit, as %s tells it", async (_, model, listed, limit) => {
  const { server, backend } = await connect({ model });
  server.routes['/v1/models'] = { data: [{ id: model, ...listed }] };
  await converse(backend);
  expect(server.requests[0].body.max_tokens).toBe(limit);
});

it('asks for only the room that was kept when a long reply would not fit, and only that once', async () => {
  const { server, backend } = await connect({ model: 'claude-opus-4-1' });
  server.reply({ status: 400, message: 'input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000' });
  expect((await converse(backend)).text).toBe('OK');
  await converse(backend);
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 500, 32_000]);
});

it('reads past an event that it does not know, and counts that are missing', async () => {
  const { server, backend } = await connect();
  server.reply([event({ type: 'novelty' }, 'novelty'), 'Yes', event({ type: 'message_delta', delta: {} })]);
  expect(await converse(backend)).toMatchObject({ text: 'Yes', failure: undefined });
});

it('reads the text that opens a block', async () => {
  const { server, backend } = await connect();
  server.reply([{ delta: { type: 'thinking', thinking: 'Hm' } }, { delta: { type: 'text', text: 'Ye' } }, 's']);
  expect(await converse(backend)).toMatchObject({ reasoning: 'Hm', text: 'Yes' });
});

it.each(['pause_turn', 'a_new_reason'])('tells of a reply that ends for %s', async (finish) => {
  const { server, backend } = await connect();
  server.reply(['Ye', { finish }]);
  expect((await converse(backend)).notices).toContain(finish);
});

it('keeps redacted reasoning', async () => {
  const { server, backend } = await connect();
  server.reply([{ delta: { type: 'redacted_thinking', data: 'x' } }, CALL]);
  const request = asking('Hi');
  request.messages.push({ role: 'assistant', parts: (await converse(backend)).events });
  await converse(backend, request);
  expect(server.requests[1].body.messages[1].content[0]).toEqual({ type: 'redacted_thinking', data: 'x' });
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
  [{ status: 429, body: error('rate_limit_error', 'x'), headers: { 'retry-after': '70' } }, 'rateLimit', /70 s/],
])('explains a failure (%#)', async (reply, kind, message) => {
  const { server, backend } = await connect();
  server.reply(reply);
  expect((await converse(backend)).failure).toEqual({ kind, message: expect.stringMatching(message) });
});

it.each(['https://a.test', 'https://a.test/v1/', 'https://a.test/v1/messages'])('reads the address %s', (written) =>
  expect(parseBaseUrl(written, 'anthropic')).toBe('https://a.test/v1'),
);

it('names a block that it does not know, and reads the rest of the reply', async () => {
  const { server, backend } = await connect();
  const block = (index, content_block, ...deltas) => [
    event({ type: 'content_block_start', index, content_block }),
    ...deltas.map((delta) => event({ type: 'content_block_delta', index, delta })),
    event({ type: 'content_block_stop', index }),
  ];
  server.reply([
    ...block(8, { type: 'novelty' }, { type: 'input_json_delta', partial_json: '{}' }),
    ...block(9, { type: 'text', text: '' }, { type: 'novel_delta' }, { type: 'text_delta', text: 'Yes' }),
  ]);
  const { text, failure, events } = await converse(backend);
  expect([text, failure]).toEqual(['Yes', undefined]);
  expect(events).toContainEqual({ type: 'notice', text: expect.stringContaining('left out: novelty') });
});

it.each([
  ['anthropic/claude-scripted', ['system', 'c5']],
  ['openai/scripted', []],
])('through OpenRouter, %s has cache marks on %j', async (model, marked) => {
  const { server } = await connect();
  const ids = ['c1', 'c2', 'c3', 'c4', 'c5'];
  const messages = [
    ...asking('Hi').messages,
    { role: 'assistant', parts: ids.map((id) => ({ type: 'toolCall', id, name: 'f', input: '{}' })) },
    { role: 'user', parts: ids.map((id) => ({ type: 'toolResult', id, text: 'A' })) },
  ];
  await converse(backendFor(SERVICES.openRouter, server.baseUrl, { model }), asking('', { system: 'Rules', messages }));
  const withMark = server.requests[0].body.messages.filter((each) => JSON.stringify(each).includes('cache_control'));
  expect(withMark.map(({ role, tool_call_id }) => tool_call_id ?? role)).toEqual(marked);
});
