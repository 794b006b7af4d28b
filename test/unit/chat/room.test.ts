import { expect, it } from 'vitest';
import { providerError } from '../../../src/backends/failures';
import { call, lines, scriptedChat } from './scriptedChat';

const FILES = { 'a.txt': lines(500, 'apple'), 'big.txt': lines(3000, 'pear') };
const lastSent = (chat) => chat.conversation.turns.at(-1).sent.tokens;
/** Ends a reply as a provider that counts `ratio` tokens for each of ours, and 500 of its own. */
const counting = (chat, ratio: number) => ({
  type: 'usage',
  get inputTokens() {
    return Math.round(lastSent(chat) * ratio) + 500;
  },
});

async function sizesOfLongChat(ratio: number, info = {}) {
  const chat = scriptedChat(FILES, { window: 20_000, ...info });
  for (let turn = 0; turn < 8; turn++) await chat.send(lines(400, 'plum'), ['OK', counting(chat, ratio)]);
  return { chat, most: Math.max(...chat.conversation.turns.map(({ sent }) => sent.tokens)) };
}

it('a model that counts a third more is sent a quarter less', async () => {
  const [same, more] = [await sizesOfLongChat(1), await sizesOfLongChat(4 / 3)];
  expect(same.most).toBeGreaterThan(12_000);
  expect(more.most).toBeLessThanOrEqual(12_000);
  expect(more.chat.conversation.turns.map(({ status }) => status)).toEqual(Array(8).fill('done'));
});

it.each([
  ['a low count, which may mean a cut', 0.5, {}],
  ['the count of an agent behind a server', 2, { addsContext: true }],
])('the estimate is not corrected by %s', async (_, ratio, info) => {
  expect((await sizesOfLongChat(ratio, info)).most).toBe((await sizesOfLongChat(1)).most);
});

it('the budget shows the corrected estimate, and not for another model', async () => {
  const chat = scriptedChat(FILES);
  await chat.send('@a.txt', ['OK', counting(chat, 1.5)]);
  chat.editor.panel.isVisible = true;
  const history = async (text: string) => {
    const drafted = chat.next('draft');
    await chat.handle({ type: 'draft', text });
    return (await drafted).draft.budget.history;
  };
  const corrected = await history('Hi');
  chat.model.model = 'another';
  expect(corrected / (await history('Ho'))).toBeCloseTo(1.5, 2);
});

it('a tool loop is corrected from its second request on', async () => {
  const chat = scriptedChat(FILES, { window: 20_000, takesTools: true });
  const sizes: number[] = [];
  const step = [() => sizes.push(lastSent(chat)), call('read_file', { path: 'big.txt' }), counting(chat, 2)];
  expect((await chat.send('Look', Array(10).fill(step))).status).toBe('done');
  expect(sizes).toHaveLength(10);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(8000);
});

it('a tool loop is not shrunk by the sum of its counts, nor is the next turn', async () => {
  const sizesWith = async (count) => {
    const chat = scriptedChat(FILES, { window: 20_000, takesTools: true });
    const step = [call('read_file', { path: 'big.txt' }), ...count(chat)];
    const turns = [await chat.send('Look', Array(4).fill(step)), await chat.send('Go on')];
    return turns.map(({ sent }) => sent.tokens);
  };
  expect(await sizesWith((chat) => [counting(chat, 1)])).toEqual(await sizesWith(() => []));
});

it("the correction outlasts a loop's request that fails, and a reload", async () => {
  const chat = scriptedChat(FILES, { window: 20_000, takesTools: true });
  await chat.send('Look', [[call('read_file', { path: 'a.txt' }), counting(chat, 2)], [new Error('Down')]]);
  await chat.reload();
  expect((await chat.send('@big.txt')).sent.tokens).toBeLessThanOrEqual(8000);
});

it('a limit on the input alone is not shared with the reply', async () => {
  const statusWith = async (limitsInputOnly: boolean) =>
    (await scriptedChat({}, { window: 4000, limitsInputOnly }).send(lines(450, 'plum'))).status;
  expect([await statusWith(false), await statusWith(true)]).toEqual(['failed', 'done']);
});

it('reasoning that the provider did not count is not taken for a cut', async () => {
  const chat = scriptedChat(FILES, { takesTools: true, source: 'own' });
  const thought = { type: 'reasoning', text: lines(2000, 'hm'), opaque: { source: 'own' } };
  const steps = [
    [thought, call('read_file', { path: 'a.txt' })],
    ['OK', { type: 'usage', inputTokens: 6000 }],
  ];
  const { notices, sent } = await chat.send('Look', steps);
  expect(sent.tokens).toBeGreaterThan(15_000);
  expect(notices).toEqual([]);
});

const refusal = (message: string, more = {}) =>
  providerError('It', { status: 400, body: { error: { message, ...more } } });

it.each([
  ['prompt is too long: 9001 tokens > 8000 maximum'],
  ['input length and `max_tokens` exceed context limit: 9001 + 500 > 8000'],
  ['maximum context length is 8000 tokens. However, your messages resulted in 9001 tokens'],
  [
    'maximum context length is 8000 tokens. However, you requested 9501 tokens (9001 in the messages, 500 in the completion)',
  ],
  [
    'maximum context length is 8000 tokens. However, you requested about 9501 tokens (9001 of text input, 500 in the output)',
  ],
  ['The input token count (9001) exceeds the maximum number of tokens allowed (8000).'],
  ['the request exceeds the available context size', { n_prompt_tokens: 9001 }],
])('the count of the input is read from: %s', (message, more?) => {
  expect(refusal(message, more).inputTokens).toBe(9001);
});

it.each([
  ['its count', (sent) => `prompt is too long: ${sent * 2 + 500} tokens > 20000 maximum`, () => 8000],
  ['a fifth', () => 'Your input exceeds the context window', (sent) => sent * 0.8],
])('after a refusal as too long, Retry is made smaller by %s', async (_, wording, most) => {
  const chat = scriptedChat(FILES, { window: 20_000 });
  for (let turn = 0; turn < 6; turn++) await chat.send(lines(400, 'plum'));
  const refuse = () => {
    throw refusal(wording(lastSent(chat)));
  };
  const refused = await chat.send(lines(400, 'plum'), [refuse]);
  expect([refused.failure.kind, refused.sent.tokens > 12_000]).toEqual(['overflow', true]);
  await chat.reload();
  await chat.retry(refused);
  expect(chat.conversation.turns.at(-1).status).toBe('done');
  expect(lastSent(chat)).toBeLessThanOrEqual(most(refused.sent.tokens));
});

it('a refusal of a small request, with no count, corrects nothing', async () => {
  const chat = scriptedChat(FILES, { window: 20_000 });
  const { failure } = await chat.send('Hi', [refusal('request too large')]);
  expect([failure.kind, chat.conversation.refused]).toEqual(['overflow', undefined]);
});
