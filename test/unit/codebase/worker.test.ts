import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { aliases } from '../../../scripts/aliases.mjs';
import { cacheFileFor, readCache, writeCache } from '../../../src/node/codebase/cache';
import { ParserPool } from '../../../src/node/codebase/parserPool';
import { WorkerCodebase } from '../../../src/node/codebase/workerCodebase';
import { diskProject } from '../support/diskProject';
import { dist, pathsIn, shop } from './support';

const workerFile = path.join(dist, 'indexWorker.js');
buildSync({
  entryPoints: ['src/node/codebase/worker.ts'],
  outfile: workerFile,
  bundle: true,
  platform: 'node',
  alias: { ...aliases, 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
});

function open(project, options = {}) {
  const cacheFolder = `${project.base}/cache`;
  const codebase = new WorkerCodebase({ policy: { root: project.root }, workerFile, cacheFolder, ...options });
  onTestFinished(() => codebase.dispose());
  const map = (question, signal?) => codebase.map({ question, tokens: 2000 }, signal);
  return { codebase, map, cacheFile: cacheFileFor(project.root, cacheFolder) };
}

function script(name, text) {
  fs.writeFileSync(path.join(dist, name), text);
  return path.join(dist, name);
}

it('a cached index gives the same answer, and a damaged one is rebuilt with a message', async () => {
  const { codebase, map, cacheFile } = open(diskProject(shop));
  const first = await map('basket');
  expect(first.text).toContain('body of the sum');
  await codebase.dispose();
  expect(await map('basket')).toEqual(first);
  await codebase.dispose();
  const bytes = fs.readFileSync(cacheFile);
  bytes[bytes.length - 1] ^= 1;
  fs.writeFileSync(cacheFile, bytes);
  expect(await map('basket')).toMatchObject({
    text: first.text,
    problems: [{ message: expect.stringMatching(/damaged/) }],
  });
});

it('the cache drops unused terms, and serves one version only', async () => {
  const file = `${diskProject().base}/index`;
  await writeCache(file, 'v1', { terms: ['gone', 'é'], files: [{ path: 'a', words: Uint32Array.of(256 + 7) }] });
  expect(await readCache(file, 'v1')).toEqual({ terms: ['é'], files: [{ path: 'a', words: Uint32Array.of(7) }] });
  expect(await readCache(file, 'v2')).toBeUndefined();
});

it('a watched index follows unsaved text, reported changes and a change that nobody reported', async () => {
  const project = diskProject(shop);
  const unsaved = new Map();
  const { codebase, map } = open(project, { watched: true, parseAhead: true, unsaved: () => unsaved });
  await map('basket');
  unsaved.set(`${project.root}/src/currency.ts`, 'export function toPence() {}');
  expect(await codebase.findSymbol('toPence')).toMatchObject([{ path: 'src/currency.ts' }]);
  unsaved.clear();
  expect(await codebase.findSymbol('toPence')).toEqual([]);

  project.write('src/refund.ts', 'export function refund() {}');
  codebase.fileChanged(`${project.root}/src/refund.ts`, true);
  expect(await codebase.searchSymbols('rfund', 5)).toMatchObject([{ name: 'refund' }]);
  project.write('src/currency.ts', 'export function toYen() {}');
  codebase.fileChanged(`${project.root}/src/currency.ts`, false);
  expect(await codebase.findSymbol('toYen')).toHaveLength(1);

  project.write('.hermesignore', 'src/cart/');
  expect(pathsIn(await map('basket'))).not.toContain('src/cart/basket.ts');
});

it('a cancelled call rejects and leaves the others alone', async () => {
  const { codebase, map } = open(diskProject(shop));
  const controller = new AbortController();
  const [cancelled, kept] = [map('basket', controller.signal), map('basket')];
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
  expect(pathsIn(await kept)[0]).toBe('src/cart/basket.ts');
  const waiting = map('');
  codebase.cancel();
  await expect(waiting).rejects.toThrow('Indexing was cancelled.');
  expect(pathsIn(await map(''))[0]).toBe('src/currency.ts');
});

it('a worker that dies is restarted with a message', async () => {
  const diesOnce = `const fs = require('fs'), mark = __filename + '.ran';
    if (!fs.existsSync(mark)) { fs.writeFileSync(mark, ''); process.exit(9); }
    require('./indexWorker.js');`;
  const result = await open(diskProject(shop), { workerFile: script('diesOnce.js', diesOnce) }).map('basket');
  expect(pathsIn(result)[0]).toBe('src/cart/basket.ts');
  expect(result.problems).toMatchObject([{ message: expect.stringMatching(/code 9.*restarted/) }]);
});

it('a worker that cannot start gives a problem, not an exception', async () => {
  const { text, problems } = await open(diskProject(shop), { workerFile: path.join(dist, 'absent.js') }).map('');
  expect(text).toBe('');
  expect(problems.at(-1)).toMatchObject({ code: 'reference.failed', message: expect.stringContaining('absent.js') });
});

it('a parser that hangs or crashes costs one file', async () => {
  const parser = `const { parentPort } = require('worker_threads');
    parentPort.on('message', ({ text }) => {
      while (text === 'hang');
      if (text === 'crash') throw new Error('out of memory');
      parentPort.postMessage({ references: [text] });
    });`;
  const pool = new ParserPool(script('parser.js', parser), 3000);
  onTestFinished(() => pool.dispose());
  expect(await Promise.all(['hang', 'crash', 'a', 'b'].map((text) => pool.outline('a.py', text)))).toEqual([
    { failure: 'made the parser hang' },
    { failure: 'could not be parsed (out of memory)' },
    { references: ['a'] },
    { references: ['b'] },
  ]);
});
