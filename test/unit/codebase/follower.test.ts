import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FileIndex } from '../../../src/core/codebase/index/fileIndex';
import { Job } from '../../../src/core/codebase/job';
import { gateSource } from '../../../src/core/codebase/source';
import { Gate } from '../../../src/core/workspace/gate';
import { readCache, writeCache } from '../../../src/node/codebase/cache';
import { IndexUpdater } from '../../../src/node/codebase/indexUpdater';
import { withQuickStat } from '../../../src/node/codebase/quickStat';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { diskProject } from '../support/diskProject';
import { outliner } from './support';

/** Files count as settled at once, so that only a report or a new stamp gets one read again. */
function sourceOf(root, looked = []) {
  const source = gateSource(new Gate(withQuickStat(createDiskWorkspace({ blocking: true })), { root }));
  const stamp = async (path) => {
    looked.push(path);
    const found = await source.stamp(path);
    return found && { ...found, version: `text:${fs.readFileSync(`${root}/${path}`, 'utf8')}` };
  };
  return { ...source, stamp };
}

function follow(root, { snapshot, trustLimit } = {}) {
  const index = new FileIndex(outliner, snapshot);
  const updater = new IndexUpdater(index, trustLimit);
  /** Returns the files that were looked at. */
  const report = async (changes = {}) => {
    const changed = new Map(Object.entries(changes).map(([path, existence]) => [`${root}/${path}`, existence]));
    const looked = [];
    await updater.catchUp({ changed, unsaved: new Map() }, sourceOf(root, looked), new Job());
    return [...new Set(looked)];
  };
  const contents = async () => {
    await index.parse(index.files, sourceOf(root), new Job());
    const files = index.files.map((file) => ({ ...file, packedOutline: undefined }));
    return { paths: index.paths, files };
  };
  return { index, report, contents, check: () => updater.checkWatchers(sourceOf(root), new Job()) };
}

it('after any reported edits, renames, deletions and restarts, the index equals a new one', async () => {
  const { base } = diskProject();
  const file = fc.constantFrom('a.py', 'b.md', 'e.png', 'lib/c.py', 'lib/deep/d.py', 'test/c.py');
  const folder = fc.constantFrom('lib', 'test', 'app');
  const text = fc
    .subarray(['def load():\n  save()\n', 'class User: pass\n', 'def (\n', '\0'])
    .map((all) => all.join(''));
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ write: file, text }) },
    fc.record({ remove: fc.oneof(file, folder) }),
    fc.record({ from: file, to: file }),
    fc.record({ from: folder, to: folder }),
  );
  const round = fc.record({ steps: fc.array(step, { maxLength: 4 }), restart: fc.boolean() });

  const holds = async (rounds) => {
    const root = fs.mkdtempSync(`${base}/tree`).replaceAll('\\', '/');
    const exists = (path) => fs.existsSync(`${root}/${path}`);
    const makeRoomFor = (path) => fs.mkdirSync(`${root}/${path}`.replace(/\/[^/]*$/, ''), { recursive: true });
    let followed = follow(root);
    await followed.report();
    for (const { steps, restart } of rounds) {
      // As a watcher reports them: a folder is one event.
      const changes = {};
      for (const { write, text, remove, from, to } of steps) {
        if (write) {
          changes[write] ||= !exists(write);
          makeRoomFor(write);
          fs.writeFileSync(`${root}/${write}`, text);
        } else if (remove || (from !== to && exists(from))) {
          fs.rmSync(`${root}/${remove ?? to}`, { recursive: true, force: true });
          changes[remove ?? to] = true;
          if (remove) continue;
          makeRoomFor(to);
          fs.renameSync(`${root}/${from}`, `${root}/${to}`);
          changes[from] = true;
        }
      }
      if (restart) {
        await writeCache(`${root}.index`, 'v', followed.index.snapshot());
        followed = follow(root, { snapshot: await readCache(`${root}.index`, 'v') });
      }
      const fresh = follow(root);
      await Promise.all([followed.report(changes), fresh.report()]);
      expect(await followed.contents()).toEqual(await fresh.contents());
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(round, { minLength: 4 }), holds), { numRuns: 40 });
});

it('a new file is the only one looked at', async () => {
  const project = diskProject({ 'a.py': 'a', 'b.py': 'b' });
  const { report } = follow(project.root);
  await report();
  project.write('c.py', 'c');
  expect(await report({ 'c.py': true })).toEqual(['c.py']);
});

it('watchers are checked after an answer, and before it once they have missed something', async () => {
  const project = diskProject({ 'a.py': 'a' });
  const { index, report, check } = follow(project.root, { trustLimit: 0 });
  await report();
  await check();
  expect(await report()).toEqual([]);
  project.write('b.py', 'b');
  await check();
  expect(index.paths).toEqual(['a.py', 'b.py']);
  project.write('c.py', 'c');
  await report();
  expect(index.paths).toEqual(['a.py', 'b.py', 'c.py']);
});

it('the quick stat tells what the full one does, through links too', async () => {
  const { root, base } = diskProject({ 'lib/a.py': 'a' });
  fs.writeFileSync(`${base}/outside.py`, 'outside');
  fs.symlinkSync(base, `${root}/folder`, 'junction');
  if (process.platform !== 'win32') fs.symlinkSync(`${base}/outside.py`, `${root}/link.py`);
  const disk = createDiskWorkspace();
  const quick = withQuickStat(disk);
  for (const folder of [root, `${root}/folder`]) await quick.readDirectory(folder);
  for (const path of [
    'lib',
    'lib/a.py',
    'lib/a.py/b',
    'absent',
    'link.py',
    'folder',
    'folder/outside.py',
    `folder/${root.split('/').at(-1)}/lib/a.py`,
  ])
    expect(await quick.stat(`${root}/${path}`), path).toEqual(await disk.stat(`${root}/${path}`));
});

it('text from a folder that became an outside link after the listing is not shown', async () => {
  const { root, base } = diskProject({ 'lib/a.py': 'inside' });
  const disk = createDiskWorkspace();
  const source = gateSource(new Gate(disk, { root }), new Gate(withQuickStat(disk), { root }));
  await source.list();
  expect(await source.readRedacted('lib/a.py')).toMatchObject({ text: 'inside' });
  fs.renameSync(`${root}/lib`, `${base}/outside`);
  fs.symlinkSync(`${base}/outside`, `${root}/lib`, 'junction');
  expect(await source.readRedacted('lib/a.py')).toBeUndefined();
});
