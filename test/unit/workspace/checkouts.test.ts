import fs from 'node:fs';
import { expect, it } from 'vitest';
import { findIgnoredClones } from '../../../src/core/codebase/projectListing';
import { directoriesAbove } from '../../../src/core/context/formats/discovery';
import { isPassedOver, listFiles } from '../../../src/core/workspace/listing';
import { findProjectRoot } from '../../../src/core/workspace/projectRoot';
import { diskProject } from '../support/diskProject';

it.each([
  ['a folder with only hooks', { 'api/.git/hooks/pre-commit': '' }],
  ['a folder without objects', { 'api/.git/HEAD': 'ref: refs/heads/main\n' }],
  ['a folder with a damaged HEAD', { 'api/.git/HEAD': '', 'api/.git/objects/x': '', 'api/.git/refs/x': '' }],
  ['an empty file', { 'api/.git': '' }],
  ['a file that points nowhere', { 'api/.git': 'gitdir: ../gone\n' }],
])('a .git that is %s makes no root', async (_, files) => {
  const { root, gate } = diskProject(files);
  expect(await findProjectRoot(gate().workspace, `${root}/api`)).toBe(root);
});

it('a worktree is a root of its own, and is listed only when it is named', async () => {
  const { root, gate, git, commit } = diskProject({ 'a.py': '', '.cursorignore': 'task/' });
  commit();
  for (const name of ['task', 'other']) git('worktree', 'add', '-q', `trees/${name}`);
  const task = `${root}/trees/task`;
  expect(await findProjectRoot(gate().workspace, task)).toBe(task);
  expect(await listFiles(gate({ root: task }), task)).toEqual(['.cursorignore', 'a.py']);
  expect(await listFiles(gate(), `${root}/trees/other`)).toEqual(['.cursorignore', 'a.py']);
  for (const restricted of [false, true])
    expect(await listFiles(gate({ restricted }), root)).toEqual(['.cursorignore', 'a.py']);
  expect(await isPassedOver(gate(), root, `${root}/trees/other/a.py`)).toBe(true);
});

it('what a repository forbids stays forbidden in a clone inside it', async () => {
  const { root, gate, git } = diskProject({ '.hermesignore': 'lib/*.csv', 'lib/pay.csv': '', 'lib/a.py': '' });
  git('init', '-q', 'lib');
  const inner = gate({ root: `${root}/lib` });
  expect((await inner.forbids(`${root}/lib/pay.csv`))?.reason).toContain(
    '.hermesignore in a repository around this one',
  );
  expect(await listFiles(inner, inner.root)).toEqual(['a.py']);
});

it('dependencies are listed only when they are tracked or named', async () => {
  const { root, gate, commit, write } = diskProject({ 'node_modules/ours/a.js': '' });
  commit();
  for (const name of ['node_modules/dep/b.js', 'web/node_modules/c.js', 'env/pyvenv.cfg', 'env/lib/d.py', 'new.js'])
    write(name, '');
  expect(await listFiles(gate(), root)).toEqual(['new.js', 'node_modules/ours/a.js']);
  expect(await listFiles(gate(), `${root}/env`)).toEqual(['lib/d.py', 'pyvenv.cfg']);
  fs.rmSync(`${root}/.git`, { recursive: true });
  expect(await listFiles(gate(), root)).toEqual(['new.js']);
});

it('an ignored clone is found and brings its rules, unless it is a dependency or forbidden', async () => {
  const ignoreFiles = { '.gitignore': 'services/\nnode_modules/', '.hermesignore': 'hidden/' };
  const { root, gate, git } = diskProject({ ...ignoreFiles, 'services/pay/src/a.py': '' });
  for (const clone of ['services/pay', 'services/hidden', 'node_modules/dep']) git('init', '-q', clone);
  expect(await findIgnoredClones(gate())).toEqual(['services/pay']);
  const directories = await directoriesAbove(gate(), root, [`${root}/services/pay/src`, `${root}/node_modules/dep`]);
  expect(directories).toEqual([root, `${root}/services/pay`, `${root}/services/pay/src`]);
});
