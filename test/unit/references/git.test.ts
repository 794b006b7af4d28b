import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { diskProject } from '../support/diskProject';
import { expandWith, keyLine, numbered, privateKey } from './support';

function committed(files) {
  const project = diskProject(files);
  project.commit('FIRST');
  return {
    ...project,
    move: (from, to) => fs.renameSync(`${project.root}/${from}`, `${project.root}/${to}`),
    expand: (message, rest) => expandWith(project.gate(), message, rest),
  };
}

describe('@diff', () => {
  it('holds staged, unstaged and new work under any settings, from a subfolder', async () => {
    const project = committed({
      'a.txt': 'a\n\nz\n',
      'sub/b c.txt': 'b\n',
      '.env': 'x\n',
      '.gitattributes': '*.txt diff=odd\n',
    });
    const settings = {
      'color.diff': 'always',
      'diff.noprefix': 'true',
      'diff.suppressBlankEmpty': 'true',
      'diff.external': 'false',
      'diff.odd.textconv': 'false',
    };
    for (const setting of Object.entries(settings)) project.git('config', ...setting);
    project.write('a.txt', 'a\n\nz\nSTAGED\n');
    project.git('add', 'a.txt');
    project.write('sub/b c.txt', 'EDITED');
    project.write('é.txt', 'FRESH\n');
    project.write('.env', 'DOTENV\n');
    const { contents, codes } = await project.expand('@diff', {
      folders: [{ name: 'sub', path: `${project.root}/sub` }],
    });
    expect(codes).toEqual([]);
    expect(contents[0].split('\n')).toEqual([
      ...['modified: a.txt', 'modified: sub/b c.txt', 'untracked: é.txt', '(left out: 1 forbidden file)', ''],
      ...['diff --git a/a.txt b/a.txt', '--- a/a.txt', '+++ b/a.txt', '@@ -1,3 +1,4 @@', ' a', ' ', ' z', '+STAGED'],
      ...[
        'diff --git a/sub/b c.txt b/sub/b c.txt',
        '--- a/sub/b c.txt',
        '+++ b/sub/b c.txt',
        '@@ -1 +1 @@',
        '-b',
        '+EDITED',
        '\\ No newline at end of file',
      ],
      ...[
        'diff --git a/é.txt b/é.txt',
        'new file mode 100644',
        '--- /dev/null',
        '+++ b/é.txt',
        '@@ -0,0 +1,1 @@',
        '+FRESH',
        '',
      ],
    ]);
  });

  const salaries = numbered(10, 'SALARY');
  it.each([
    ['a plain move', '@diff', (p) => p.move('payroll.csv', 'data.csv')],
    [
      'a move and an edit',
      '@diff',
      (p) => (p.move('payroll.csv', 'data.csv'), p.write('data.csv', `${salaries}more\n`)),
    ],
    ['a move onto another file', '@diff', (p) => p.move('payroll.csv', 'b.txt')],
    ['a rename', '@diff @staged', (p) => p.git('mv', 'payroll.csv', 'data.csv')],
    ['a move of which half is staged', '@staged', (p) => (p.move('payroll.csv', 'data.csv'), p.git('add', 'data.csv'))],
    ['a committed rename', '@git:2 @diff:HEAD~1', (p) => (p.move('payroll.csv', 'data.csv'), p.commit())],
  ])('leaves out a forbidden file after %s', async (_, message, act) => {
    const project = committed({
      '.hermesignore': 'payroll.csv',
      'payroll.csv': salaries,
      'a.txt': 'a\n',
      'b.txt': 'b\n',
    });
    project.write('a.txt', 'EDITED\n');
    project.git('add', 'a.txt');
    act(project);
    const { text } = await project.expand(message);
    expect(text).toContain('+EDITED');
    expect(text).not.toMatch(/SALARY|data\.csv/);
  });

  it.each([
    ['a forbidden name', '@diff', (p) => p.move('notes.txt', '.envrc')],
    ['a forbidden name that git ignores', '@diff', (p) => p.move('notes.txt', '.env')],
    ['a forbidden name in a later commit', '@git:2', (p) => (p.move('notes.txt', '.envrc'), p.commit())],
  ])('leaves out a file that was moved to %s', async (_, message, act) => {
    const project = committed({ '.gitignore': '.env\n', 'notes.txt': salaries });
    act(project);
    const { text } = await project.expand(message);
    expect(text).toContain('forbidden file');
    expect(text).not.toContain('SALARY');
  });

  it('hides a key of which a hunk holds only the middle, old and new', async () => {
    const project = committed({ 'k.txt': `odd\rline\n${privateKey()}` });
    project.write('k.txt', `odd\rline\n${privateKey((n) => keyLine(n === 10 ? 99 : n))}`);
    const { text, codes } = await project.expand('@diff');
    expect(text).toMatch(/\n-\[REDACTED.*\n\+\[REDACTED/);
    expect(text).not.toContain('MIIE');
    expect(codes).toEqual(['secret.redacted']);
  });

  it.each([
    ['line ends', 'a\r\nb\r\n'],
    ['a byte order mark', '\ufeffa\nb\n'],
  ])('says so when only %s changed', async (_, saved) => {
    const project = committed({ 'w.txt': 'a\nb\n' });
    project.write('w.txt', saved);
    expect((await project.expand('@diff')).contents).toEqual([
      'modified: w.txt\n\ndiff --git a/w.txt b/w.txt\n(content not shown: only its line ends or its encoding changed)\n',
    ]);
  });

  it.each(['main..HEAD', 'main...HEAD'])('refuses the range %s, and tells what to write', async (range) => {
    const { problems } = await committed({ a: '' }).expand(`@diff:${range}`);
    expect(problems).toMatchObject([
      { code: 'reference.invalid', message: expect.stringMatching(/range.*@diff:main /) },
    ]);
  });

  it('shows renames, deletions and CRLF, and names binary files and links without opening them', async () => {
    const project = committed({
      'old.txt': numbered(9),
      'gone.txt': 'GONE\n',
      'w.txt': 'a\r\nb\r\n',
      '../outside.txt': 'OUTSIDE\n',
    });
    project.git('mv', 'old.txt', 'new.txt');
    project.git('rm', '-q', 'gone.txt');
    project.write('w.txt', 'a\r\nc\r\n');
    project.write('a.bin', new Uint8Array([0, 1]));
    project.write('link', { link: '../outside.txt' });
    const { text } = await project.expand('@diff');
    for (const part of ['rename to new.txt', '-GONE', ' a\n-b\n+c\n', 'not shown: binary', 'untracked: link'])
      expect(text).toContain(part);
    expect(text).not.toContain('OUTSIDE');
  });

  it('cuts a huge patch before the small ones', async () => {
    const project = committed({ 'z.txt': 'z\n' });
    project.write('a.lock', numbered(5000));
    project.write('z.txt', 'EDITED\n');
    const { text, codes } = await project.expand('@diff', { window: 4000 });
    expect(text).toMatch(/\+EDITED[^]*\+line 1\n[^]*\[\.\.\.truncated/);
    expect(codes).toContain('budget.exceeded');
  });

  it('works before the first commit', async () => {
    const project = diskProject({ 'a.txt': 'INDEXED\n', 'b.txt': 'LOOSE\n' });
    project.git('add', 'a.txt');
    const { contents } = await expandWith(project.gate(), '@staged @diff @git:1');
    expect(contents.map((content) => content.match(/\+[A-Z]+|No commits/g))).toEqual([
      ['+INDEXED'],
      ['+INDEXED', '+LOOSE'],
      ['No commits'],
    ]);
  });

  it('gives the work since the merge base, in a worktree too', async () => {
    const project = committed({ 'a.txt': 'a\n' });
    const root = `${project.base}/topic`;
    project.git('worktree', 'add', '-q', '-b', 'topic', root);
    project.write('main.txt', 'MAIN\n');
    project.commit();
    project.write('../topic/t.txt', 'TOPIC\n');
    project.git('-C', root, 'add', '-A');
    project.git('-C', root, 'commit', '-qm', 'Topic');
    const { text } = await expandWith(project.gate({ root }), '@diff:main');
    expect(text.match(/[-+][A-Z]{4,}/g)).toEqual(['+TOPIC']);
  });

  it.each(['@diff:--output=x', '@diff:nowhere', '@diff:HEAD:a.txt', '@git:0', '@git:51', '@git:x'])(
    'refuses %s',
    async (message) => {
      expect((await committed({ 'a.txt': 'a' }).expand(message)).codes).toEqual(['reference.invalid']);
    },
  );

  it('fails by name without a repository and in Restricted Mode', async () => {
    const without = await expandWith(diskProject({}, { repository: false }).gate(), '@diff');
    const restricted = await expandWith(diskProject().gate({ restricted: true }), '@git:1');
    expect([...without.problems, ...restricted.problems]).toMatchObject([
      { code: 'reference.failed', message: expect.stringContaining('not a git repository') },
      { code: 'reference.failed', message: expect.stringContaining('Restricted Mode') },
    ]);
  });
});

describe('@git', () => {
  it('lists the last commits, newest first, and then their patches', async () => {
    const project = committed({ f: 'one\n' });
    for (const word of ['middle', 'newest']) {
      project.write('f', `${word}\n`);
      project.commit(word.toUpperCase());
    }
    const { text, codes } = await project.expand('@git:2');
    expect(text.match(/FIRST|MIDDLE|NEWEST|modified: f|\+\w+$/gm)).toEqual([
      'NEWEST',
      'modified: f',
      'MIDDLE',
      'modified: f',
      '+newest',
      '+middle',
    ]);
    expect(codes).toEqual([]);
  });

  it('keeps every file list and says which patches had no room', async () => {
    const { text, codes } = await committed({ big: numbered(5000), small: 'SMALL\n' }).expand('@git:5', {
      window: 4000,
    });
    expect(text).toMatch(/added: big[^]*patches of 1 changed file \(big\) are cut or left out[^]*\+SMALL/);
    expect(codes).toEqual(['budget.exceeded']);
  });

  it("hides a secret in a commit's message", async () => {
    const project = committed({ f: 'one' });
    project.git('commit', '--amend', '-qm', `Add key\n\n${privateKey()}`);
    const { text, codes } = await project.expand('@git:1');
    expect(text).not.toContain('MIIE');
    expect(codes).toEqual(['secret.redacted']);
  });
});
