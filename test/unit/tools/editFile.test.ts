import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runTool, toolsFor } from '../../../src/core/tools/tools';
import { decodeText } from '../../../src/core/workspace/decode';
import { encodeLike } from '../../../src/core/workspace/encode';
import { memoryGate } from '../support/memoryWorkspace';

function edit(files, input, options = {}) {
  const host = { gate: memoryGate(files, {}, options), folders: [{ name: 'project', path: '/project' }], readOnly: [] };
  return runTool({ name: 'edit_file', input: JSON.stringify(input) }, toolsFor({ theory: false }), host);
}

/** The file's new text, or what the model is told instead. */
async function replaced(text, old_text, new_text, { path = 'a.txt', ...more } = {}) {
  const result = await edit({ [path]: text }, { edits: [{ path, old_text, new_text, ...more }] });
  return result.changes?.[0].after ?? result.text;
}

it.each([
  ['a replacement is no pattern', 'a = 1', '1', "'$&'", "a = '$&'"],
  ['line numbers', 'a\n\tb\n\nc\n', '2\t\tb\n3\n4\tc', '2\t\tB\nnew\n4\tc', 'a\n\tB\nnew\nc\n'],
  ['line numbers after the first', 'a\nb\n', 'a\n  2| b', 'a\n  2| B', 'a\nB\n'],
  ['line numbers beside numeric keys', '  200: ok\n', '1\t  200: ok', '  200: ok\n  404:\n7', '  200: ok\n  404:\n7\n'],
  ['numbers that are the text', '1\ta\n2\tb\n', '2\tb', '2\tB', '1\ta\n2\tB\n'],
  [
    'spaces for tabs',
    'f() {\n\tg();\n}\n',
    '    g();\n',
    '    if (x)\n        g();\n',
    'f() {\n\tif (x)\n\t\tg();\n}\n',
  ],
  [
    'lost indentation',
    'def f():\n    a\n    b\n',
    'a\nb',
    'a\nif c:\n    b',
    'def f():\n    a\n    if c:\n        b\n',
  ],
  ['trailing spaces, which stay', 'a  \nb\n', 'a\nb', 'a\nB', 'a  \nB\n'],
  ['spaces in a line', 'x\nf(a, b)\ny\n', 'f(a,b) \n', '', 'x\ny\n'],
  ['a blank line too many', 'a\nb\n', 'a\n\nb', 'a\n\nB', 'a\n\nB\n'],
])('edit_file copes with %s', async (_, text, old, next, after) => {
  expect(await replaced(text, old, next)).toBe(after);
});

it.each([
  ['aaa', 'aa', 'stands 2 times'],
  ['x\nx\nx\n', 'x\nx\n', 'stands 2 times in a.txt (line 1, 2)'],
  ['\tx y\n\t\tx y\n', 'x  y', 'copy its whitespace exactly'],
  ['new', 'old', 'but new_text is'],
])('in %j, %j is refused', async (text, old, message) => {
  expect(await replaced(text, old, 'new')).toContain(message);
});

describe('a secret', () => {
  const text = 'PORT=4\nDB_PASSWORD=r4nd0mV4lue # 4\n';
  const path = 'conf.ini';

  it('is passed over by replace_all', async () => {
    expect(await replaced(text, '4', '5', { path, replace_all: true })).toBe('PORT=5\nDB_PASSWORD=r4nd0mV4lue # 5\n');
  });

  it.each([
    ['DB_PASSWORD = r4nd0mV4lue # 4', 'is not in'],
    ['r4nd', 'is not in'],
    ['=\0', 'NUL'],
    ['2\tDB_PASSWORD=[REDACTED secret] # 4', 'marker'],
  ])('is not matched by %j', async (old, message) => {
    expect(await replaced(text, old, 'x', { path })).toContain(message);
  });
});

