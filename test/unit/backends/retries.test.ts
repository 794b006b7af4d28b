import { expect, it } from 'vitest';
import { converse } from '../../support/converse';
import { SERVICES } from '../../support/services';
import { scriptedChat } from '../chat/scriptedChat';
import { connect, connectTo, event } from './support';

const busy = (status: number, seconds = '0.01') => ({ status, message: 'Busy', headers: { 'retry-after': seconds } });
const geminiLimit = (quotaId: string) => {
  const details = [{ violations: [{ quotaId }] }, { retryDelay: '0.01s' }];
  const message = 'You exceeded your current quota, please check your plan and billing details.';
  return { status: 429, body: { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message, details } } };
};

it.each([
  ['a 429', SERVICES.openAi, busy(429)],
  ['a 529', SERVICES.anthropic, busy(529)],
  ["Gemini's limit for the minute", SERVICES.gemini, geminiLimit('GenerateRequestsPerMinutePerProjectPerModel')],
  ['an overload under HTTP 200', SERVICES.anthropic, [event({ error: { type: 'overloaded_error' } }, 'error')]],
])('asks the same again after %s', async (_, service, reply) => {
  const { server, backend } = await connectTo(service);
  server.reply(reply);
  expect(await converse(backend)).toMatchObject({ text: 'OK', notices: expect.stringMatching(/Retry 1 of 3/) });
  expect(server.requests[1].body).toEqual(server.requests[0].body);
});

it.each([
  ['three times', SERVICES.openAi, Array(5).fill(busy(429)), 4, /rate limit.*Busy/],
  [
    'not for spent credit',
    SERVICES.openAi,
    [{ status: 429, message: 'You exceeded your current quota' }],
    1,
    /Add credit/,
  ],
  [
    "not for the day's quota",
    SERVICES.gemini,
    [geminiLimit('GenerateRequestsPerDayPerProjectPerModel')],
    1,
    /for the day/,
  ],
  [
    'not once a reply has begun',
    SERVICES.deepSeek,
    [[{ reasoning: 'Hm' }, event({ error: { code: 429 } })]],
    1,
    /rate limit/,
  ],
])('retries %s', async (_, service, replies, requests, message) => {
  const { server, backend } = await connectTo(service);
  server.reply(...replies);
  expect((await converse(backend)).failure?.message).toMatch(message);
  expect(server.requests).toHaveLength(requests);
});

it("does not make the agent behind Hermes's API server act twice", async () => {
  const { server, backend } = await connect({ model: 'hermes-agent' });
  server.reply([event({ error: { code: 429, message: 'Busy' } })]);
  expect([(await converse(backend)).failure?.kind, server.requests.length]).toEqual(['rateLimit', 1]);
});

async function busyChat(reply) {
  const { server, backend } = await connect();
  const chat = scriptedChat();
  chat.editor.backend = async () => backend;
  server.reply(reply);
  const shown = chat.next('turn', ({ turn }) => turn.notices.some(({ text }) => /Stop ends the wait/.test(text)));
  const ended = chat.send('Hi');
  await shown;
  return { chat, server, ended };
}

it('shows the wait while it lasts', async () => {
  expect(await (await busyChat(busy(429, '0.2'))).ended).toMatchObject({ status: 'done', notices: [] });
});

it('Stop ends the wait, and nothing more is sent', async () => {
  const { chat, server, ended } = await busyChat(busy(429, '60'));
  chat.chat.open.stop();
  expect(await ended).toMatchObject({ status: 'stopped', notices: [] });
  expect(server.requests).toHaveLength(1);
});
