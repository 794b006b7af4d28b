import { expect, it } from 'vitest';
import { loadTokenCounter } from '../../../src/core/base/tokens';
import { findLines } from '../../../src/core/codebase/lineSearch';
import { runTool, toolsFor } from '../../../src/core/tools/tools';
import { numberedLines } from '../support/context';
import { memoryGate } from '../support/memoryWorkspace';

const count = await loadTokenCounter();
const FILES = {
  'src/a.ts': 'one\r\ntwo\r\ntwo\r\n',
  'long.txt': numberedLines('Long', 100),
  'wide.txt': `${'漢'.repeat(5000)}\nlast`,
  'conf.ini': 'HOST=db\nDB_PASSWORD=r4nd0mV4lue\n',
  'pinned/b.ts': 'two',
  'old.txt': Buffer.from('caf\xe9', 'latin1'),
  '.hermesignore': 'private',
  'private/c.ts': 'two',
  '.env': 'two',
  '/shared/d.md': 'two',
  out: { link: '/elsewhere' },
  '/elsewhere/e.md': 'two',
};

function call(name, input, config = { theory: true }) {
  const gate = memoryGate(FILES, { approved: ['/shared'] });
  const host = {
    gate,
    folders: [{ name: 'project', path: '/project' }],
    codebase: { findLines: (search) => findLines(gate, search) },
    count,
    resultTokens: 300,
    readOnly: ['/project/pinned'],
  };
  return runTool({ name, input: typeof input === 'string' ? input : JSON.stringify(input) }, toolsFor(config), host);
}

it('read_file pages through a whole file within its budget, and brings it into play', async () => {
  const lines = [];
  for (let start = '1'; start;) {
    const { text, files } = await call('read_file', { path: 'long.txt', start_line: start });
    expect([count(text) <= 300, files]).toEqual([true, ['/project/long.txt']]);
    start = /start_line (\d+)/.exec(text)?.[1];
    lines.push(...text.split('\n').filter((line) => /^\d+\t/.test(line)));
  }
  expect(lines).toEqual(FILES['long.txt'].split('\n').map((line, at) => `${at + 1}\t${line}`));
});

it('read_file gets past a line that is longer than its budget', async () => {
  const { text } = await call('read_file', { path: 'wide.txt' });
  expect([count(text) <= 300, text.includes('start_line 2')]).toEqual([true, true]);
});

it('search_files leaves out forbidden files, and cannot find a secret', async () => {
  expect((await call('search_files', { text: 'TWO' })).text).toBe(
    'pinned/b.ts:1: two\nsrc/a.ts:2: two\nsrc/a.ts:3: two\nLinks that were not followed: out',
  );
  expect((await call('search_files', { text: 'two', glob: 'pinned' })).text).toMatch(/^pinned\/b.ts:1: two\nLinks.*$/);
  expect((await call('search_files', { text: 'r4nd' })).text).toMatch(/^No line matches/);
  expect((await call('search_files', { text: 'says' })).text).toMatch(/more lines match/);
});

it.each([
  [{ start_line: 0, end_line: -1 }, '1\tone\n2\ttwo\n3\ttwo'],
  [{ start_line: '2', end_line: 0 }, '2\ttwo\n3\ttwo'],
  [{ start_line: null, end_line: 1 }, '1\tone'],
  [{ path: 'src/a.ts:2-2' }, '2\ttwo'],
])('read_file numbers the lines of %j', async (range, text) => {
  expect((await call('read_file', { path: 'src/a.ts', ...range })).text).toBe(text);
});

