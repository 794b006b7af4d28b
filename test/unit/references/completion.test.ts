import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { complete } from '../../../src/core/references/completion';
import { PathCatalog } from '../../../src/core/references/pathCatalog';
import { PathIndex } from '../../../src/core/references/pathIndex';
import { Gate } from '../../../src/core/workspace/gate';
import { diskProject } from '../support/diskProject';
import { memoryGate } from '../support/memoryWorkspace';
import { hostOf } from './support';

const FILES = {
  'src/main.ts': '',
  'src/domain/user.ts': '',
  'My App/é.md': '',
  '.env': '',
  '.gitignore': 'dist',
  'dist/main.js': '',
};

/** `|` marks the cursor, which is otherwise at the end. */
function pickerFor({ workspace, policy, root }, { recent = [], folders = [{ name: 'project', path: root }] } = {}) {
  const gate = () => new Gate(workspace, policy);
  const catalogs = folders.map(({ name, path }) => new PathCatalog(gate, path, folders.length > 1 ? name : ''));
  const at = (text) =>
    complete(text.replace('|', ''), `${text}|`.indexOf('|'), hostOf(gate(), { folders }), { catalogs, recent });
  return { at, catalogs, inserts: async (text) => (await at(text))?.items.map(({ insert }) => insert.trim()) };
}

