import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readRecentCommits } from '../../../src/core/codebase/history';
import { FileIndex } from '../../../src/core/codebase/index/fileIndex';
import { Job } from '../../../src/core/codebase/job';
import { findLines } from '../../../src/core/codebase/lineSearch';
import { gateSource } from '../../../src/core/codebase/source';
import { Gate } from '../../../src/core/workspace/gate';
import { withQuickStat } from '../../../src/node/codebase/quickStat';
import { WorkingTree } from '../../../src/node/codebase/workingTree';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { expandWith } from '../references/support';
import { diskProject } from '../support/diskProject';
import { follow, outliner, SETTLING_MILLISECONDS } from './support';

async function contentsOf(index, source) {
  await index.parse(index.files, source, new Job());
  const files = index.files.map((file) => ({ ...file, version: undefined, packedOutline: undefined }));
  return { paths: index.paths, files, problems: index.problems, commits: (await index.history(source)).commits };
}

/** Lists and reads everything, with no cache. */
async function freshContents(gate) {
  const [index, source] = [new FileIndex(outliner), gateSource(gate)];
  await index.refresh(source, new Job());
  return contentsOf(index, source);
}

let serial = 1000;
/** Each is new, and all are of one size. */
const code = () => `def load_${serial++}():\n  save()\n`;

function move({ root }, from, to) {
  fs.rmSync(`${root}/${to}`, { recursive: true, force: true });
  fs.renameSync(`${root}/${from}`, `${root}/${to}`);
}
const remove = ({ root }, name) => fs.rmSync(`${root}/${name}`, { recursive: true, force: true });

const EDITS = {
  'an edit': (p) => p.write('a.py', code()),
  'an edit that keeps size and time': (p) => {
    p.write('lib/c.py', code());
    fs.utimesSync(`${p.root}/lib/c.py`, 1e9, 1e9);
  },
  'another that does': (p) => EDITS['an edit that keeps size and time'](p),
  'a save by replacing': (p) => (p.write('lib/draft', code()), move(p, 'lib/draft', 'lib/c.py')),
  'a new file': (p) => p.write('lib/deep/new.py', code()),
  'empty folders': (p) => fs.mkdirSync(`${p.root}/empty/inner`, { recursive: true }),
  'a file in them': (p) => p.write('empty/inner/e.py', code()),
  'a file beside ignored ones': (p) => p.write('logs/f.py', code()),
  'a text that turns binary': (p) => p.write('b.md', '\0'),
  'a file that grows too large': (p) => p.write('b.md', 'x '.repeat(600_000)),
  'a moved folder': (p) => move(p, 'lib/deep', 'lib/moved'),
  'swapped folders': (p) => (move(p, 'one', 'three'), move(p, 'two', 'one'), move(p, 'three', 'two')),
  'a deletion': (p) => remove(p, 'empty'),
  'unsaved text': (p) => p.unsaved.set(`${p.root}/a.py`, code()),
  'dropping it': (p) => p.unsaved.clear(),
  'a file switched off': (p) => (p.policy.switchedOff = [`${p.root}/a.py`]),
  'and on': (p) => delete p.policy.switchedOff,
  'a nested .hermesignore': (p) => p.write('lib/.hermesignore', 'c.py\n'),
  'an edit to it': (p) => p.write('lib/.hermesignore', 'd.py\n'),
  'an edit to .gitignore': (p) => p.write('.gitignore', '*.log\nout/\nnew.py\n'),
  'a Python environment': (p) => (p.write('env/pyvenv.cfg', ''), p.write('env/lib/g.py', code())),
  'that ceases to be one': (p) => remove(p, 'env/pyvenv.cfg'),
  'a link to a file': (p) => p.write('link.py', { link: 'one/same.py' }),
  'an edit behind it': (p) => p.write('one/same.py', code()),
  'a folder that becomes an outside link': (p) => (move(p, 'two', '../two'), p.write('two', { link: '../two' })),
  'a repository around the project': (p) => (p.write('../.hermesignore', 'f.py'), p.write('../.git/HEAD', '')),
};

