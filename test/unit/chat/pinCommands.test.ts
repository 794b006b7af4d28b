import { describe, expect, it } from 'vitest';
import { labelOfPin } from '../../../src/core/request/pins';
import { lines, scriptedChat, textOfRequest } from './scriptedChat';

const labels = async ({ editor, host }) => (await editor.pins.read()).pins.map((pin) => labelOfPin(pin, host));
const lastText = (chat) => textOfRequest(chat.requests.at(-1));

describe('a glob', () => {
  const names = [
    'src/a.py',
    'src/b.py',
    'src/c.ts',
    'src/deep/d.py',
    'src/.env',
    'app/[id].tsx',
    'app/i.tsx',
    'top.py',
  ];
  const files = Object.fromEntries(names.map((name) => [name, 'x\n']));

  it.each([
    ['src/*.py', 'src/a.py src/b.py'],
    ['@src/*.py top.py', 'src/a.py src/b.py top.py'],
    ['"src/**/*.py"', 'src/a.py src/b.py src/deep/d.py'],
    ['src/*', 'src/a.py src/b.py src/c.ts'],
    ['src\\*.{ts,js}', 'src/c.ts'],
    ['*.py', 'top.py'],
    ['top.py app/[id].tsx:1', 'top.py app/[id].tsx:1'],
  ])('%s pins %s', async (argument, expected) => {
    const chat = scriptedChat(files);
    await chat.pin(argument);
    expect((await labels(chat)).join(' ').replaceAll('@file:', '')).toBe(expected);
  });

  it('drops the pins that it matches, though other files match too', async () => {
    const chat = scriptedChat(files);
    await chat.pin('src/a.py src/c.ts');
    await chat.send('/drop src/*.py');
    expect(await labels(chat)).toEqual(['@file:src/c.ts']);
  });

  it.each([
    ['top.py src/*.go', /matches no file/],
    ['many/*', /matches 101 files/],
  ])('%s pins nothing', async (argument, message) => {
    const many = Array.from({ length: 101 }, (_, n) => [`many/${n}.py`, 'x\n']);
    const chat = scriptedChat({ ...files, ...Object.fromEntries(many) });
    await chat.pin(argument);
    expect(chat.output).toMatchObject({ isError: true, markdown: expect.stringMatching(message) });
    expect(await labels(chat)).toEqual([]);
  });
});

it.each([
  ['/drop', ''],
  ['/drop', 'b.md'],
  ['/drop a.md', ''],
])('%s with the pins "%s" tells of the shared pins that are still sent', async (command, own) => {
  const chat = scriptedChat({ '.hermes.md': '---\ncontext: [a.md]\n---\n', 'a.md': 'A\n', 'b.md': 'B\n' });
  if (own) await chat.pin(own);
  await chat.send(command);
  expect(chat.output.markdown.replace(/\\|` (.*?) `/g, '$1')).toMatch(
    /still sent: @a\.md\. .* context: in \.hermes\.md/,
  );
});

it.each([
  ['now', (chat) => chat.pin('@chat:otters')],
  [
    'by the first release',
    ({ editor }) => editor.pins.change('', () => [{ kind: 'chat', value: 'Otters', readOnly: false }]),
  ],
])('a chat that was pinned %s stays pinned when it is renamed', async (_, pin) => {
  const chat = scriptedChat();
  await chat.send('Otters', ['They hold hands.']);
  const conversationId = chat.conversation.id;
  await chat.send('/new');
  await pin(chat);
  await chat.handle({ type: 'renameConversation', conversationId, title: 'Mustelids' });
  expect((await chat.send('Hi')).attachments).toMatchObject([{ label: '@chat:Mustelids', state: 'loaded' }]);
  expect(lastText(chat)).toContain('They hold hands.');
  await chat.send('/drop @chat:Mustelids');
  expect(await labels(chat)).toEqual([]);
});

describe('lines of a file that is pinned whole', () => {
  const times = (chat, line) => lastText(chat).split(`word is on line ${line}\n`).length - 1;

  it('are sent once, whether pinned, mentioned now or earlier, and come back after /drop', async () => {
    const chat = scriptedChat({ 'a.txt': lines(9, 'word') });
    await chat.send('See @a.txt:1-2');
    await chat.pin('a.txt:4 a.txt');
    const turn = await chat.send('And @a.txt:6-7');
    expect([1, 4, 6].map((line) => times(chat, line))).toEqual([1, 1, 1]);
    expect(turn.attachments.map(({ state }) => state)).toEqual(['duplicate', 'loaded', 'duplicate']);
    await chat.send('/drop');
    await chat.send('Now?');
    expect([1, 4, 6].map((line) => times(chat, line))).toEqual([1, 0, 1]);
  });

  it('are still sent when the pin is cut before them', async () => {
    const chat = scriptedChat({ 'a.txt': lines(2000, 'word') }, { window: 4000 });
    await chat.pin('a.txt');
    await chat.send('See @a.txt:1900');
    await chat.send('And @a.txt:1950');
    expect([1900, 1950].map((line) => times(chat, line))).toEqual([1, 1]);
  });
});

describe('Compact is not offered', () => {
  const leftOut = ({ notices }) => notices.filter(({ text }) => text.startsWith('Left out'));

  it('where only attachments fill the window, which a summary leaves out too', async () => {
    const chat = scriptedChat({ 'a.txt': lines(250, 'a'), 'b.txt': lines(250, 'b') }, { window: 4000 });
    await chat.send('See @a.txt');
    expect(leftOut(await chat.send('See @b.txt'))).toMatchObject([{ offersCompact: false }]);
  });

  it('where the new message leaves no room for a summary', async () => {
    const chat = scriptedChat({ 'a.txt': lines(900, 'a') }, { window: 4000 });
    await chat.send('Tell me', [lines(100, 'reply')]);
    expect(leftOut(await chat.send(`${lines(300, 'typed')} @a.txt`))).toMatchObject([{ offersCompact: false }]);
  });

  it('where a summary is all that is left', async () => {
    const chat = scriptedChat({}, { window: 4000 });
    await chat.send('Tell me', [lines(100, 'reply')]);
    await chat.compact([lines(100, 'summary')]);
    expect(leftOut(await chat.send(lines(380, 'typed')))).toMatchObject([{ offersCompact: false }]);
  });
});
