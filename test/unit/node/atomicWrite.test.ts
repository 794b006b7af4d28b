import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { writeAtomically } from '../../../src/node/atomicWrite';
import { diskProject } from '../support/diskProject';

const folderWith = (files = {}) => diskProject(files, { repository: false }).root;
const onPosix = it.skipIf(process.platform === 'win32');

onPosix('only the owner can read what is written, whoever could before', async () => {
  const file = `${folderWith({ a: 'old and longer' })}/a`;
  fs.chmodSync(file, 0o644);
  await writeAtomically(file, [Buffer.from('ne'), Buffer.from('w')]);
  expect([fs.readFileSync(file, 'utf8'), fs.statSync(file).mode & 0o777]).toEqual(['new', 0o600]);
});

onPosix('a write that finds room for only a part fails, and leaves the old content', async () => {
  const folder = folderWith({ a: 'old' });
  const outfile = `${folderWith()}/writer.cjs`;
  // A limit on file size stands in for a full disk, which sends no signal.
  const contents = `import { writeAtomically } from './src/node/atomicWrite';
    process.on('SIGXFSZ', () => {});
    writeAtomically(process.argv[2], 'x'.repeat(100_000)).catch(({ code }) => console.log(code));`;
  await build({ stdin: { contents, resolveDir: '.' }, outfile, bundle: true, platform: 'node' });
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, outfile, `${folder}/a`];
  expect(spawnSync('sh', limited, { encoding: 'utf8' }).stdout).toBe('EFBIG\n');
  expect([fs.readdirSync(folder), fs.readFileSync(`${folder}/a`, 'utf8')]).toEqual([['a'], 'old']);
});

it('sweeps up its own marked drafts, and nothing else', async () => {
  const id = crypto.randomUUID();
  const ours = ['SKILL.md.123', 'SKILL.md.123.hermes-draft', 'a.json.4.hermes-draft'];
  const kept = [
    'SKILL.md.1',
    'SKILL.md.1712345678',
    'SKILL.md.bak',
    'pins.json.20250101',
    'a.json.12345678.damaged',
    'package.json.lock',
    `SKILL.md.${id}.tmp`,
    `notes.json.${id}.tmp`,
  ];
  const underWay = ['b.json.5', 'b.json.5.hermes-draft'];
  const folder = folderWith(Object.fromEntries([...ours, ...kept, ...underWay].map((name) => [name, ''])));
  for (const name of [...ours, ...kept]) fs.utimesSync(`${folder}/${name}`, 1, 1);
  await writeAtomically(`${folder}/SKILL.md`, 'new');
  expect(fs.readdirSync(folder).sort()).toEqual([...kept, ...underWay, 'SKILL.md'].sort());
});