const GIT_EDITS = {
  'a commit on a new branch': (p) => (p.git('checkout', '-qB', 'topic'), p.commit('Load more')),
  'a switch back': (p) => p.git('checkout', '-qf', 'main'),
  'a merge': (p) => (p.write('m.py', code()), p.commit('Save'), p.git('merge', '-q', '--no-edit', 'topic')),
  'assume-unchanged': (p) => p.git('update-index', '--assume-unchanged', 'a.py'),
  'an edit under it': (p) => p.write('a.py', code()),
  'skip-worktree': (p) => p.git('update-index', '--skip-worktree', 'lib/c.py'),
  'a deletion under that': (p) => remove(p, 'lib/c.py'),
  'an edit under that': (p) => p.write('lib/c.py', code()),
  'a filter and other line ends': (p) => {
    p.write('.gitattributes', 'm.py filter=case\none/*.py eol=crlf\n');
    p.git('config', 'filter.case.clean', 'tr L l');
    p.git('config', 'filter.case.smudge', 'tr l L');
    for (const name of ['m.py', 'one/same.py']) remove(p, name);
    p.git('checkout', '--', 'm.py', 'one/same.py');
  },
  'an ignored file': (p) => p.write('out/deep/h.py', code()),
  'that git is told to track': (p) => p.git('add', '-f', 'out/deep/h.py'),
  'that is deleted': (p) => remove(p, 'out/deep/h.py'),
  'and comes back': (p) => p.write('out/deep/h.py', code()),
  'an ignored clone': (p) => p.git('init', '-q', 'out/clone'),
  'an untracked file': (p) => p.write('u.py', code()),
  'info/exclude': (p) => p.write('.git/info/exclude', 'u.py\n'),
  'a personal ignore file': (p) => (
    p.write('../ignore', ''),
    p.write('v.py', ''),
    p.git('config', 'core.excludesFile', `${p.base}/ignore`)
  ),
  'an edit to that': (p) => p.write('../ignore', 'v.py\n'),
  'included settings': (p) => {
    p.write('../included', '[core]\nabbrev = 9\n');
    p.git('config', 'include.path', `${p.base}/included`);
  },
  'an edit to those': (p) => p.write('../included', `[core]\nexcludesFile = ${p.base}/absent\n`),
  'a stash': (p) => (p.write('one/same.py', code()), p.git('stash', '-qu')),
  'that is applied': (p) => p.git('stash', 'pop', '-q'),
  'a branch that is moved from another worktree': (p) => {
    p.git('worktree', 'add', '-q', '--detach', '../second');
    p.git('-C', '../second', 'update-ref', 'refs/heads/main', 'main~1');
  },
  'packed branches': (p) => p.git('pack-refs', '--all'),
  'a branch without commits': (p) => p.git('symbolic-ref', 'HEAD', 'refs/heads/unborn'),
  'and one with them': (p) => p.git('symbolic-ref', 'HEAD', 'refs/heads/main'),
  'a submodule': (p) => {
    p.write('sub/s.py', code());
    fs.mkdirSync(`${p.root}/sub/out`, { recursive: true });
    for (const args of ['init -q', 'add -A', 'commit -qm Inner']) p.git('-C', 'sub', ...args.split(' '));
    p.git('add', 'sub');
  },
  'an edit in it': (p) => p.write('sub/s.py', code()),
  'a file there that only the outer repository ignores': (p) => p.write('sub/out/t.py', code()),
  'its info/exclude': (p) => p.write('sub/.git/info/exclude', 't.py\n'),
  'a sparse checkout': (p) => (p.commit(), p.git('sparse-checkout', 'set', 'lib')),
};

/** After each step the index is compared at once, and again when the files' times vouch for them. */
async function expectEqualAfterEach(steps, repository, restartsAt) {
  const files = { '.gitignore': '*.log\nout/\n', 'logs/a.log': '', 'b.md': 'Notes', 'e.png': '' };
  for (const name of ['a.py', 'lib/c.py', 'lib/deep/d.py', 'one/same.py', 'two/same.py']) files[name] = code();
  const project = { ...diskProject(files, { repository }), unsaved: new Map(), policy: {} };
  if (repository) project.commit();
  const disk = createDiskWorkspace({ blocking: true, unsavedText: (file) => project.unsaved.get(file) });
  const gate = () => new Gate(disk, { root: project.root, ...project.policy });
  let followed = await follow(project, gate);
  for (const [at, [name, step]] of [['the start', () => {}], ...steps].entries()) {
    step(project);
    const atOnce = await contentsOf(followed.index, await followed.refresh());
    await sleep(SETTLING_MILLISECONDS);
    const fresh = await freshContents(gate());
    expect(atOnce, name).toEqual(fresh);
    expect(await contentsOf(followed.index, await followed.refresh()), name).toEqual(fresh);
    if (!restartsAt(at)) continue;
    await followed.stored.save();
    followed = await follow(project, gate);
  }
}

