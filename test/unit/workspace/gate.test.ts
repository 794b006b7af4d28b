import { describe, expect, it } from 'vitest';
import { CachedWorkspace } from '../../../src/core/workspace/cachedWorkspace';
import { listFiles } from '../../../src/core/workspace/listing';
import { findProjectRoot } from '../../../src/core/workspace/projectRoot';
import { diskProject } from '../support/diskProject';
import { memoryGate, memoryWorkspace } from '../support/memoryWorkspace';

const stateOf = async (path, files = {}, policy = {}) =>
  (await memoryGate({ [path]: 'x', ...files }, policy).judge(path)).state;

it('a path longer than any can be is refused', async () => {
  expect(await memoryGate({}).judge(`/project/${'a/'.repeat(2100)}b`)).toMatchObject({
    state: 'unreadable',
    reason: expect.stringContaining('longer than a path can be'),
  });
});

it.each([
  '.env',
  'a/.ENV.production',
  '.envrc',
  '.npmrc',
  '.pgpass',
  'keys/id_ed25519',
  'tls/server.key',
  '.git/config',
  'sub/.git/HEAD',
  ...['.bash_history', '.zsh_history', '.psql_history', '.node_repl_history', '.Rhistory', 'fish/fish_history'],
  ...['.my.cnf', '.mylogin.cnf', '.pg_service.conf', '.s3cfg', '.vault-token', '.htpasswd', 'terraform.tfstate'],
  ...['home/.aws/credentials', 'home/.docker/config.json', '.env-prod', '.my.cnf.bak', '.netrc~', 'id_rsa.old'],
])('%s is forbidden', async (name) => expect(await stateOf(`/project/${name}`)).toBe('forbidden'));

it.each([
  '.env.example',
  '.env.local.sample',
  'id_rsa.pub',
  '.env/lib/a.py',
  '.github/a.md',
  '.docker/Dockerfile',
  'auth.json',
  ...['HISTORY', 'src/chat_history', 'bash_history.py', 'mysql/my.cnf', 'credentials.ts', '.env-example'],
])('%s is allowed', async (name) => expect(await stateOf(`/project/${name}`)).toBe('allowed'));

it.each(['.ssh/config', '.aws/config', '.gnupg/x', '.kube/config', '.docker/config.json', '.hermes/auth.json'])(
  '~/%s stays forbidden when home is approved',
  async (name) => expect(await stateOf(`/home/user/${name}`, {}, { approved: ['/home/user'] })).toBe('forbidden'),
);

it.each([
  [{ '.hermesignore': 'a/*\n!a/b.md' }, 'allowed'],
  [{ '.hermesignore': '*.md', 'a/.hermesignore': '!b.md' }, 'allowed'],
  [{ '.hermesignore': 'a/', 'a/.hermesignore': '!b.md' }, 'forbidden'],
  [{ '.cursorignore': 'b.md', '.hermesignore': '!b.md' }, 'forbidden'],
  [{ '.hermesignore': Buffer.from('\ufeffA/B.MD\r\n', 'utf16le') }, 'forbidden'],
  [{ '.hermesignore': '  ./a/b.md\t' }, 'forbidden'],
  [{ '.hermesignore': 'a\\b.md' }, 'forbidden'],
  [{ '.hermesignore': 'a\\*.md' }, 'forbidden'],
  [{ '.hermesignore': new Error('EACCES') }, 'forbidden'],
  [{ '.gitignore': 'a', '.aiderignore': 'a' }, 'allowed'],
])('under %j, a/b.md is %s', async (files, state) => expect(await stateOf('/project/a/b.md', files)).toBe(state));

it('an outside path is untrusted whether or not it exists, also behind a link', async () => {
  const gate = memoryGate({ '/out/a.md': 'x', docs: { link: '/out' } });
  for (const path of ['/out/a.md', '/out/none.md', '/project/docs/a.md', '/project/docs/none.md']) {
    expect(await gate.read(path)).toMatchObject({
      state: 'untrusted',
      approvable: path.replace('/project/docs', '/out'),
    });
  }
});

it('unsaved text is read in place of the disk’s', async () => {
  const gate = memoryGate({ 'a.md': 'saved' });
  gate.workspace.edit('a.md', 'typed\r\n');
  expect(await gate.read('/project/a.md')).toMatchObject({ text: 'typed\n' });
});

