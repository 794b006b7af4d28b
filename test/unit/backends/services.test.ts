// A mock that refused nothing would pass any backend, so each of its refusals is made to happen.
import { describe, expect, it } from 'vitest';
import { SERVICES, type Service } from '../../support/services';
import { png } from '../chat/scriptedChat';
import { connectTo } from './support';

const user = { role: 'user', content: 'Hi' };
const calling = (id: string, rest = {}, input = '{}') => ({
  role: 'assistant',
  tool_calls: [{ id, function: { name: 'f', arguments: input } }],
  ...rest,
});
const answered = (id: string, rest = {}) => [user, calling(id, rest), { role: 'tool', tool_call_id: id }];
const blocks = (...content) => ({ max_tokens: 1, messages: [{ role: 'assistant', content }] });
const parts = (...parts) => ({ contents: [{ role: 'model', parts }] });
const chat = {
  unanswered: { messages: [user, calling('abcdefghi')] },
  callName: { messages: [{ role: 'assistant', tool_calls: [{ function: { name: 'a.b' } }] }] },
};

const responses = {
  notStored: { store: false, input: [{ type: 'item_reference', id: 'rs_1' }] },
  foreignReasoning: { input: [{ type: 'reasoning', encrypted_content: 'other' }] },
  bareId: { input: [{ role: 'assistant', id: 'msg_1' }] },
  callName: { input: [{ type: 'function_call', name: 'a.b' }] },
  longId: { input: [{ type: 'function_call', name: 'f', call_id: 'x'.repeat(65) }] },
};

/** For each rule of each service, a request that breaks it. */
const BREAKING = {
  openAi: responses,
  azure: responses,
  anthropic: {
    signature: blocks({ type: 'thinking', thinking: 'Hm', signature: 'other' }),
    blank: blocks({ type: 'text', text: ' ' }),
    callId: blocks({ type: 'tool_use', id: 'f:0' }),
    image: blocks({ type: 'image', source: { data: png(1, 8001).toString('base64') } }),
    replyLimit: { ...blocks(), max_tokens: 64_001 },
  },
  gemini: {
    unsigned: parts({ functionCall: {} }),
    foreignSignature: parts({ functionCall: {}, thoughtSignature: 'other' }),
    schema: { ...parts(), tools: [{ functionDeclarations: [{ parameters: { additionalProperties: false } }] }] },
  },
  openRouter: {
    ...chat,
    fragments: { messages: answered('a', { reasoning_details: [{ text: 'H' }, { text: 'm' }] }) },
  },
  deepSeek: { ...chat, noReasoning: { tools: [], messages: [user, { role: 'assistant', content: 'Yes' }, user] } },
  mistral: {
    ...chat,
    userAfterTool: { messages: [...answered('abcdefghi'), user] },
    callId: { messages: answered('call_1') },
    extraField: { messages: [user], stream_options: {} },
  },
  ollama: { badArguments: { messages: [calling('a', {}, '{"path')] } },
  lmStudio: { imageUrl: { messages: [{ role: 'user', content: [{ image_url: { url: 'a.png' } }] }] } },
};

async function post(service: Service, body: object, { path = service.path, key = service.keyHeader } = {}) {
  const { server } = await connectTo(service);
  const headers = key?.length ? [key] : [];
  const response = await fetch(new URL(path, server.baseUrl), { method: 'POST', headers, body: JSON.stringify(body) });
  return [response.status, (await response.json()).error.message];
}

describe.each(Object.entries<Service>(SERVICES))('the mock of %s', (name, service) => {
  it.each(Object.entries(service.rules))('refuses %s', async (rule, [, message]) => {
    expect(await post(service, BREAKING[name][rule])).toEqual([400, message]);
  });

  if (service.keyHeader)
    it('refuses a request without its key', async () => expect((await post(service, {}, { key: [] }))[0]).toBe(401));
});

it("OpenAI's mock refuses its newest model on chat completions", async () => {
  expect(await post(SERVICES.openAi, {}, { path: '/v1/chat/completions' })).toEqual([
    400,
    expect.stringMatching(/tools/),
  ]);
});