describe.skipIf(process.platform === 'win32')('the index equals a fresh one', { timeout: 120_000 }, () => {
  const [edits, all] = [Object.entries(EDITS), Object.entries({ ...EDITS, ...GIT_EDITS })];
  it('after each kind of change, without git', () => expectEqualAfterEach(edits, false, (at) => at % 2 === 0));
  it('after each kind of change, with git', () => expectEqualAfterEach(all, true, (at) => at % 2 === 1));

  it('after changes in any order', async () => {
    // Out of order a step may fail half way, which is one more change.
    const tolerant = all.map(([name, step]) => [
      name,
      (project) => {
        try {
          step(project);
        } catch {
          /* See above. */
        }
      },
    ]);
    const steps = fc.shuffledSubarray(tolerant, { minLength: 8, maxLength: 8 });
    const holds = (chosen, restarts) => expectEqualAfterEach(chosen, true, (at) => (restarts >> at) & 1);
    await fc.assert(fc.asyncProperty(steps, fc.nat(511), holds), { numRuns: 2, endOnFailure: true });
  });
});

it('an unchanged project starts no git and opens no file, and a replaced file is the only one opened', async () => {
  const project = diskProject({ 'a.py': 'a', 'lib/b.py': 'b' });
  project.commit();
  await sleep(SETTLING_MILLISECONDS);
  const disk = createDiskWorkspace({ blocking: true });
  const git = vi.fn(disk.git);
  const { refresh } = await follow(project, () => new Gate({ ...disk, git }, { root: project.root }));
  const opens = vi.spyOn(fs, 'readFileSync');
  onTestFinished(() => opens.mockRestore());
  const used = async () => {
    for (const spy of [git, opens]) spy.mockClear();
    await refresh();
    return [...git.mock.calls, ...opens.mock.calls].map(([place]) => place);
  };
  expect(await used()).toContain(`${project.root}/a.py`);
  expect(await used()).toEqual([]);
  project.write('lib/draft', 'c');
  move(project, 'lib/draft', 'lib/b.py');
  expect(await used()).toEqual([`${project.root}/lib/b.py`]);
});

it.skipIf(process.platform === 'win32')('a new worktree opens only the files for which git cannot vouch', async () => {
  const names = ['assumed.py', 'crlf.py', 'edited.py', 'filtered.py', 'plain.py', 'skipped.py'];
  const project = diskProject(Object.fromEntries(names.map((name) => [name, code()])));
  project.commit();
  const first = await follow(project);
  await first.refresh();
  await first.stored.save();

  project.write('.git/info/attributes', 'filtered.py filter=case\ncrlf.py eol=crlf\n');
  project.git('config', 'filter.case.clean', 'tr L l');
  project.git('config', 'filter.case.smudge', 'tr l L');
  project.git('worktree', 'add', '-q', '../second');
  const root = `${project.base}/second`;
  await sleep(SETTLING_MILLISECONDS);
  project.git('-C', root, 'update-index', '--assume-unchanged', 'assumed.py');
  project.git('-C', root, 'update-index', '--skip-worktree', 'skipped.py');
  for (const name of ['assumed.py', 'edited.py', 'skipped.py']) fs.writeFileSync(`${root}/${name}`, code());
  await sleep(SETTLING_MILLISECONDS);

  const disk = createDiskWorkspace({ blocking: true });
  const readBytes = vi.fn(disk.readBytes);
  const { index, refresh } = await follow({ ...project, root }, () => new Gate({ ...disk, readBytes }, { root }));
  const source = await refresh();
  const opened = names.filter((name) => readBytes.mock.calls.flat().includes(`${root}/${name}`));
  expect(opened).toEqual(names.filter((name) => name !== 'plain.py'));
  expect(await contentsOf(index, source)).toEqual(await freshContents(new Gate(disk, { root })));
});

it("a new file is found on a drive that leaves a folder's times alone", async () => {
  const project = diskProject({ 'lib/a.py': 'a' }, { repository: false });
  const { statSync } = fs;
  const frozen = vi.spyOn(fs, 'statSync').mockImplementation((...args) => {
    const stats = statSync(...args);
    return stats?.isDirectory() ? Object.assign(stats, { mtimeMs: 2000, ctimeMs: 2000, size: 0 }) : stats;
  });
  onTestFinished(() => frozen.mockRestore());
  const { index, refresh } = await follow(project);
  await refresh();
  project.write('lib/b.py', 'b');
  await refresh();
  expect(index.paths).toEqual(['lib/a.py', 'lib/b.py']);
});

