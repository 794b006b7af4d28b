import { expect, it } from 'vitest';
import { withContextEntries } from '../../../src/core/context/formats/addContextEntries';
import { entryOfPin } from '../../../src/core/request/pins';
import { scriptedChat } from './scriptedChat';

it.each([
  ['no file', '', '---\ncontext:\n  - n.md\n---\n'],
  ['no header', '\ufeffRules\r\n', '\ufeff---\r\ncontext:\r\n  - n.md\r\n---\r\nRules\r\n'],
  ['an empty header', '---\n---\n', '---\ncontext:\n  - n.md\n---\n'],
  ['other keys', '---\nmodel: m # ours\n---', '---\nmodel: m # ours\ncontext:\n  - n.md\n---'],
  ['an empty key', '---\ncontext: # soon\nmodel: m\n---\n', '---\ncontext: # soon\n  - n.md\nmodel: m\n---\n'],
  ['a list', '---\ncontext:\n- a # why\n# end\n---\n', '---\ncontext:\n- a # why\n- n.md\n# end\n---\n'],
  ['mixed line ends', '---\r\ncontext:\r\n    - a\r\n---\nR\n', '---\r\ncontext:\r\n    - a\r\n    - n.md\r\n---\nR\n'],
  ['brackets', '---\ncontext: ["a]", b] # c\n---\n[x]', '---\ncontext: ["a]", b, n.md] # c\n---\n[x]'],
  ['empty brackets', '---\ncontext: []\n---\n', '---\ncontext: [n.md]\n---\n'],
  ['brackets over lines', '---\ncontext: [\n  a, # [1\n]\n---\n', '---\ncontext: [\n  a, n.md # [1\n]\n---\n'],
  ['a plain value', '---\ncontext: a, b # c\n---\n', '---\ncontext: [a, b, n.md] # c\n---\n'],
  ['a null', '---\ncontext: null\n---\n', '---\ncontext: [n.md]\n---\n'],
  ['the entry already', '---\ncontext: [n.md]\n---\n', '---\ncontext: [n.md]\n---\n'],
])('adds an entry to a file with %s, and keeps the rest', async (_, before, after) => {
  expect(await withContextEntries(before, ['n.md'])).toBe(after);
});

it.each(['---\ncontext: [a\n---\n', '---js\n{}\n---\n'])('refuses to guess at %j', async (text) => {
  await expect(withContextEntries(text, ['n.md'])).rejects.toThrow(/yourself: n\.md/);
});

it.each(['', '---\ncontext: []\n---\n'])('the loader attaches what was pinned, after sharing to %j', async (text) => {
  const names = [
    'two words.md',
    'app/[id]/page.tsx',
    "it's.md",
    'a,b #c.md',
    '@scope/a.md',
    '$x.md',
    '日本.md',
    'null',
  ];
  const chat = scriptedChat(Object.fromEntries([...names, 'a part.md'].map((name) => [name, 'one\ntwo\n'])));
  for (const argument of [...names, '"a part.md":2', 'app']) await chat.pin(argument);
  const entries = (await chat.editor.pins.read()).pins.map((pin) => entryOfPin(pin, '/project', '/project'));
  chat.workspace.write('.hermes.md', await withContextEntries(text, entries));
  const { attachments: chips } = await chat.send('Hi');
  expect(chips.map(({ state }) => state)).toEqual([...entries.map(() => 'loaded'), ...entries.map(() => 'duplicate')]);
});

it("keeps back what is only the user's", () => {
  const pins = [
    { kind: 'url', value: 'https://example.com' },
    { kind: 'terminal', value: '' },
    { kind: 'file', value: '/elsewhere/a.md' },
    { kind: 'diff', value: 'main' },
  ];
  expect(pins.flatMap((pin) => entryOfPin(pin, '/project', '/project') ?? [])).toEqual(['@diff:main']);
});