it.each([
  ['UTF-8 with a mark', Buffer.from('\ufeffé “a”\r\nb'), []],
  ['UTF-16 LE', Buffer.from('\ufeffé “a”\rb', 'utf16le'), []],
  ['UTF-16 BE', Buffer.from('\ufeffé “a”\nb', 'utf16le').swap16(), []],
])('%s gives the same text', async (_, bytes, codes) => {
  const { text, problems } = await memoryGate({ a: bytes }).read('/project/a');
  expect([text, problems.map(({ code }) => code)]).toEqual(['é “a”\nb', codes]);
});

it.each([
  [
    'a stray byte',
    [Buffer.from('é\r\n\ufffd\r日'), Buffer.from([0xff]), Buffer.from('本')],
    'é\n\ufffd\n日\ufffd本',
    3,
  ],
  ['Windows-1252', [Buffer.from('a\ncaf\xe9', 'latin1')], 'a\ncaf\ufffd', 2],
  ['a cut character', [Buffer.from('a\n\ufffd').subarray(0, -1)], 'a\n\ufffd', 2],
  ['half a pair in UTF-16', [Buffer.from('\ufeffa\n\ud800b', 'utf16le')], 'a\n\ufffdb', 2],
  ['a replacement character that is meant', [Buffer.from('\ufeffa\n\ufffd')], 'a\n\ufffd', undefined],
])('%s costs no other letter, and only an invalid one is reported', async (_, bytes, expected, line) => {
  const { text, problems } = await memoryGate({ a: Buffer.concat(bytes) }).read('/project/a');
  expect([text, problems.map((found) => `${found.code}:${found.line}`)]).toEqual([
    expected,
    line ? [`file.encoding:${line}`] : [],
  ]);
});

it('an ignore file that is not UTF-8 still forbids what it names', async () => {
  const gate = memoryGate({ '.hermesignore': Buffer.from('donn\xe9es/\n', 'latin1'), 'données/a': '', b: '' });
  expect([(await gate.read('/project/données/a')).state, (await gate.read('/project/b')).state]).toEqual([
    'forbidden',
    'loaded',
  ]);
});

it.each([
  [{ '/work/.git': 'gitdir: elsewhere' }, '/work/a/b', '/work'],
  [{}, '/work/a', '/work/a'],
  [{ '~/.git/HEAD': '', '/.git/HEAD': '' }, '/home/user/notes', '/home/user/notes'],
])('with %j the root of %s is %s', async (files, folder, root) =>
  expect(await findProjectRoot(memoryWorkspace(files), folder)).toBe(root),
);

describe.each([true, false])('listing, with a repository: %s', (repository) => {
  it('leaves out noise, forbidden files and links that lead to them or outside', async () => {
    const files = {
      'a.ts': '',
      'sub/é.ts': '',
      'sub/.gitignore': 'built',
      'sub/built/x.js': '',
      '.env': '',
      '.aiderignore': 'big.csv',
      'big.csv': '',
    };
    const links = { ok: { link: 'a.ts' }, env: { link: '.env' }, out: { link: '../outside' }, '../outside': '' };
    const project = diskProject({ ...files, ...links }, { repository });
    expect(await listFiles(project.gate(), project.root)).toEqual([
      '.aiderignore',
      'a.ts',
      'ok',
      'sub/.gitignore',
      'sub/é.ts',
    ]);
    expect(await listFiles(project.gate(), `${project.root}/sub/built`)).toEqual(['x.js']);
  });
});

it('a listing follows deletions and enters nested repositories', async () => {
  const project = diskProject({ 'gone.ts': '', 'kept.ts': '' });
  project.commit();
  project.git('mv', 'gone.ts', 'moved.ts');
  project.git('reset', '-q');
  project.write('inner/a.ts', '');
  project.git('init', '-q', 'inner');
  expect(await listFiles(project.gate(), project.root)).toEqual(['inner/a.ts', 'kept.ts', 'moved.ts']);
});

it('a cache forgets a changed path, what is below it and the links to it', async () => {
  const source = memoryWorkspace({ 'docs/a.md': 'a', link: { link: 'docs/a.md' } });
  const cache = new CachedWorkspace(source);
  const exist = () =>
    Promise.all(['docs/a.md', 'link', 'new/b.md'].map(async (name) => Boolean(await cache.stat(`/project/${name}`))));
  await exist();
  source.remove('docs');
  source.write('new/b.md', 'b');
  expect([cache.invalidate('/project/other.md'), await exist()]).toEqual([false, [true, true, false]]);
  expect([cache.invalidate('/project/docs'), cache.invalidate('/project/new'), await exist()]).toEqual([
    true,
    true,
    [false, false, true],
  ]);
});
