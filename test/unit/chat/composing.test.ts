import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { turnView } from '../../../src/chat/views';
import { PastedFiles } from '../../../src/node/pastedFiles';
import { hold } from '../../support/modelServer';
import { diskProject } from '../support/diskProject';
import { lines, png, scriptedChat, textOfRequest } from './scriptedChat';

const last = ({ updates }, type) => updates.findLast((update) => update.type === type);
const texts = ({ conversation }) => conversation.turns.map(({ text }) => text);
const type = (chat, text) => chat.handle({ type: 'draft', text });
const enter = (chat, text) => type(chat, text).then(() => chat.handle({ type: 'send', text }));

async function boxAfterReload(chat) {
  await chat.reload();
  chat.updates.length = 0;
  await chat.handle({ type: 'ready' });
  return last(chat, 'restoreDraft')?.text;
}

describe('a message that is sent during a reply', () => {
  it('waits for it, and goes in order', async () => {
    const chat = scriptedChat();
    const during = async () => {
      await enter(chat, 'Two');
      await enter(chat, 'Three');
      await enter(chat, 'Three');
      expect(last(chat, 'queue').messages.map(({ text }) => text)).toEqual(['Two', 'Three', 'Three']);
    };
    await chat.send('One', [['First ', during, 'reply']]);
    expect(texts(chat)).toEqual(['One', 'Two', 'Three', 'Three']);
    expect(textOfRequest(chat.requests[1])).toMatch(/First reply\nTwo$/);
    expect(last(chat, 'queue').messages).toEqual([]);
    expect(await boxAfterReload(chat)).toBeUndefined();
  });

  it.each([
    ['the reply is stopped', (chat) => chat.handle({ type: 'stop' })],
    ['the reply fails', () => Promise.reject(new Error('Broken'))],
    ['it is taken back', (chat) => chat.handle({ type: 'unqueue', messageId: last(chat, 'queue').messages[0].id })],
    ['another chat is opened', (chat) => chat.chat.open.switchTo()],
  ])('returns to the box when %s', async (_, act) => {
    const chat = scriptedChat();
    await chat.send('One', ['Half', () => enter(chat, 'Two'), () => type(chat, 'Typed'), () => act(chat)]);
    expect(chat.requests).toHaveLength(1);
    expect([last(chat, 'restoreDraft').text, last(chat, 'queue').messages]).toEqual(['Two', []]);
    expect(await boxAfterReload(chat)).toBe('Two\n\nTyped');
  });

  it('is in the box after a reload', async () => {
    const chat = scriptedChat();
    let box;
    await chat.send('One', ['Half', () => enter(chat, 'Two'), async () => (box = await boxAfterReload(chat))]);
    expect(box).toBe('Two');
  });
});

describe('with a slow host', () => {
  /** The next look-up of the model waits. */
  function slowed(chat) {
    const { wait, release } = hold();
    const { backend } = chat.editor;
    chat.editor.backend = () => ((chat.editor.backend = backend), wait.then(() => backend()));
    return release;
  }

  it('messages and commands keep their order, and are on show while they wait', async () => {
    const chat = scriptedChat({ 'a.py': 'PINNED' });
    const release = slowed(chat);
    const sent = ['first', '/add a.py', 'ok'].map((text) => enter(chat, text));
    await expect
      .poll(() => last(chat, 'queue')?.messages.map(({ text }) => text))
      .toEqual(['first', '/add a.py', 'ok']);
    release();
    await Promise.all(sent);
    await expect.poll(() => chat.requests.length).toBe(2);
    expect(texts(chat)).toEqual(['first', 'ok']);
    expect(textOfRequest(chat.requests[1])).toContain('PINNED');
    expect(await boxAfterReload(chat)).toBeUndefined();
  });

  it('a reload brings back what had left the box', async () => {
    const chat = scriptedChat();
    slowed(chat);
    await type(chat, 'first');
    void chat.handle({ type: 'send', text: 'first' });
    await type(chat, 'ok');
    expect(await boxAfterReload(chat)).toBe('first\n\nok');
  });

  it.each([
    ['is no command', '/ad a.py', undefined],
    ['finds no model', 'first', async () => undefined],
    ['meets an error', 'first', () => Promise.reject(new Error('Broken'))],
  ])('a text that %s returns to the box, with those behind it', async (_, text, backend) => {
    const chat = scriptedChat();
    chat.editor.backend = backend ?? chat.editor.backend;
    await Promise.allSettled([enter(chat, text), enter(chat, 'ok')]);
    expect([last(chat, 'restoreDraft')?.text, last(chat, 'queue').messages]).toEqual([`${text}\n\nok`, []]);
    expect(texts(chat)).toEqual([]);
  });

  it.each([{ type: 'retry' }, { type: 'edit', text: 'Two' }])('a repeated $type acts once', async (intent) => {
    const chat = scriptedChat();
    const { id: turnId } = await chat.send('One');
    const again = () => chat.handle({ ...intent, turnId });
    await Promise.all([again(), again().then(again)]);
    expect(chat.requests).toHaveLength(2);
    await again();
    expect(chat.requests).toHaveLength(3);
  });
});

