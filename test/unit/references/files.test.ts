import { describe, expect, it } from 'vitest';
import { referencesOfEntries } from '../../../src/core/context/entryReferences';
import { fileReference } from '../../../src/core/references/format';
import { ReferenceResolver } from '../../../src/core/references/resolve';
import { pathFrom } from '../../../src/core/tools/tool';
import { memoryGate } from '../support/memoryWorkspace';
import { expandIn, expandWith, hostOf, keyLine, numbered, privateKey } from './support';

const FILES = { 'a.py': 'ONE\nTWO\nTHREE\n', 'src/b.py': 'B\n', '.env': 'DOTENV', '/outside/x.md': 'OUTSIDE' };

describe('@file', () => {
  it('follows the message, which stays as typed, and is followed by what failed', async () => {
    expect((await expandIn(FILES, 'See  @file:a.py:2, @file:src/c.py')).text).toBe(
      'See  @file:a.py:2, @file:src/c.py\n\n--- Attached Context ---\n\n@file:a.py:2\n```py\nTWO\n```\n\n' +
        '--- Context Warnings ---\n- @file:src/c.py does not exist. Did you mean src/b.py?',
    );
  });

  it.each([
    ['@a.py#L2-L3', ['TWO\nTHREE\n']],
    ['@a.py:L2-L3', ['TWO\nTHREE\n']],
    ['@file:a.py:3-99', ['THREE\n']],
    ['@file:src\\b.py', ['B\n']],
    ['@file:/project/src/b.py', ['B\n']],
    ['请看@file:src/b.py的内容', ['B\n']],
    ['@file:a.py @a.py @./src/../a.py @a.py:1-9', ['ONE\nTWO\nTHREE\n']],
    ['@alice @types/node @.env.local @/outside/x.md', []],
  ])('attaches %s', async (message, contents) => {
    expect(await expandIn(FILES, message)).toMatchObject({ contents, codes: [] });
  });

  it.each([
    ['@file:a.py:3-2', 'reference.invalid'],
    ['@file:a.py:4', 'reference.invalid'],
    ['@file:a.py:0', 'reference.invalid'],
    ['@file: a.py', 'reference.invalid'],
    ['@folder:a.py', 'reference.invalid'],
    ['@file:src', 'file.unreadable'],
    ['@folder:lib', 'file.missing'],
    ['@.env', 'file.forbidden'],
    ['@file:../outside/x.md', 'file.untrusted'],
    ['@folder:/outside', 'file.untrusted'],
    ['@terminal', 'reference.failed'],
  ])('refuses %s with %s', async (message, code) => {
    expect(await expandIn(FILES, message)).toMatchObject({ contents: [''], codes: [code] });
  });

  it('offers the nearest name as a fix', async () => {
    const { problems } = await expandIn(FILES, '@file:scr/b.py:1');
    expect(problems[0].message).toContain('Did you mean src/b.py?');
  });

  it.each([
    ['Read @Team\\ Notes/a\\ \\(old\\).md:1, please', 'OLD\n'],
    ['@file:%USERPROFILE%\\mine.md', 'MINE\n'],
    ['@folder:src\\ and more', 'src/ (1 file)\n  b.py (1 line)'],
  ])('reads the path of %s', async (message, content) => {
    const files = { ...FILES, 'Team Notes/a (old).md': 'OLD', '~/mine.md': 'MINE' };
    const gate = memoryGate(files, { approved: ['/home/user'] });
    expect(await expandWith(gate, message)).toMatchObject({ contents: [content], codes: [] });
  });

  describe('by its bare name', () => {
    const files = {
      ...FILES,
      'src/a.py': 'DEEP',
      'x/i.ts': '',
      'y/i.ts': '',
      'bin/alice': 'A',
      'z/pay.csv': 'PAY',
      '.hermesignore': '*.csv',
    };

    it('is attached under its path when only one file has it', async () => {
      expect((await expandIn(files, '@b.py:1')).text).toContain('@b.py:1 (src/b.py)\n```py\nB\n');
      expect((await expandIn(files, '@file:alice @a.py:1')).contents).toEqual(['A\n', 'ONE\n']);
    });

    it.each(['@i.ts', '@file:i.ts'])('%s names the files when several have it', async (message) => {
      expect((await expandIn(files, message)).problems).toMatchObject([
        { code: 'file.missing', message: expect.stringContaining('2 files: x/i.ts, y/i.ts') },
      ]);
    });

    it('is not a handle, a forbidden file or the path that a tool is given', async () => {
      expect(await expandIn(files, '@alice @pay.csv')).toMatchObject({ contents: [], codes: [] });
      expect(await pathFrom('b.py', hostOf(memoryGate(files)))).toBe('/project/b.py');
    });
  });

  it('holds unsaved edits', async () => {
    const gate = memoryGate(FILES);
    gate.workspace.edit('a.py', 'UNSAVED');
    expect((await expandWith(gate, '@a.py')).contents).toEqual(['UNSAVED\n']);
  });

  it('neither closes its fence nor pulls in more', async () => {
    const { text } = await expandIn({ ...FILES, 'a.md': '```\n@file:a.py\n' }, '@a.md');
    expect(text).toMatch(/\n````md\n```\n@file:a.py\n````$/);
  });

  it('hides a key of which a range holds only the middle, and reports no secret outside a range', async () => {
    const files = { 'k.txt': `${privateKey()}plain\n` };
    const middle = await expandIn(files, '@k.txt:5-6');
    expect(middle.text).not.toContain(keyLine(4));
    expect(middle.codes).toEqual(['secret.redacted']);
    expect(await expandIn(files, '@k.txt:23')).toMatchObject({ contents: ['plain\n'], codes: [] });
  });

  it('sends a typed secret as typed, with a warning', async () => {
    expect(await expandIn({}, privateKey())).toMatchObject({ text: privateKey(), codes: ['secret.redacted'] });
  });

  it("gives a notebook's cells without outputs", async () => {
    const cells = [
      { cell_type: 'markdown', source: '# Title' },
      { cell_type: 'code', source: ['x = 1\n', 'print(x)'], outputs: [{ text: ['OUTPUT'] }] },
    ];
    const { contents, codes } = await expandIn(
      { 'n.ipynb': JSON.stringify({ cells }), 'bad.ipynb': '{' },
      '@n.ipynb @bad.ipynb',
    );
    expect(contents).toEqual(['# %% cell 1 [markdown]\n# Title\n\n# %% cell 2\nx = 1\nprint(x)\n', '']);
    expect(codes).toEqual(['file.unreadable']);
  });

  it('describes a binary file in one line', async () => {
    const { contents, problems } = await expandIn({ 'a.bin': new Uint8Array([0, 1, 2]) }, '@a.bin');
    expect(contents).toEqual(['a.bin is a binary file of 3 bytes. Its content is not attached.']);
    expect(problems).toMatchObject([{ message: expect.stringContaining('binary') }]);
  });
});

describe('paths', () => {
  const files = { 'a.md': 'ROOT', 'only.md': 'ONLY', 'web/a.md': 'WEB', 'web/$id/a.md': 'ROUTE', '/api/a.md': 'API' };
  const web = { name: 'web', path: '/project/web' };
  const api = { name: 'my api', path: '/api' };
  const gate = () => memoryGate(files, { otherRoots: ['/api'] });

  it('are tried from the workspace folder, then from the root', async () => {
    expect((await expandWith(gate(), '@a.md @only.md', { folders: [web] })).contents).toEqual(['WEB\n', 'ONLY\n']);
  });

  it.each([[[web]], [[web, api]], [[api, web]], [[web, { ...api, name: 'web' }]]])(
    'lead back to their files with the folders %j',
    async (folders) => {
      for (const [name, content] of Object.entries(files)) {
        const reference = fileReference({ gate: gate(), folders }, name.startsWith('/') ? name : `/project/${name}`);
        expect((await expandWith(gate(), reference, { folders })).contents).toEqual([`${content}\n`]);
      }
    },
  );

  it('take drive letters, backslashes and any letter case on Windows', async () => {
    const windows = memoryGate({ 'src/a.py': 'A\nB' }, {}, { root: 'C:/Work', home: 'C:/Users/u', ignoresCase: true });
    expect((await expandWith(windows, '@file:c:\\work\\SRC\\a.py:2 @src/a.py:2')).contents).toEqual(['B\n']);
  });
});

describe('@folder', () => {
  it('is a tree with line counts, without noise or forbidden files', async () => {
    const files = {
      '.hermesignore': 'payroll.*',
      '.gitignore': 'built.js',
      'src/main.ts': 'a\nb',
      'src/deep/util.ts': '',
      'src/built.js': '',
      'src/payroll.csv': '',
    };
    expect((await expandIn(files, '@folder:src @src/')).contents).toEqual([
      'src/ (2 files)\n  deep/\n    util.ts (0 lines)\n  main.ts (2 lines)',
    ]);
  });

  const many = (folder) =>
    Object.fromEntries(
      numbered(250, folder)
        .trim()
        .split('\n')
        .map((name) => [name, '']),
    );

  it('collapses deep folders past 200 entries', async () => {
    const { contents } = await expandIn({ ...many('src/a/big/f'), 'src/a/x.ts': '' }, '@src');
    expect(contents).toEqual(['src/ (251 files)\n  a/\n    big/ (250 files)\n    x.ts (0 lines)']);
  });

  it('counts what a flat folder holds past 200 entries', async () => {
    expect((await expandIn(many('src/f'), '@src')).contents[0]).toMatch(/… and 50 more$/);
  });
});

describe('@codebase', () => {
  it('asks the message without its references, within a fifth of the window', async () => {
    const requests = [];
    const map = async (request) => (requests.push(request), { text: 'MAP', files: [], problems: [] });
    const { contents } = await expandIn(FILES, '@codebase who uses @cache in @src/b.py', {
      codebase: { map },
      window: 8000,
    });
    expect(contents).toEqual(['MAP', 'B\n']);
    expect(requests).toEqual([
      { question: 'who uses @cache in', tokens: 1600, askedTokens: 4096, filesInPlay: ['/project/src/b.py'] },
    ]);
  });
});

describe('context: entries', () => {
  const at = { path: 'src/.hermes.md', file: '/project/src/.hermes.md', line: 3 };
  const resolve = (...entries) => {
    const host = hostOf(memoryGate(FILES));
    return new ReferenceResolver().resolve(
      referencesOfEntries(
        entries.map((entry) => ({ ...entry, at })),
        host,
      ),
      host,
    );
  };

  it('attach files and folders, with paths relative to their own file', async () => {
    expect(
      await resolve({ file: '/project/a.py' }, { file: '/project/src' }, { reference: '@file:b.py' }),
    ).toMatchObject([
      { reference: '@a.py', kind: 'file', state: 'loaded' },
      { reference: '@src', kind: 'folder', state: 'loaded' },
      { content: 'B\n' },
    ]);
  });

  it('keep their range', async () => {
    expect(await resolve({ file: '/project/a.py', range: { start: 2, end: 3 } })).toMatchObject([
      { reference: '@a.py:2-3', content: 'TWO\nTHREE\n' },
    ]);
  });

  it.each([
    [{ file: '/project/gone.md' }, 'file.missing'],
    [{ reference: '@gone.md' }, 'file.missing'],
    [{ file: '/outside/x.md' }, 'file.untrusted'],
    [{ reference: '@url:https://example.com' }, 'reference.invalid'],
  ])('report %j at the entry', async (entry, code) => {
    expect(await resolve(entry)).toMatchObject([{ content: '', problems: [{ code, ...at }] }]);
  });
});

it('a path finds its file in the other Unicode normal form', async () => {
  const files = { 'e\u0301te\u0301/cafe\u0301.md': 'COFFEE' };
  expect(await expandIn(files, '@\u00e9t\u00e9/caf\u00e9.md')).toMatchObject({ contents: ['COFFEE\n'], codes: [] });
});
