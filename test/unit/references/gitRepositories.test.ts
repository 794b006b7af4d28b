import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { diskProject } from '../support/diskProject';
import { expandWith, keyLine, numbered, privateKey } from './support';

function projectWith(files) {
  const project = diskProject(files);
  const expand = async (message, rest = {}) => {
    const result = await expandWith(project.gate(), message, rest);
    return { ...result, content: result.contents[0] };
  };
  const touch = (name) => fs.utimesSync(`${project.root}/${name}`, 1e9, 1e9);
  return { ...project, expand, touch };
}

function withSubmodule(files) {
  const project = projectWith({ 'top.txt': 'top\n', ...files });
  const inner = (...args) => project.git('-C', 'lib', ...args);
  inner('init', '-q');
  inner('add', '-A');
  inner('commit', '-qm', 'Inner');
  project.commit();
  return { ...project, inner };
}

describe('a filtered file', () => {
  function filtered(files, command = 'sed /LOCAL/d') {
    const project = projectWith({ '.gitattributes': 'f.* filter=odd\n', ...files });
    project.git('config', 'filter.odd.clean', command);
    project.git('config', 'filter.odd.required', 'true');
    project.commit();
    return project;
  }

  it('is no change while untouched, is named once edited, and shows its real change once staged', async () => {
    const project = filtered({ 'f.txt': 'LOCAL\none\ntwo\n' });
    expect((await project.expand('@diff')).content).toBe('No changes.');
    project.write('f.txt', 'LOCAL\none\nNEW\n');
    const edited = (await project.expand('@diff')).content;
    expect(edited).toMatch(/^possibly modified: f.txt[^]*filter odd, which is not run/);
    expect(edited).not.toContain('LOCAL');
    project.git('add', 'f.txt');
    for (const message of ['@diff', '@staged'])
      expect((await project.expand(message)).content).toMatch(/@@ -1,2 \+1,2 @@\n one\n-two\n\+NEW\n$/);
  });

  it('is compared by its cells if it is a notebook', async () => {
    const notebook = (source, output) =>
      JSON.stringify({ cells: [{ cell_type: 'code', outputs: [output], source: [source] }] }, null, 1);
    const project = filtered({ 'f.ipynb': notebook('rate = 1', 'LOCAL 1') });
    project.write('f.ipynb', notebook('rate = 1', 'LOCAL 22'));
    expect((await project.expand('@diff')).content).toBe('No changes.');
    project.write('f.ipynb', notebook('rate = 2', 'LOCAL 22'));
    expect((await project.expand('@diff')).content).toMatch(/^modified[^L]*\n-rate = 1\n\+rate = 2\n$/);
  });

  it('is compared with its LFS pointer', async () => {
    const digest = createHash('sha256').update('DATA 1\n').digest('hex');
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${digest}\nsize 7\n`;
    const project = filtered({ 'f.csv': 'DATA 1\n', '../pointer': pointer }, 'cat >/dev/null; cat ../pointer');
    project.touch('f.csv');
    expect((await project.expand('@diff')).content).toBe('No changes.');
    project.write('f.csv', 'DATA 2\n');
    const { content } = await project.expand('@diff');
    expect(content).toMatch(/^modified: f.csv/);
    expect(content).not.toMatch(/DATA|oid/);
  });
});

it("runs no program that a repository's or submodule's settings name, and leaves the index alone", async () => {
  const files = { '.gitattributes': 'a filter=x diff=x\nb filter=y.z\n', a: 'a\n', b: 'b\n', c: 'c\n' };
  const inLib = Object.fromEntries(Object.entries(files).map(([name, text]) => [`lib/${name}`, text]));
  const project = withSubmodule({ ...files, ...inLib });
  const command = `touch ${project.base}/ran`;
  const keys = ['filter.x.clean', 'filter.y.z.process', 'diff.x.textconv', 'diff.external', 'core.fsmonitor'];
  for (const folder of ['.', 'lib']) {
    for (const key of keys) project.git('-C', folder, 'config', key, command);
    project.write(`${folder}/.git/hooks/post-index-change`, `#!/bin/sh\n${command}\n`);
    fs.chmodSync(`${project.root}/${folder}/.git/hooks/post-index-change`, 0o755);
    for (const name of ['a', 'b']) project.write(`${folder}/${name}`, 'Z\n');
    project.touch(`${folder}/c`);
  }
  const index = fs.readFileSync(`${project.root}/.git/index`);
  const { codes, content } = await project.expand('@diff @staged @git:1 @folder:.');
  expect(codes).toEqual([]);
  expect(content.match(/(?<=modified: ).*/g)).toEqual(['a', 'b', 'lib/a', 'lib/b']);
  expect(fs.existsSync(`${project.base}/ran`)).toBe(false);
  expect(fs.readFileSync(`${project.root}/.git/index`)).toEqual(index);
});

it('shows committed, edited and new work in a submodule, without its forbidden files', async () => {
  const project = withSubmodule({ '.hermesignore': 'lib/pay.csv', 'lib/a.txt': 'a\n', 'lib/pay.csv': '' });
  expect((await project.expand('@diff')).content).toBe('No changes.');
  project.write('lib/a.txt', 'a\nCOMMITTED\n');
  project.inner('commit', '-qam', 'More');
  project.write('lib/a.txt', 'a\nCOMMITTED\nEDITED\n');
  project.write('lib/new.txt', 'FRESH\n');
  project.write('lib/pay.csv', 'SALARY\n');
  const { content, attachments } = await project.expand('@diff');
  expect(content).toMatch(/\+Subproject commit[^]*b\/lib\/a.txt[^]*\+COMMITTED\n\+EDITED[^]*\+FRESH/);
  expect(content).not.toMatch(/SALARY|pay/);
  expect(attachments[0].drawnFrom).toEqual(
    ['lib', 'lib/a.txt', 'lib/new.txt'].map((name) => `${project.root}/${name}`),
  );
});

it('sees no change in a touched file, an undone edit, converted line ends or a submodule that is not checked out', async () => {
  const project = withSubmodule({ '.gitattributes': 'w text\n', t: 't\n', u: 'u\n', w: 'w\n', 'lib/a': '' });
  fs.rmSync(`${project.root}/lib`, { recursive: true });
  fs.mkdirSync(`${project.root}/lib`);
  project.touch('t');
  project.write('u', 'staged\n');
  project.git('add', 'u');
  project.write('u', 'u\n');
  project.write('w', 'w\r\n');
  expect((await project.expand('@diff')).content).toBe('No changes.');
});

it('shows what was written after a file was renamed or added', async () => {
  const project = projectWith({ 'old.txt': numbered(20) });
  project.commit();
  project.git('mv', 'old.txt', 'new.txt');
  project.write('added.txt', 'one\n');
  project.git('add', '-A');
  project.write('new.txt', `${numbered(20)}EDITED\n`);
  project.write('added.txt', 'LATER\n');
  expect((await project.expand('@diff')).content).toMatch(/\+LATER[^]*rename to new.txt[^]* line 20\n\+EDITED/);
});

it.each([1, 300, 5000])('keeps an edit of %i lines ahead of untracked files, and names what is cut', async (lines) => {
  const project = projectWith({ 'z.js': '' });
  project.commit();
  project.write('z.js', numbered(lines, 'EDITED'));
  for (let n = 0; n < 150; n++)
    for (const folder of ['junk', 'node_modules']) project.write(`${folder}/${n}`, numbered(30));
  const { content, attachments } = await project.expand('@diff', { window: 8000 });
  expect(content).toMatch(/^modified: z.js\nuntracked: node_modules\/\nuntracked: junk\/0\n/);
  expect(content).toContain(`+EDITED ${Math.min(lines, 300)}\n`);
  expect(content).toMatch(lines === 5000 ? /changed files \(z.js, junk/ : /changed files \(junk/);
  expect(content).not.toContain('the rest is left out');
  expect(attachments[0].tokens).toBeLessThanOrEqual(4000);
});

it('names a file over 10 MB, and hides a key deep in a large one', async () => {
  const deep = (key) => numbered(150_000) + key + numbered(20_000);
  const project = projectWith({ 'app.log': '', 'big.txt': deep(privateKey()) });
  project.commit();
  project.write('app.log', 'INFO ok\n'.repeat(1_400_000));
  project.write(
    'big.txt',
    deep(privateKey((n) => keyLine(n === 10 ? 99 : n))).replace('\nline 149990\n', '\nEDITED\n'),
  );
  const { content } = await project.expand('@diff');
  expect(content).toMatch(
    /app.log\n\(content not shown: over 10 MB[^]*-line 149990\n\+EDITED\n line 149991[^]*\+\[REDACTED/,
  );
  expect(content).not.toContain('MIIE');
});

describe('a range of a file over 10 MB', () => {
  const text = `é first\n${`${'x'.repeat(99)}\n`.repeat(110_000)}${privateKey()}é last\n`;
  it.each([
    ['UTF-8', () => text],
    ['a mark and CRLF', () => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['CR', () => text.replaceAll('\n', '\r')],
    ['UTF-16', () => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('is read from %s', async (_, bytes) => {
    const { contents, codes } = await projectWith({ log: bytes() }).expand('@log:1 @log:110024-110099 @log:110010');
    expect(contents).toEqual(['é first\n', 'é last\n', expect.stringMatching(/^\[REDACTED.*\n$/)]);
    expect(codes).toEqual(['secret.redacted']);
  });

  it('names the line of an invalid byte', async () => {
    const { problems } = await projectWith({ log: Buffer.from(text, 'latin1') }).expand('@log:110024-110099');
    expect(problems).toMatchObject([{ code: 'file.encoding', line: 110_024 }]);
  });

  it('says what to name instead', async () => {
    const { problems } = await projectWith({ log: text }).expand('@log @log:1-200000 @log:200000');
    expect(problems.map(({ message }) => /a range|fewer lines|110,024 lines/.exec(message)?.[0])).toEqual([
      'a range',
      'fewer lines',
      '110,024 lines',
    ]);
  });
});