it('a file that changes between its reading and its parsing gets no outline from the later text', async () => {
  const project = diskProject({ 'a.py': 'def first(): pass' });
  const { index, refresh } = await follow(project);
  const source = await refresh();
  project.write('a.py', 'def later(): pass');
  await index.parse(index.files, source, new Job());
  expect(index.files[0].outline).toBeUndefined();
});

it('only new commits are read, and a shallow clone that is deepened is read anew', async () => {
  const project = diskProject({ 'a.py': 'a' });
  for (const name of ['b', 'c', 'd']) {
    project.write(`${name}.py`, name);
    project.commit(`Add ${name}`);
  }
  const [clone, disk] = [`${project.base}/clone`, createDiskWorkspace()];
  project.git('clone', '-q', '--depth=1', `file://${project.root}`, clone);
  const shallow = await readRecentCommits(disk, clone);
  project.git('-C', clone, 'fetch', '-q', '--unshallow');
  const deep = await readRecentCommits(disk, clone, shallow);
  expect(deep.commits.map(({ paths }) => paths)).toEqual([['d.py'], ['c.py'], ['a.py', 'b.py']]);
  project.git('-C', clone, 'commit', '-q', '--allow-empty', '-m', 'Nothing');
  expect((await readRecentCommits(disk, clone, deep)).commits[1]).toBe(deep.commits[0]);
});

it.skipIf(process.platform === 'win32')("a repository's settings start no program", async () => {
  const project = diskProject({ 'a.py': 'a', '.gitattributes': '* filter=run diff=run\n' });
  project.commit();
  const program = `touch ${project.base}/ran; cat`;
  for (const key of ['core.fsmonitor', 'filter.run.clean', 'filter.run.process', 'diff.run.textconv'])
    project.git('config', key, program);
  project.write('a.py', 'b');
  const { index, refresh } = await follow(project);
  expect((await contentsOf(index, await refresh())).paths).toContain('a.py');
  expect(fs.existsSync(path.join(project.base, 'ran'))).toBe(false);
});

it.skipIf(process.platform === 'win32').each([true, false])(
  'links and gaps that are not searched are named (git: %s)',
  async (repository) => {
    const project = diskProject(
      {
        '.gitignore': 'out/\nignored\n',
        '.hermesignore': 'private\nforbidden\n',
        'lib/a.py': 'a',
        'out/b.py': 'b',
        'web/ui/c.py': 'c',
        'private/d.py': 'd',
        '../elsewhere/e.py': 'e',
        ...Object.fromEntries(
          ['common', 'ignored', 'forbidden', 'node_modules'].map((name) => [name, { link: '../elsewhere' }]),
        ),
        alias: { link: 'lib' },
        built: { link: 'out' },
      },
      { repository },
    );
    if (repository) {
      project.commit();
      project.git('sparse-checkout', 'set', 'lib', 'out');
    }
    const { problems } = await freshContents(project.gate());
    expect(problems.map(({ message }) => message.split(/\. |, and/)[0])).toEqual([
      ...(repository ? ['A sparse checkout leaves these out of the search: web/'] : []),
      'built is a link to a folder',
      'common is a link that leads out of the project',
    ]);
    const notes = [
      'Links that were not followed: built, common',
      ...(repository ? ['Not in this sparse checkout: web/'] : []),
    ];
    const search = { text: 'e', glob: '', folders: [{ name: 'p', path: project.root }], limit: 9 };
    expect((await findLines(project.gate(), search)).notes).toEqual(notes);
    const { contents } = await expandWith(project.gate(), '@folder:./');
    expect(contents[0].split('\n').slice(-notes.length)).toEqual(notes);
  },
);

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
    expect({ ...(await quick.stat(`${root}/${path}`)), mark: undefined }, path).toEqual({
      ...(await disk.stat(`${root}/${path}`)),
    });
});

it('text from a folder that became an outside link after the listing is not shown', async () => {
  const { root, base } = diskProject({ 'lib/a.py': 'inside' });
  const disk = createDiskWorkspace();
  const source = new WorkingTree(root).source(new Gate(disk, { root }));
  await source.list();
  expect(await source.readRedacted('lib/a.py')).toMatchObject({ text: 'inside' });
  fs.renameSync(`${root}/lib`, `${base}/outside`);
  fs.symlinkSync(`${base}/outside`, `${root}/lib`, 'junction');
  expect(await source.readRedacted('lib/a.py')).toBeUndefined();
});