describe('one call', () => {
  const files = { a: 'one two', b: 'b', link: { link: 'b' } };
  const first = { path: 'a', old_text: 'one', new_text: '1' };

  it('says how to reuse the name of a file that it renames', async () => {
    const edits = [
      { path: 'a', rename_to: 'c' },
      { path: 'a', new_text: 'new' },
    ];
    expect((await edit(files, { edits })).text).toContain('in a call of its own');
  });

  it('does not advise deleting a file to change the case of its name', async () => {
    const { text } = await edit(files, { path: 'a', rename_to: 'A' }, { ignoresCase: true });
    expect(text).toMatch(/letter case.*another name first/);
  });

  it('gives one change for each file', async () => {
    const edits = [
      first,
      { path: 'a', rename_to: 'lib/c', delete: null },
      { path: 'lib/c', old_text: '1 two', new_text: '1 2' },
      { path: 'b', delete: 'true' },
      { path: 'd', new_text: '' },
    ];
    expect((await edit(files, { edits })).changes).toEqual([
      { file: '/project/lib/c', from: '/project/a', before: 'one two', after: '1 2' },
      { file: '/project/b', before: 'b' },
      { file: '/project/d', after: '' },
    ]);
  });

  it.each([
    ['by itself, as older conversations have it', first],
    ['in a string', { edits: JSON.stringify([first]) }],
    ['without a list', { edits: first }],
    ['with every field filled in', { edits: [{ ...first, rename_to: './a', delete: false, replace_all: false }] }],
    ['beside its path', { path: 'a', edits: [{ ...first, path: undefined }] }],
  ])('takes an edit %s', async (_, input) => {
    expect((await edit(files, input)).changes).toMatchObject([{ after: '1 two' }]);
  });

  it.each([
    [{ path: 'b', old_text: 'c', new_text: '' }, /^Edit 2 of 2: old_text is not in b.*None of the edits/],
    [{ path: 'b', old_text: 'b' }, /Give "new_text"/],
    [{ path: 'b', old_text: 'b', delete: true }, /whole file/],
    [{ path: 'b', rename_to: 'a' }, /a exists/],
    [{ path: 'c', new_text: 'a\0' }, /NUL/],
    [{ path: 'b', rename_to: '.env' }, /credentials/],
    [{ path: 'b', rename_to: '../b' }, /outside/],
    [{ path: 'link', delete: true }, /is a link/],
    [{ path: 'none', delete: true }, /does not exist/],
    [{ path: 'a', old_text: '1', new_text: 'one' }, /change nothing/],
    [null, /"edits.1.path" must be a string/],
  ])('is refused whole for %j', async (second, message) => {
    expect(await edit(files, { edits: [first, second] })).toEqual({
      text: expect.stringMatching(message),
      isError: true,
    });
  });
});

describe('a notebook', () => {
  const code = { cell_type: 'code', id: 'a', outputs: [{ n: 'ONE' }], source: ['x = "a"\n', 'y = 2'] };
  const note = { cell_type: 'markdown', id: 'b', source: 'Notes' };
  // `1.0` would not survive being parsed and written again.
  const written = (...cells) => `${JSON.stringify({ cells, nbformat_minor: 5 }, null, 1).replace('"ONE"', '1.0')}\n`;
  const edited = (old, next) => replaced(written(code, note), old, next, { path: 'n.ipynb' });

  it('is edited as read_file shows it, and keeps all else', async () => {
    const after = written({ ...code, source: ['x = "b"\n', 'y = 3'] }, note);
    expect(await edited('2\tx = "a"\n3\ty = 2', 'x = "b"\ny = 3')).toBe(after);
    expect(await edited('# %% cell 2 [markdown]\nNotes\n', '')).toBe(written(code));
  });

  it('takes a new cell under a number that is in use', async () => {
    const { cells } = JSON.parse(await edited('# %% cell 1\n', '# %% cell 1\nimport os\n\n# %% cell 2\n'));
    expect(cells).toMatchObject([
      { id: expect.stringMatching(/^\w{8}$/), source: ['import os'], outputs: [] },
      { id: 'a' },
      note,
    ]);
  });

  it('keeps its first heading', async () => {
    expect(await edited('# %% cell 1\n', '')).toContain('start with "# %% cell 1"');
  });
});

describe('writing', () => {
  const utf16be = (text) => Buffer.from(text, 'utf16le').swap16();

  it.each([
    ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', (text) => utf16be(`\ufeff${text}`)],
  ])('keeps %s, and the end of each line', async (_, encode) => {
    const bytes = await encodeLike(encode('é\r\nb\nc\rd\r\n'), 'é\nB\nnew\nc\nd\n😀');
    expect(Buffer.from(bytes)).toEqual(encode('é\r\nB\nnew\nc\rd\r\n😀'));
  });

  it('gives a file that reads as the text', async () => {
    const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((each) => each.join(''));
    const property = fc.asyncProperty(
      textOf('a', 'b', '\n', '\r', '\r\n'),
      textOf('a', 'c', '\n'),
      async (file, text) => {
        expect((await decodeText(await encodeLike(Buffer.from(file), text))).text).toBe(text);
      },
    );
    await fc.assert(property, { numRuns: 2000 });
  });
});
