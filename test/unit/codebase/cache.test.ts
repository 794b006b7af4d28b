import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import v8 from 'node:v8';
import { expect, it } from 'vitest';
import { digestOf, readCache, writeCache } from '../../../src/node/codebase/cache';
import { diskProject } from '../support/diskProject';
import { shop } from './support';
import { open } from './workerSupport';

it('a cached index gives the same answer, and a damaged one is rebuilt with a message', async () => {
  const project = diskProject(shop);
  const { cacheFile } = open(project);
  const askAnew = () => {
    const { codebase, map } = open(project);
    return map('basket').finally(() => codebase.dispose());
  };
  const first = await askAnew();
  expect(first.text).toContain('body of the sum');
  expect(await askAnew()).toEqual(first);
  const bytes = fs.readFileSync(cacheFile);
  bytes[bytes.length - 1] ^= 1;
  fs.writeFileSync(cacheFile, bytes);
  expect(await askAnew()).toMatchObject({
    text: first.text,
    problems: [{ message: expect.stringMatching(/damaged/) }],
  });
});

it('after edits between two processes, the answer from the cache equals a fresh one', async () => {
  const project = diskProject(shop);
  // A file's time vouches for its text only once it is a moment old.
  await sleep(50);
  const earlier = open(project);
  await earlier.map('session');
  await earlier.codebase.dispose();
  fs.writeFileSync(`${project.root}/src/cart/basket.ts`, '\n\nexport function emptyBasket() {\n  return [];\n}\n');
  fs.rmSync(`${project.root}/test/basket.test.ts`);
  fs.writeFileSync(`${project.root}/.hermesignore`, 'docs\n');
  const cached = await open(project).map('basket');
  expect(cached.text).toContain('emptyBasket');
  expect(cached).toEqual(await open(project, { cacheFolder: `${project.base}/other` }).map('basket'));
});

const read = { version: '1:2', role: 'source', length: 1, words: Int32Array.of(7, 1), pathWords: Int32Array.of() };
const snapshot = {
  files: [
    { ...read, path: 'é', packedOutline: Uint8Array.of(1, 2, 3) },
    { path: 'large', version: '3:4', problem: { message: 'is large' } },
    { ...read, path: 'unparsed', pathWords: Int32Array.of(9, 2) },
  ],
  history: { version: 'h', commits: [{ subject: Int32Array.of(5, 1), paths: ['é'] }] },
};

it('a cache in an earlier layout is passed over, and does not count as damaged', async () => {
  const file = `${diskProject().base}/index`;
  const body = v8.serialize({ version: 'v0', snapshot });
  fs.writeFileSync(file, Buffer.concat([digestOf(body), body]));
  expect(await readCache(file, 'v1')).toBeUndefined();
});

it('the cache serves one version only', async () => {
  const file = `${diskProject().base}/index`;
  await writeCache(file, 'v1', snapshot);
  expect(await readCache(file, 'v1')).toEqual(snapshot);
  expect(await readCache(file, 'v2')).toBeUndefined();
});

it('a cache that is cut short anywhere counts as damaged', async () => {
  const file = `${diskProject().base}/index`;
  await writeCache(file, 'v1', snapshot);
  for (let size = fs.statSync(file).size - 1; size >= 0; size--) {
    fs.truncateSync(file, size);
    expect(await readCache(file, 'v1')).toBe('damaged');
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

it('saving deletes old indexes and abandoned drafts, and nothing else', async () => {
  const { codebase, map, cacheFile } = open(diskProject(shop));
  const folder = path.dirname(cacheFile);
  const [a, b] = ['a', 'b'].map((digit) => `${digit.repeat(24)}.index`);
  const [abandoned, recent] = [1, 2].map((n) => `${a}.${n}.hermes-draft`);
  const daysOld = { [a]: 31, [b]: 29, [abandoned]: 1, [recent]: 0, 'notes.index': 99 };
  fs.mkdirSync(folder);
  for (const [name, days] of Object.entries(daysOld)) {
    const time = new Date(Date.now() - days * 86_400_000);
    fs.writeFileSync(path.join(folder, name), '');
    fs.utimesSync(path.join(folder, name), time, time);
  }
  await map('basket');
  await codebase.dispose();
  expect(fs.readdirSync(folder).sort()).toEqual([path.basename(cacheFile), b, recent, 'notes.index'].sort());
});
