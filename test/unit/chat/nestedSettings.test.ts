import { expect, it } from 'vitest';
import { call, png, scriptedChat, textOfRequest } from './scriptedChat';

function chatWith(header, small = {}) {
  const files = {
    'api/.hermes.md': `---\n${header}\n---\nVersion it.`,
    'api/a.ts': 'one',
    'api/b.sql': 'create table',
  };
  const chat = scriptedChat({ ...files, 'api/a.png': png(9, 9) }, { takesTools: true, takesImages: true });
  chat.models.small = { ...chat.model, model: 'small', window: 8000, ...small };
  return chat;
}
const read = call('read_file', { path: 'api/a.ts' });
const edit = call('edit_file', { path: 'api/a.ts', old_text: 'one', new_text: 'two' });
const toolsOf = ({ tools }) => tools.map(({ name }) => name);
const textOfFile = async (chat) => (await chat.host.gate.read('/project/api/a.ts')).text;

it.each([
  ['a mention', (chat) => chat.send('See @api/a.ts')],
  ['a pin', (chat) => chat.pin('api/a.ts').then(() => chat.send('See'))],
])('the model and tools of a folder apply to the message whose %s brings it in', async (_, send) => {
  const chat = chatWith('model: small\ntools: [read_file]');
  expect((await send(chat)).sent.model.model).toBe('small');
  expect(chat.requests.map((request) => [toolsOf(request), request.replyTokens])).toEqual([[['read_file'], 1600]]);
});

it('an image is judged by the model that its folder prefers', async () => {
  const chat = chatWith('model: small', { takesImages: false });
  const turn = await chat.send('See @api/a.png');
  expect(chat.requests[0].messages[0].parts.map(({ type }) => type)).toEqual(['text']);
  expect(turn.notices[0].text).toContain('Choose a model that takes images');
});

it("a read brings in its folder's tools, model and context for the rest of the turn", async () => {
  const chat = chatWith('model: small\ntools: [read_file]\ncontext: [b.sql]');
  const turn = await chat.send('Look', [[read]]);
  const [first, second] = chat.requests;
  expect([toolsOf(first).length, toolsOf(second), second.replyTokens]).toEqual([6, ['read_file'], 1600]);
  expect(textOfRequest(second).match(/Version it|create table/g)).toEqual(['Version it', 'create table']);
  expect(turn).toMatchObject({ sent: { model: { model: 'small' } }, attachments: [{ label: '@api/b.sql' }] });
  expect(turn.notices[0].text).toContain('scripted began this turn, and small goes on');
});

it('a preferred model that takes no tools answers from the next message, and the turn says so', async () => {
  const chat = chatWith('model: small', { takesTools: false });
  const [first, second] = [await chat.send('Look', [[read]]), await chat.send('And?')];
  expect([first, second].map(({ sent }) => sent.model.model)).toEqual(['scripted', 'small']);
  expect(first.notices[0].text).toContain('from the next message');
});

it.each([
  ['after a read', 'read_file', [[read], [edit]]],
  ['beside a read', 'read_file', [[read, edit]]],
  ['with no read', 'read_file', [[edit]]],
  ['where no tool is left', '', [[read], [edit]]],
])('an edit that its folder rules out is not made %s', async (_, tools, replies) => {
  const chat = chatWith(`tools: [${tools}]`);
  const turn = await chat.send('Edit', replies);
  expect(turn.reply.findLast(({ type }) => type === 'toolResult').isError).toBe(true);
  expect([turn.status, await textOfFile(chat)]).toEqual(['done', 'one']);
  expect(chat.requests.at(-1).tools).not.toEqual([]);
});
