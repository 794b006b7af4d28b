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

const DEEP = 'def f():\n    if a:\n        x = 1\n    return x\n';
const CODES = 'codes = {\n  404: "gone",\n}\n';
const WITH_500 = CODES.replace('}', '  500: "error",\n}');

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
  ['a deleted line without its indentation', 'x\n  f(a)\ny\n', 'f(a)\n', '', 'x\ny\n'],
  ['too little indentation', DEEP, '    x = 1', '    x = 1\n    y = 2', DEEP.replace('1\n', '1\n        y = 2\n')],
  ['too little indentation of a deleted line', DEEP, '    x = 1\n', '', DEEP.replace('        x = 1\n', '')],
  [
    'a part of a line, and whole new ones',
    DEEP,
    'x = 1',
    'x = 1\n        y = 2',
    DEEP.replace('1\n', '1\n        y = 2\n'),
  ],
  [
    'two spaces for four',
    DEEP,
    '  if a:\n    x = 1',
    '  if a:\n    if b:\n      x = 1',
    DEEP.replace('x =', 'if b:\n            x ='),
  ],
  ['a key beside line numbers', CODES, '2:   404: "gone",', '  404: "gone",\n  500: "error",', WITH_500],
  ['a key among line numbers', CODES, '2:   404: "gone",', '2:   404: "gone",\n  500: "error",', WITH_500],
  ['a key after a line number', CODES, '2:   404: "gone",', '2:   404: "gone",\n3:   500: "error",', WITH_500],
  [
    'a key, and other whitespace',
    CODES,
    '404: "gone", ',
    '500: "error",',
    CODES.replace('404: "gone"', '500: "error"'),
  ],
])('edit_file copes with %s', async (_, text, old, next, after) => {
  expect(await replaced(text, old, next)).toBe(after);
});

it.each([
  ['aaa', 'aa', 'stands 2 times'],
  ['x\nx\nx\n', 'x\nx\n', 'stands 2 times in a.txt (line 1, 2)'],
  ['\tx y\n\t\tx y\n', 'x y ', 'copy its whitespace exactly'],
  ['new', 'old', 'but new_text is'],
])('in %j, %j is refused', async (text, old, message) => {
  expect(await replaced(text, old, 'new')).toContain(message);
});

it.each([
  ['a key that is no line number', CODES, '410: "gone",', '500: "error",', 'not in'],
  ['a key that is its line number', 'a = {\n  two: "b",\n}', '2: "b",', '3: "c",', 'not in'],
  ['numbers of other lines', 'a\nb\nc\n', '7\tb\n8\tc', 'B', 'without line numbers'],
  ['wrong numbers in the new text', 'a\nb\n', '2\tb', '40\tB', 'whether 40'],
  ['a key that may be a line number', 'a:\n1: x\n', '2: 1: x', '2: y', 'whether 2'],
  ['spaces in a string', 'say("a  b")\n', 'say("a b")', 'tell("a b")', 'only in spaces'],
  ['a space for a tab between columns', 'a\tb\n', 'a b', 'a c', 'only in spaces'],
  ['a blank line left out', 'a\n\nb\n', 'a\nb', 'a\nB', 'blank lines'],
  ['lines added to one without its indentation', DEEP, 'x = 1', 'x = 1\ny = 2', 'depth'],
  ['a block around a line without its indentation', DEEP, 'return x', 'if x:\n    return x', 'depth'],
  ['indentation in the new text alone', DEEP, 'x = 1', '        x = 2', 'depth'],
  ['a line outside a shifted passage', DEEP, '    x = 1', '    x = 1\ny = 2', 'depth'],
  ['two depths taken for one', DEEP, '    x = 1\n    return x', '    x = 1\n    y = 2\n    return x', 'depth'],
  ['one depth taken for two', 'a\nb\n', 'a\n  b', 'a\n  b\n  c', 'depth'],
])('%s is not guessed at', async (_, text, old_text, new_text, message) => {
  const result = await edit({ a: text }, { path: 'a', old_text, new_text });
  expect(result).toEqual({ text: expect.stringContaining(message), isError: true });
});

it('replace_all adds no line at the wrong depth', async () => {
  const text = '  x\n    x\n';
  expect(await replaced(text, '  x', '  y', { replace_all: true })).toBe('  y\n    y\n');
  expect(await replaced(text, '  x', '  x\n  y', { replace_all: true })).toContain('(line 2), so the depth');
});

it('however a passage is indented, an added line is as deep as its neighbour, or the edit is refused', async () => {
  const indent = fc.constantFrom('', '  ', '    ', '        ', '\t', '\t\t');
  const property = fc.asyncProperty(indent, indent, fc.constantFrom('', '\n', ' '), async (real, written, end) => {
    const after = await replaced(`a\n${real}x\nb\n`, `${written}x${end}`, `${written}x\n${written}y${end}`);
    if (written || !real) expect(after.replace(/ +$/gm, '')).toBe(`a\n${real}x\n${real}y\nb\n`);
    else expect(after).toContain('depth');
  });
  await fc.assert(property, { numRuns: 300 });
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

  it('takes the line numbers that the model read, though an earlier edit has moved the lines', async () => {
    const edits = [
      { path: 'a', old_text: '1\tx', new_text: '1\tw\n2\tx' },
      { path: 'a', old_text: '2\ty', new_text: '2\tY' },
    ];
    expect((await edit({ a: 'x\ny\n' }, { edits })).changes[0].after).toBe('w\nx\nY\n');
  });

  it.each([
    [
      {
        edits: [
          { path: 'a', rename_to: 'c' },
          { path: 'a', delete: true },
        ],
      },
      'has renamed it',
    ],
    [{ edits: [first], path: 'b', delete: true }, '"delete" belongs inside'],
    [{ path: 'a', start_line: 1, delete: true }, 'no "start_line"'],
    [{ path: 'a', rename_to: 'lib/' }, 'names a folder'],
  ])('does not guess what %j means', async (input, message) => {
    expect(await edit(files, input)).toEqual({ text: expect.stringContaining(message), isError: true });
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

  it('gives no outputs to a cell that may be another', async () => {
    const twice = (heading) => edited('# %% cell 1\nx = "a"', `${heading}\nimport os\n\n# %% cell 1\nx = "b"`);
    expect(await twice('# %% cell 1')).toContain('which cell is new');
    expect(JSON.parse(await twice('# %% cell')).cells).toMatchObject([{ outputs: [] }, { id: 'a' }, note]);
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
