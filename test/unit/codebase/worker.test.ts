import fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ParserPool } from '../../../src/node/codebase/parserPool';
import { diskProject } from '../support/diskProject';
import { dist, pathsIn, shop } from './support';
import { open, script } from './workerSupport';

it('an index follows unsaved text, edits and ignore files, and outlives another in its thread', async () => {
  const project = diskProject(shop);
  const unsaved = new Map();
  const { codebase, map } = open(project, { parseAhead: true, unsaved: () => unsaved });
  const other = open(diskProject({ 'basket.py': 'def basket(): pass' }));
  expect((await Promise.all([map('basket'), other.map('basket')])).map((found) => found.files[0].path)).toEqual([
    'src/cart/basket.ts',
    'basket.py',
  ]);
  await other.codebase.dispose();
  unsaved.set(`${project.root}/src/currency.ts`, 'export function toPence() {}');
  expect(await codebase.findSymbol('toPence')).toMatchObject([{ path: 'src/currency.ts' }]);
  unsaved.clear();
  expect(await codebase.findSymbol('toPence')).toEqual([]);

  project.write('src/refund.ts', 'export function refund() {}');
  expect(await codebase.searchSymbols('rfund', 5)).toMatchObject([{ name: 'refund' }]);

  project.write('.hermesignore', 'src/cart/');
  const found = await map('basket');
  expect(pathsIn(found)).not.toContain('src/cart/basket.ts');
  expect(found.problems).toEqual([]);
});

it('lines are searched in a thread that sees unsaved text, obeys the gate and can be stopped', async () => {
  const project = diskProject({ 'a.txt': 'saved', 'b.txt': 'one\nA Needle', '.env': 'needle', 'c.md': 'needle' });
  const { codebase } = open(project, { unsaved: () => new Map([[`${project.root}/a.txt`, 'needle']]) });
  const search = { text: 'NEEDLE', glob: '*.txt', folders: [{ name: 'p', path: project.root }], limit: 9 };
  expect((await codebase.findLines(search)).lines).toEqual([
    { file: `${project.root}/a.txt`, line: 1, text: 'needle' },
    { file: `${project.root}/b.txt`, line: 2, text: 'A Needle' },
  ]);
  expect((await codebase.findLines({ ...search, glob: '' })).lines).toHaveLength(3);
  await expect(codebase.findLines(search, AbortSignal.abort())).rejects.toMatchObject({ name: 'AbortError' });
});

it.skipIf(process.platform === 'win32')(
  'a search that is stopped while git lists the files leaves no process',
  async () => {
    const project = diskProject({ 'a.txt': 'needle' });
    const pidFile = `${project.base}/pid`;
    fs.writeFileSync(`${project.base}/git`, `#!/bin/sh\necho $$ > "${pidFile}"\nexec sleep 15\n`, { mode: 0o755 });
    vi.stubEnv('PATH', `${project.base}:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const stop = new AbortController();
    const search = { text: 'needle', glob: '', folders: [{ name: 'p', path: project.root }], limit: 9 };
    const searching = open(project).codebase.findLines(search, stop.signal);
    const pid = await vi.waitUntil(() => fs.existsSync(pidFile) && Number(fs.readFileSync(pidFile, 'utf8')), 10_000);
    stop.abort();
    await expect(searching).rejects.toMatchObject({ name: 'AbortError' });
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 10_000);
  },
  30_000,
);

it('an idle index is saved and closed, and the next call opens it again', async () => {
  const { map, cacheFolder } = open(diskProject(shop), { idleMilliseconds: 0 });
  const first = await map('basket');
  // An index that stays open saves only after five seconds.
  await expect.poll(() => fs.existsSync(cacheFolder), { timeout: 4000 }).toBe(true);
  expect(await map('basket')).toEqual(first);
});

it('a closed index does not start again', async () => {
  const { codebase, map } = open(diskProject(shop));
  await map('basket');
  await codebase.dispose();
  codebase.cancel();
  await expect(map('basket')).rejects.toThrow('The folder was closed');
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
    parentPort.on('message', ({ id, input: { text } }) => {
      while (text === 'hang');
      if (text === 'crash') throw new Error('out of memory');
      parentPort.postMessage({ id, result: { references: [text] } });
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

it('a worker that is killed in the middle of an answer costs one rebuild', async () => {
  const killedOnce = `const fs = require('fs'), mark = __filename + '.ran', { readFileSync } = fs;
    fs.readFileSync = (file, ...rest) => {
      if (/session.ts$/.test(file) && !fs.existsSync(mark)) { fs.writeFileSync(mark, ''); process.exit(9); }
      return readFileSync(file, ...rest);
    };
    require('./indexWorker.js');`;
  const project = diskProject(shop);
  const { map } = open(project, { workerFile: script('killedOnce.js', killedOnce) });
  const result = await map('basket');
  expect(result.problems).toMatchObject([{ message: expect.stringMatching(/code 9.*restarted/) }]);
  expect({ ...result, problems: [] }).toEqual(await open(project).map('basket'));
});