describe('completion', () => {
  it.each([
    ['@main', ['@file:src/main.ts', '@folder:src/domain', '@file:src/domain/user.ts']],
    ['看@file:sdu', ['@file:src/domain/user.ts']],
    ['@file:src\\ma|.ts', ['@file:src/main.ts', '@file:src/domain/user.ts']],
    ['@folder:dom', ['@folder:src/domain']],
    ['@file:"my app/e', ['@file:"My App/é.md"']],
    ['@git:sdu', ['@git:src/domain/user.ts']],
    ['@git:5', []],
    ['@fo', ['@folder:']],
    ['@.env', []],
  ])('completes %s', async (text, expected) =>
    expect(await pickerFor(memoryGate(FILES)).inserts(text)).toEqual(expected),
  );

  it.each(['plain', 'bob@ma', '@main ', '`@ma|`', '```\n@ma', '@file:src/main.ts:1', '@file:"src" a', '|@ma'])(
    'offers nothing in %j',
    async (text) => expect(await pickerFor(memoryGate(FILES)).at(text)).toBeUndefined(),
  );

  it('gives the range to replace and the matched letters', async () => {
    expect(await pickerFor(memoryGate(FILES)).at('see @file:"dom/us|" now')).toMatchObject({
      start: 4,
      end: 18,
      items: [
        {
          label: 'user.ts',
          matches: [0, 1],
          detail: 'src/domain',
          detailMatches: [4, 5, 6],
          icon: 'file',
          keepOpen: false,
        },
      ],
    });
  });

  it.each(['@file:', '@outline:', '@uses:'])('%s waits for a slow first listing', async (text) => {
    const { catalogs, inserts } = pickerFor(memoryGate(FILES));
    const index = await catalogs[0].index();
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    catalogs[0].index = () => new Promise((resolve) => setTimeout(resolve, 5000, index));
    const offered = inserts(text);
    await vi.runAllTimersAsync();
    expect(await offered).toContain(`${text}src/main.ts`);
  });

  it('starts with the kinds and then the recent files that the gate allows', async () => {
    const recent = ['.env', 'src/domain/user.ts', 'gone.ts', 'src/main.ts'].map((name) => `/project/${name}`);
    const inserts = await pickerFor(memoryGate(FILES), { recent }).inserts('@');
    expect(inserts[0]).toBe('@file:');
    expect(inserts.filter((insert) => /^@file:./.test(insert)).slice(0, 2)).toEqual([
      '@file:src/domain/user.ts',
      '@file:src/main.ts',
    ]);
  });

  it.each([
    ['@adapters.py', '@file:src/requests/adapters.py'],
    ['@file:Adapters', '@file:src/requests/adapters.py'],
    ['@requests/adapters.py', '@file:src/requests/adapters.py'],
    ['@README.md', '@file:README.md'],
    ['@code', '@folder:code'],
    ['@adap', '@file:tests/requests/test_adapters.py'],
    ['@req/ad', '@file:tests/requests/test_adapters.py'],
    ['@message', '@file:src/sendMessage.ts'],
    ['@file:eam', '@file:src/streams.py'],
    ['@"eam', '@file:src/streams.py'],
    ['ping @sam', undefined],
    ['ping @Sam', undefined],
    ['ping @tim', undefined],
    ['ping @eam', undefined],
    ['@samp', '@folder:samples'],
    ['@src', '@folder:src'],
    ['@api', '@file:src/api.py'],
    ['thanks @sam.', undefined],
  ])('Enter after %s picks %s', async (text, insert) => {
    const recent = ['tests/requests/test_adapters.py', 'docs/README.md', 'src/streams.py'];
    const others = [
      'src/requests/adapters.py',
      'README.md',
      'code/x',
      'src/sendMessage.ts',
      'samples/timeout.py',
      'src/api.py',
    ];
    const gate = memoryGate(Object.fromEntries([...recent, ...others].map((name) => [name, ''])));
    const [first] = (await pickerFor(gate, { recent: recent.map((name) => `/project/${name}`) }).at(text)).items;
    expect(first.isGuess ? undefined : first.insert.trim()).toBe(insert);
  });

  it('finds the exact name among thousands of looser matches', async () => {
    const files = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`u${n}s_e_r.ts`, '']));
    const inserts = await pickerFor(memoryGate({ ...files, 'a/long/way/down/user.ts': '' })).inserts('@user');
    expect(inserts[0]).toBe('@file:a/long/way/down/user.ts');
  });

  it('shortlists exactly the paths that hold the letters in order', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'abÉe.['), minLength: 1, maxLength: 4 });
    const path = fc.array(word, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
    const plain = (text) => text.replaceAll('É', 'e');
    const holds = (name, typed) =>
      new RegExp([...plain(typed)].map((c) => `[\\${c}]`.replace(/\\(?=\w)/, '')).join('.*')).test(plain(name));
    await fc.assert(
      fc.asyncProperty(fc.array(path), path, fc.nat(5), async (files, written, length) => {
        const index = new PathIndex();
        await index.add(files);
        const names = async (typed) => (await index.shortlist(typed, 1000, () => true)).map(({ name }) => name).sort();
        const typed = written.slice(0, length);
        expect(await names('')).toEqual(expect.arrayContaining(files));
        expect(await names(typed)).toEqual((await names('')).filter((name) => holds(name, typed)));
      }),
    );
  });

  it('obeys ignore files at any depth of a repository', async () => {
    const names = ['a/b/c/kept.ts', 'a/b/c/d/pay.ts', 'a/b/old/x/y.ts', 'z/pay.ts'];
    const ignores = { 'a/b/.hermesignore': 'pay.ts\nold/', '.gitignore': '.hermesignore' };
    const project = diskProject({ ...Object.fromEntries(names.map((name) => [name, ''])), ...ignores });
    project.git('add', '-A');
    expect((await pickerFor(project.gate()).inserts('@file:.ts')).sort()).toEqual([
      '@file:a/b/c/kept.ts',
      '@file:z/pay.ts',
    ]);
  });

  it('covers all workspace folders', async () => {
    const gate = memoryGate({ 'a.ts': '', '/other/a.ts': '' }, { otherRoots: ['/other'] });
    const folders = [
      { name: 'web', path: '/project' },
      { name: 'api', path: '/other' },
    ];
    expect((await pickerFor(gate, { folders }).inserts('@a.ts')).sort()).toEqual(['@file:api/a.ts', '@file:web/a.ts']);
  });

  it('follows new, deleted and newly forbidden files', async () => {
    const gate = memoryGate(FILES);
    const { inserts, catalogs } = pickerFor(gate);
    await inserts('@main');
    for (const name of ['lib/new.ts', 'dist/new.ts']) gate.workspace.write(name, '');
    gate.workspace.remove('src/domain');
    for (const name of ['lib', 'dist/new.ts', 'src/domain']) catalogs[0].notice(`/project/${name}`, true);
    expect((await inserts('@file:.ts')).sort()).toEqual(['@file:lib/new.ts', '@file:src/main.ts']);
    gate.workspace.write('.hermesignore', 'lib');
    catalogs[0].notice('/project/.hermesignore', false);
    expect(await inserts('@file:.ts')).toEqual(['@file:src/main.ts']);
  });

  it('completes branches after @diff:', async () => {
    const project = diskProject({ a: '' });
    project.commit();
    project.git('branch', 'feature/login');
    expect(await pickerFor(project.gate()).inserts('@diff:log')).toEqual(['@diff:feature/login']);
  });
});