it.each([
  [{ text: '^(ONE|last)$', regex: true }, 'src/a.ts:1: one\nwide.txt:2: last'],
  [{ text: '(?i)o.e', regex: 'true', glob: '/project/src/**/*.ts' }, 'src/a.ts:1: one'],
  [{ text: 'one', glob: '/project' }, 'src/a.ts:1: one'],
  [{ text: 'one', glob: '.' }, 'src/a.ts:1: one'],
  [{ glob: '*.ts' }, 'pinned/b.ts\nsrc/a.ts'],
  [{ glob: 'a.t' }, 'No file matches the glob. For part of a name, use *.'],
  [{ text: 'one', glob: '/elsewhere/*' }, 'No file matches the glob.'],
  [{ text: 'one|two', glob: 'src' }, 'No line matches in 1 file. For a regular expression, set "regex" to true.'],
  [{ text: '(漢+)+[xy]', regex: true, glob: 'wide.txt' }, 'No line matches in 1 file.'],
  [{ text: 'HOST|=(r4|\\[RED)', regex: true, glob: '*.ini' }, 'conf.ini:1: HOST=db'],
])('search_files answers %j', async (input, text) => {
  expect((await call('search_files', input)).text).toBe(`${text}\nLinks that were not followed: out`);
});

it('search_files counts the large text that it skips, and no image', async () => {
  const gate = memoryGate({ 'big.log': 'x'.repeat(2 ** 21), 'big.png': new Uint8Array(2 ** 21) });
  const search = { text: 'x', glob: '', folders: [{ name: 'project', path: '/project' }], limit: 9 };
  expect(await findLines(gate, search)).toMatchObject({ files: 2, tooLarge: 1 });
});

it.each([
  ['read_file', { path: '.env' }, 'credentials'],
  ['read_file', { path: 'out/e.md' }, 'outside the project'],
  ['read_file', { path: 'src/b.ts' }, 'does not exist'],
  ['read_file', { path: 7 }, 'must be a string'],
  ['read_file', '{"path": ', 'not valid JSON'],
  ['read_file', { path: 'src/a.ts', start_line: 3, end_line: 2 }, 'must not be after'],
  ['read_file', { path: 'src/a.ts', start_line: -5 }, 'counted from 1'],
  ['search_files', { text: 'a(?=b)', regex: true }, 'no lookaround'],
  ['search_files', {}, 'Give "text"'],
  ['run_shell', {}, 'no such tool'],
  ['edit_file', { path: 'src/a.ts', old_text: 'two', new_text: '2' }, 'stands 2 times'],
  ['edit_file', { path: 'src/a.ts', old_text: 'three', new_text: '3' }, 'is not in'],
  ['edit_file', { path: 'src/a.ts', new_text: 'all' }, 'exists'],
  ['edit_file', { path: 'conf.ini', old_text: '=r4nd', new_text: '' }, 'is not in'],
  ['edit_file', { path: 'conf.ini', old_text: 'DB_PASSWORD=[REDACTED secret]', new_text: '' }, 'marker'],
  ['edit_file', { path: 'x.md', new_text: 'a\n[...truncated x]' }, 'marker'],
  ['edit_file', { path: 'pinned/b.ts', old_text: 'two', new_text: '2' }, 'read-only'],
  ['edit_file', { path: 'old.txt', old_text: 'caf', new_text: 'x' }, 'not UTF-8'],
  ['edit_file', { path: '.hermesignore', old_text: 'private', new_text: '' }, 'only the user'],
  ['edit_file', { path: '.git/hooks/pre-commit', new_text: 'x' }, 'never read'],
  ['edit_file', { path: 'private/new.ts', new_text: 'x' }, '.hermesignore'],
  ['edit_file', { path: 'out/new.md', new_text: 'x' }, 'outside the project'],
  ['edit_file', { path: '/shared/d.md', old_text: 'two', new_text: '2' }, 'only allows reading'],
])('%s with %j is refused', async (name, input, message) => {
  const { isError, text, changes } = await call(name, input);
  expect([isError, text, changes]).toEqual([true, expect.stringContaining(message), undefined]);
});

it('a project can only narrow the tools', async () => {
  const config = { tools: ['read_file', 'update_theory', 'run_shell'], theory: false };
  expect(toolsFor(config).map(({ name }) => name)).toEqual(['read_file']);
  expect(await call('edit_file', { path: 'x', new_text: 'x' }, config)).toMatchObject({ isError: true });
});
