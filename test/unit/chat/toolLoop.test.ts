import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sentView } from '../../../src/chat/views';
import { tokensOf } from '../../../src/core/base/tokens';
import { sectionsAt } from '../../../src/core/conversation/conversation';
import { BackendError } from '../../../src/core/model/backend';
import { call, lines, scriptedChat, textOfRequest } from './scriptedChat';

const FILES = {
  'api/AGENTS.md': 'Version the API.\n',
  'api/a.ts': 'const a = 1;\n',
  'big.txt': lines(1500, 'big'),
  'web/AGENTS.md': lines(200, 'rule'),
  'web/b.txt': lines(300, 'web'),
};
const read = (path) => call('read_file', { path });
const edit = call('edit_file', { path: 'api/a.ts', old_text: '1', new_text: '2' });
const signed = { type: 'reasoning', text: 'Hm', opaque: { source: 'own' } };
const chatWith = (info = {}) => scriptedChat(FILES, { takesTools: true, source: 'own', ...info });
const partsOf = ({ messages }, wanted) => messages.flatMap(({ parts }) => parts).filter(({ type }) => type === wanted);

function expectEachCallAnswered({ messages }) {
  const ids = (message, type) => partsOf({ messages: message ? [message] : [] }, type).map(({ id }) => id);
  for (let at = 0; at <= messages.length; at++)
    expect(ids(messages[at], 'toolResult')).toEqual(ids(messages[at - 1], 'toolCall'));
}

it("only appends, brings a folder's rules once, keeps them, and shows every request", async () => {
  const chat = chatWith();
  const turn = await chat.send('Look', [[signed, read('api/a.ts')], [read('api/a.ts')], ['Seen']]);
  await chat.send('And?');
  const [first, second, third, next] = chat.requests;
  expect(third).toMatchObject({ system: first.system, tools: first.tools });
  expect(third.messages.slice(0, 3)).toEqual(second.messages);
  expect(partsOf(third, 'reasoning')).toEqual([signed]);
  expect(chat.requests.map((each) => textOfRequest(each).split('Version the API').length - 1)).toEqual([0, 1, 1, 1]);
  expect(partsOf(next, 'reasoning')).toEqual([]);
  expect(JSON.parse(sentView(chat.conversation, turn).asJson)).toEqual([first, second, third]);
});

it('drops signed reasoning once earlier content has to change, and says what it left out', async () => {
  const chat = chatWith({ window: 4096 });
  const turn = await chat.send('Look', Array(8).fill([signed, read('big.txt')]));
  const changed = chat.requests.find((request) => textOfRequest(request).includes('left out to fit'));
  expect(partsOf(changed, 'reasoning')).toEqual([]);
  expect(turn).toMatchObject({ status: 'done', notices: [{ text: expect.stringMatching(/cut or left out/) }] });
});

it('runs 25 calls, asks for an answer, and ends if the model calls on', async () => {
  const chat = chatWith();
  const turn = await chat.send('Look', Array(40).fill([read('api/a.ts')]));
  expect(turn.reply.filter(({ type, isError }) => type === 'toolResult' && !isError)).toHaveLength(25);
  expect(chat.requests).toHaveLength(27);
  expect(turn.notices.at(-1).text).toMatch(/limit of 25/);
});

it.each([
  ['Stop', (controller) => controller.abort()],
  ['a failure', new BackendError('stream', 'It broke.')],
])('after %s every call has a result', async (_, ending) => {
  const chat = chatWith();
  await chat.send('Look', [[read('api/a.ts')], [read('big.txt'), ending]]);
  await chat.send('Go on');
  expect(partsOf(chat.requests.at(-1), 'toolCall')).toHaveLength(2);
  expectEachCallAnswered(chat.requests.at(-1));
});

it('a conversation that was stored while an edit waited can go on', async () => {
  const chat = chatWith();
  const waiting = new Promise((resolve) => (chat.review = () => new Promise(() => resolve())));
  void chat.send('Edit', [[edit, read('api/a.ts')]]);
  await waiting;
  await chat.reload();
  await chat.send('Go on');
  expect(chat.conversation.turns[0].reply).toContainEqual(expect.objectContaining({ outcome: 'Not answered' }));
  expect(partsOf(chat.requests.at(-1), 'toolCall')).toHaveLength(2);
  expectEachCallAnswered(chat.requests.at(-1));
});

it('refuses an edit whose file was pinned read-only while it waited', async () => {
  const chat = chatWith();
  chat.review = () => chat.pin('api', true).then(() => 'accept');
  await chat.send('Edit', [[edit]]);
  expect(partsOf(chat.requests[1], 'toolResult')).toMatchObject([{ text: expect.stringMatching(/read-only/) }]);
});

it('a model that takes no tools gets earlier calls as text', async () => {
  const chat = chatWith();
  await chat.send('Look', [[read('api/a.ts')]]);
  chat.model.takesTools = false;
  await chat.send('Go on');
  const request = chat.requests.at(-1);
  expect([request.tools, partsOf(request, 'toolCall'), partsOf(request, 'toolResult')]).toEqual([[], [], []]);
  expect(textOfRequest(request)).toContain('Read api/a.ts');
});

it('tells the model of an edit that is rejected, or whose file is pinned read-only', async () => {
  const chat = chatWith();
  chat.review = () => 'reject';
  await chat.send('Edit', [[edit]]);
  await chat.pin('api/a.ts', true);
  await chat.send('Edit', [[edit]]);
  const results = partsOf(chat.requests.at(-1), 'toolResult').map(({ text }) => text);
  expect(results).toEqual([expect.stringMatching(/rejected/), expect.stringMatching(/pinned read-only/)]);
});

it('no request of a loop exceeds the window, and each holds the rules that apply', { timeout: 120_000 }, async () => {
  const huge = call('edit_file', { path: 'new.txt', new_text: lines(900, 'new') });
  const calls = fc.array(fc.constantFrom(read('big.txt'), read('web/b.txt'), read('none'), huge), { maxLength: 3 });
  const reply = fc.tuple(fc.constantFrom('So', lines(200, 'talk')), calls).map(([text, made]) => [text, ...made]);
  const turn = fc.tuple(fc.constantFrom('Go', 'See @big.txt'), fc.array(reply, { minLength: 1, maxLength: 6 }));
  const property = fc.asyncProperty(
    fc.integer({ min: 4000, max: 12_000 }),
    fc.array(turn, { minLength: 1, maxLength: 3 }),
    async (window, turns) => {
      const chat = chatWith({ window });
      for (const [text, replies] of turns) {
        const { sent, failure } = await chat.send(text, replies);
        expect(failure).toBeUndefined();
        for (const request of [...(sent.earlier ?? []), sent.sections])
          expect(tokensOf(sectionsAt(chat.conversation, request)) + sent.replyTokens).toBeLessThanOrEqual(window);
      }
      chat.requests.forEach(expectEachCallAnswered);
      for (const text of chat.requests.map(textOfRequest).filter((text) => text.includes('web is on line')))
        expect(text).toContain('rule is on line 1\n');
    },
  );
  await fc.assert(property, { numRuns: 25 });
});
