import { describe, expect, it } from 'vitest';
import { withSharedPins } from '../../../src/core/context/formats/addContextEntries';
import { labelOfPin } from '../../../src/core/request/pins';
import { call, lines, scriptedChat, textOfRequest } from './scriptedChat';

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

describe('a pin that is shared', () => {
  function sharing(files = {}) {
    const chat = scriptedChat({ 'a.py': 'A\nB\n', 'b.py': 'B\n', 'lib/c.py': 'C\n', ...files }, { takesTools: true });
    const { workspace } = chat.editor;
    chat.editor.project().addContextEntries = async (entries, readOnly) => {
      workspace.write('/project/.hermes.md', await withSharedPins('', entries, readOnly));
      return { name: '.hermes.md', isSaved: true };
    };
    return chat;
  }
  const said = (chat) => chat.output.markdown.replace(/\\|` (.*?) `/g, '$1');

  it.each([
    ['a.py', 'a.py'],
    ['a.py:1', 'a.py'],
    ['lib', 'lib/c.py'],
  ])('stays read-only, after /drop too: %s', async (name, file) => {
    const chat = sharing();
    await chat.send(`/read ${name}`);
    await chat.send('/add b.py');
    await chat.handle({ type: 'sharePins' });
    expect(await labels(chat)).toEqual([]);
    await chat.send(`/drop ${name}`);
    expect(said(chat)).toMatch(/nothing was dropped.*still sent/);
    const edit = call('edit_file', { edits: [{ path: file, delete: true }] });
    await chat.send('Remove it', [[edit], ['No.']]);
    expect(/not to be changed: (.*)/.exec(lastText(chat))[1]).toBe(`@${name}`);
    expect(lastText(chat)).toContain('is pinned read-only');
  });

  it('stays your own while the file that shares it is switched off', async () => {
    const chat = sharing();
    chat.editor.switches['/project/.hermes.md'] = false;
    await chat.send('/add a.py');
    await chat.handle({ type: 'sharePins' });
    expect(await labels(chat)).toEqual(['@file:a.py']);
  });

  it.each([
    ['a.py', 'a.py', true],
    ['"*.py"', 'a.py:1', true],
    ['"@a.py:1"', 'a.py', true],
    ['"@problems"', '@problems', true],
    ['"@a.py:2"', 'a.py:1', false],
    ['b.py', 'a.py', false],
  ])('with context: [%s], dropping %s says that it is still sent: %s', async (entry, name, isStillSent) => {
    const chat = sharing({ '.hermes.md': `---\ncontext: [${entry}]\n---\n` });
    await chat.send(`/read ${name}`);
    await chat.send(`/drop ${name}`);
    expect(said(chat)).toMatch(
      isStillSent ? /^Your own pin is removed[^]*No longer read-only[^]*still sent/ : /^Dropped/,
    );

    await chat.send(`/read ${name}`);
    await chat.handle({ type: 'unpin', label: (await labels(chat))[0] });
    expect(chat.output?.markdown.includes('still sent') ?? false).toBe(isStillSent);
  });
});

describe('a pin on a chat that is deleted', () => {
  async function twoOfOneTitle() {
    const chat = scriptedChat();
    const ids = [];
    for (const reply of ['OLDER REPLY', 'NEWER REPLY']) {
      await chat.send('Otters', [reply]);
      ids.push(chat.conversation.id);
      await chat.send('/new');
    }
    await chat.pin('@chat:Otters');
    const [{ chatId }] = (await chat.editor.pins.read()).pins;
    return { chat, chatId };
  }

  it.each([{}, { chatId: undefined }])('goes with it, after a question that says so: %o', async (stored) => {
    const { chat, chatId } = await twoOfOneTitle();
    await chat.editor.pins.change('', ([pin]) => [{ ...pin, ...stored }]);
    chat.editor.presses = ['Delete'];
    await chat.handle({ type: 'deleteConversation', conversationId: chatId });
    expect(chat.editor.asked).toEqual(['Delete "Otters" and its pin?']);
    await chat.send('Hi');
    expect(lastText(chat)).not.toContain('REPLY');
    expect(await labels(chat)).toEqual([]);
  });

  it('by other means fails openly, while a mention finds the other of that title', async () => {
    const { chat, chatId } = await twoOfOneTitle();
    await chat.editor.conversations.delete({ id: chatId });
    expect((await chat.send('Hi')).notices[0].text).toMatch(/@chat:Otters was deleted/);
    expect(lastText(chat)).not.toContain('REPLY');
    expect((await chat.send('@chat:Otters')).attachments.map(({ state }) => state)).toEqual(['unreadable', 'loaded']);
  });
});
