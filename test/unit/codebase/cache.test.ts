import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Job } from '../../../src/core/codebase/job';
import { Gate } from '../../../src/core/workspace/gate';
import { pruneCache, readChecked, writeChecked } from '../../../src/node/codebase/cache';
import { diskProject } from '../support/diskProject';
import { follow, outliner, pathsIn, SETTLING_MILLISECONDS, shop } from './support';
import { open } from './workerSupport';

const filesIn = (cacheFolder) =>
  fs
    .readdirSync(cacheFolder, { recursive: true })
    .flatMap((name) => (name.includes(path.sep) ? path.join(cacheFolder, name) : []));
const packsIn = (cacheFolder) => filesIn(cacheFolder).filter((file) => file.endsWith('.pack'));

function worktreeOf(project, name = 'second') {
  project.git('worktree', 'add', '-q', '--detach', `../${name}`);
  return { base: project.base, root: `${project.base}/${name}` };
}

/** One process that parses all files and saves. Returns those that it had to parse. */
async function parseAll(project, options = {}) {
  const parsed = [];
  const outline = (file, text) => (parsed.push(file), outliner(file, text));
  const { stored, index, refresh } = await follow(project, undefined, { outline, ...options });
  const source = await refresh();
  await index.parse(index.files, source, new Job());
  await stored.save();
  expect(stored.takeProblems()).toEqual([]);
  return parsed.sort();
}

it('a cached index gives the same answer, and a damaged one is rebuilt with a message', async () => {
  const project = diskProject(shop);
  const { cacheFolder } = open(project);
  const askAnew = () => {
    const { codebase, map } = open(project);
    return map('basket').finally(() => codebase.dispose());
  };
  const first = await askAnew();
  expect(first.text).toContain('body of the sum');
  expect(await askAnew()).toEqual(first);
  const [cacheFile] = packsIn(cacheFolder);
  const bytes = fs.readFileSync(cacheFile);
  bytes[bytes.length - 1] ^= 1;
  fs.writeFileSync(cacheFile, bytes);
  expect(await askAnew()).toMatchObject({
    text: first.text,
    problems: [{ message: expect.stringMatching(/damaged/) }],
  });
});

it('a new worktree and a branch that comes back parse only what is new, and another version starts afresh', async () => {
  const project = diskProject(shop);
  project.commit();
  const all = await parseAll(project);
  const second = worktreeOf(project);
  project.write('../second/src/currency.ts', 'export function toYen() {}');
  expect(await parseAll(second)).toEqual(['src/currency.ts']);
  project.git('-C', second.root, 'checkout', '-q', '.');
  expect(await parseAll(second)).toEqual([]);
  expect(await parseAll(project, { version: 'v2' })).toEqual(all);
});

it('what one worktree forbids does not come to it from another, and leaves the cache once none lists it', async () => {
  const project = diskProject(shop);
  project.commit();
  const second = worktreeOf(project);
  await parseAll(project);
  project.write('../second/.hermesignore', 'src/users');
  const { codebase, map, cacheFolder } = open(second);
  const first = open(project);
  expect(pathsIn(await first.map('Doorman'))[0]).toBe('src/users/session.ts');
  await first.codebase.dispose();
  expect(JSON.stringify(await map('Doorman'))).not.toMatch(/Doorman|session/);
  expect(await codebase.findSymbol('Doorman')).toEqual([]);

  fs.rmSync(cacheFolder, { recursive: true });
  await parseAll(project);
  const cached = () =>
    filesIn(cacheFolder)
      .map((file) => fs.readFileSync(file, 'latin1'))
      .join();
  expect(cached()).toContain('Doorman');
  project.write('.hermesignore', 'src/users');
  await parseAll(project);
  expect(cached()).not.toContain('Doorman');
});