describe('an edit', () => {
  async function editing() {
    const chat = scriptedChat({ 'a.py': '', '.claude/commands/fix.md': 'FIX IT' });
    const turn = await chat.send('One');
    await chat.handle({ type: 'editDraft', turnId: turn.id, text: 'Half an ed' });
    const afterReload = () => boxAfterReload(chat).then(() => last(chat, 'conversation').turns[0].unsentEdit);
    return { chat, turn, afterReload };
  }

  it('that is unsent outlasts a reload and a visit to another chat, but not its own chat', async () => {
    const { chat, afterReload } = await editing();
    const conversationId = chat.conversation.id;
    await chat.send('/new');
    await chat.handle({ type: 'openConversation', conversationId });
    expect(await afterReload()).toBe('Half an ed');
    chat.editor.presses = ['Delete'];
    await chat.handle({ type: 'deleteConversation', conversationId });
    expect(chat.editor.recall('edits')).not.toContain('Half');
  });

  it('that is cancelled is forgotten', async () => {
    const { chat, turn, afterReload } = await editing();
    await chat.handle({ type: 'editDraft', turnId: turn.id });
    expect(await afterReload()).toBeUndefined();
  });

  it.each([
    ['/add a.py', { output: 'Pinned', turn: 'One', isOpen: false }],
    ['/ad a.py', { output: 'not a command', turn: 'One', isOpen: true }],
    ['/fix', { output: '', turn: '/fix', isOpen: false }],
    ['/usr/bin is odd', { output: '', turn: '/usr/bin is odd', isOpen: false }],
  ])('into %s means what it does in the box', async (text, expected) => {
    const { chat, turn, afterReload } = await editing();
    await chat.edit(turn, text);
    expect(chat.output?.markdown ?? '').toContain(expected.output);
    expect([texts(chat), chat.requests.length]).toEqual([[expected.turn], expected.output ? 1 : 2]);
    expect(last(chat, 'editEnded') === undefined).toBe(expected.isOpen);
    await chat.handle({ type: 'showVersion', turnId: turn.id, version: 1 });
    expect((await afterReload()) !== undefined).toBe(expected.isOpen);
  });
});

it('a reload brings back words typed in the picker, and no message that was sent', async () => {
  const chat = scriptedChat();
  await enter(chat, 'Sent');
  expect(await boxAfterReload(chat)).toBeUndefined();
  await chat.handle({ type: 'draft', text: 'See @sr', isPicking: true });
  expect(await boxAfterReload(chat)).toBe('See @sr');
});

describe.each([
  ['History', (conversationId) => ({ type: 'openConversation', conversationId })],
  ['/new', () => ({ type: 'send', text: '/new' })],
])('leaving a running reply by %s', (_, intentFor) => {
  it.each([
    [[], 'done'],
    [['Stop and Leave'], 'stopped'],
  ])('asks, and with %j it is %s', async (presses, status) => {
    const chat = scriptedChat();
    await chat.send('Earlier');
    const intent = intentFor(chat.conversation.id);
    await chat.send('/new');
    const { conversation } = chat;
    chat.editor.presses = presses;
    await chat.send('Hi', ['Half', () => chat.handle(intent), ' more']);
    expect(chat.editor.asked).toEqual(['Stop the reply and leave this chat?']);
    expect([conversation.turns[0].status, chat.conversation === conversation]).toEqual([status, status === 'done']);
  });
});