it('a text without secrets is searched for them once, in any worktree, and any other text each time', async () => {
  const value = ['ghp', 'Zq7Lm2Xv9Rt4Kb8Nc3Wd6Yh1Fs5Gj0Pa7Ue2'].join('_');
  const project = diskProject({ 'a.py': 'a = 1\n', 'b.py': 'b = 1\n', 'c.py': 'c = 1\n', 'd.py': `d = "${value}"\n` });
  project.commit();
  const redact = vi.spyOn(Gate.prototype, 'redact');
  onTestFinished(() => redact.mockRestore());
  const readAll = async (tree) => {
    const { stored, refresh } = await follow(tree);
    const source = await refresh();
    redact.mockClear();
    const texts = [];
    for (const name of ['a.py', 'b.py', 'c.py', 'd.py']) texts.push((await source.readRedacted(name))?.text);
    await stored.save();
    return { texts, searched: redact.mock.calls.map(([, file]) => path.basename(file)) };
  };
  expect((await readAll(project)).searched).toEqual(['a.py', 'b.py', 'c.py', 'd.py']);
  const second = worktreeOf(project);
  project.write('../second/b.py', `b = "${value}"\n`);
  project.write('../second/.hermesignore', 'c.py');
  const hidden = expect.stringMatching(/^. = "\[REDACTED [^\]]+\]"\n$/);
  expect(await readAll(second)).toEqual({ texts: ['a = 1\n', hidden, undefined, hidden], searched: ['b.py', 'd.py'] });
});

it('worktrees that save at once, again and again, lose nothing, and the cache does not grow', async () => {
  const project = diskProject(shop);
  project.commit();
  const trees = [project, worktreeOf(project, 'b'), worktreeOf(project, 'c')];
  const cacheFolder = `${project.base}/cache`;
  const size = () => packsIn(cacheFolder).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  await parseAll(project);
  const first = size();
  for (let round = 0; round < 8; round++) {
    for (const [at, { root }] of trees.entries())
      fs.writeFileSync(`${root}/src/currency.ts`, `export function to${round}${at}() {}`);
    await Promise.all(trees.map((tree) => parseAll(tree)));
  }
  for (const tree of trees) expect(await parseAll(tree)).toEqual([]);
  expect(size()).toBeLessThan(3 * first);
});

it('a running index takes up what another process parsed, and writes again what was deleted', async () => {
  const project = diskProject(shop);
  await sleep(SETTLING_MILLISECONDS);
  const { stored, index, refresh } = await follow(project);
  await refresh();
  await stored.save();
  await parseAll(project);
  await refresh();
  expect(index.isParsed('src/currency.ts')).toBe(true);
  fs.rmSync(`${project.base}/cache`, { recursive: true });
  await stored.save();
  expect(await parseAll(project)).toEqual([]);
});

it('a file of the cache that is cut short anywhere counts as damaged', async () => {
  const file = `${diskProject().base}/index`;
  await writeChecked(file, Buffer.from('content'));
  const whole = fs.readFileSync(file);
  expect(readChecked(file).toString()).toBe('content');
  for (let size = 0; size < whole.length; size++) {
    fs.writeFileSync(file, whole.subarray(0, size));
    expect(readChecked(file)).toBe('damaged');
  }
});

it('a cache that cannot be written costs only a message', async () => {
  const project = diskProject(shop);
  fs.writeFileSync(`${project.base}/cache`, 'a file where the folder should be');
  const { codebase, map } = open(project);
  expect((await map('basket')).text).toContain('body of the sum');
  expect(await codebase.dispose()).toMatchObject([
    { code: 'index.skipped', message: expect.stringMatching(/could not be cached.*Make .*cache writable/) },
  ]);
});

it('old indexes, and the least recently used past the limit, are deleted, and nothing else', async () => {
  const { codebase, map, cacheFolder } = open(diskProject(shop));
  const [a, b, c] = ['a', 'b', 'c'].map((digit) => `${digit.repeat(24)}.repository`);
  const daysOld = { [a]: 31, [b]: 29, [c]: 1, [`${'d'.repeat(24)}.index`]: 31, 'notes.index': 99 };
  for (const [name, days] of Object.entries(daysOld)) {
    const [place, time] = [path.join(cacheFolder, name), new Date(Date.now() - days * 86_400_000)];
    fs.mkdirSync(name.endsWith('.index') ? cacheFolder : place, { recursive: true });
    fs.writeFileSync(name.endsWith('.index') ? place : `${place}/a.pack`, Buffer.alloc(1e6));
    fs.utimesSync(place, time, time);
  }
  const left = () => Object.keys(daysOld).filter((name) => fs.existsSync(path.join(cacheFolder, name)));
  await map('basket');
  await codebase.dispose();
  expect(left()).toEqual([b, c, 'notes.index']);
  await pruneCache(cacheFolder, 1.5e6);
  expect(left()).toEqual([c, 'notes.index']);
});