it('a summary in several requests shows the cost of all, and no earlier turn still offers Compact', async () => {
  const chat = scriptedChat({}, { window: 2000 });
  for (let n = 0; n < 6; n++) await chat.send(`Question ${n}`, [lines(80, 'reply')]);
  const before = chat.requests.length;
  const turn = await chat.compact(['Summary.', { type: 'usage', inputTokens: 1500, outputTokens: 10 }]);
  const requests = chat.requests.length - before;
  const views = chat.conversation.turns.map((each) => turnView(chat.conversation, each));
  await chat.handle({ type: 'showSent', turnId: turn.id });
  expect(requests).toBeGreaterThan(1);
  expect(views.at(-1)).toMatchObject({
    sent: { requests, tokens: last(chat, 'request').request.tokens },
    usage: { inputTokens: 1500 * requests, outputTokens: 10 * requests },
  });
  expect(views.flatMap(({ notices }) => notices).filter(({ offersCompact }) => offersCompact)).toEqual([]);
});

describe('a pasted file', () => {
  async function pasted(name, content) {
    const { root, gate } = diskProject({ 'a.txt': 'A' }, { repository: false });
    const chat = scriptedChat({}, { takesImages: true }, { workspace: gate().workspace, root });
    const folder = diskProject({}, { repository: false }).root;
    chat.editor.pasted = new PastedFiles(folder);
    await chat.handle({ type: 'paste', files: [{ name, base64: content && Buffer.from(content).toString('base64') }] });
    return { chat, folder, reference: last(chat, 'addToDraft')?.text };
  }

  it('goes as an image, stays in later requests, and is deleted with its conversation', async () => {
    const { chat, folder, reference } = await pasted('Screen shot.png', png(80, 60));
    await chat.send(`What is ${reference}?`);
    await chat.send('Sure?');
    const images = chat.requests.map(({ messages }) => messages[0].parts.find((part) => part.type === 'image').base64);
    expect(images).toEqual(Array(2).fill(png(80, 60).toString('base64')));
    chat.editor.presses = ['Delete'];
    await chat.handle({ type: 'deleteConversation', conversationId: chat.conversation.id });
    expect(fs.readdirSync(folder)).toEqual([]);
    expect((await chat.send(reference)).notices[0].text).toMatch(/Paste or drop it again/);
  });

  it.each([
    ['is pinned', (chat, reference) => chat.pin(reference)],
    ['another conversation mentions', (chat, reference) => chat.send(`Again ${reference}`)],
    ['the message box holds', (chat, reference) => type(chat, `And ${reference}`)],
  ])('that %s outlasts a conversation that is deleted', async (_, use) => {
    const { chat, reference } = await pasted('log.txt', 'PASTED TEXT');
    await chat.send(reference);
    const conversationId = chat.conversation.id;
    await chat.send('/new');
    await use(chat, reference);
    chat.editor.presses = ['Delete'];
    await chat.handle({ type: 'deleteConversation', conversationId });
    expect(await chat.editor.conversations.open(conversationId)).toBeUndefined();
    expect((await chat.send(reference)).attachments[0].state).toBe('loaded');
  });

  it('is decoded and redacted, whatever its name holds', async () => {
    const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const { chat, reference } = await pasted(
      '../../"my" log.txt',
      Buffer.from(`\ufeffFailed: ${token}\r\n`, 'utf16le'),
    );
    await chat.send(reference);
    expect(textOfRequest(chat.requests[0])).toContain('Failed: ');
    expect(textOfRequest(chat.requests[0])).not.toContain(token);
  });

  it('is refused if it is a file of secrets, and no other file can be named as one', async () => {
    const { chat, reference } = await pasted('.env', 'A=1');
    const { attachments } = await chat.send(`${reference} @pasted:${chat.host.gate.root}/a.txt`);
    expect(attachments.map(({ state }) => state)).toEqual(['forbidden', 'unreadable']);
  });

  it('that the panel could not read is told of', async () => {
    const { chat, reference } = await pasted('film.mov', undefined);
    expect([reference, chat.editor.asked]).toEqual([undefined, [expect.stringMatching(/^film\.mov .* over 10 MB/)]]);
  });
});
