import fs from 'node:fs';
import { expect, it } from 'vitest';
import { check } from '../../../src/core/operations/check';
import { workspaceAt } from '../../../src/core/references/git/commitWorkspace';
import { Repository } from '../../../src/core/references/git/repository';
import { changesOf, withEdits } from '../../../src/core/workspace/changes';
import { Gate } from '../../../src/core/workspace/gate';
import { listFiles } from '../../../src/core/workspace/listing';
import { withChanges } from '../../../src/core/workspace/overlaidWorkspace';
import { hostOf } from '../references/support';
import { diskProject } from '../support/diskProject';
import { memoryGate } from '../support/memoryWorkspace';

async function contentsOf(gate) {
  const files = await listFiles(gate, gate.root);
  return Object.fromEntries(
    await Promise.all(files.map(async (path) => [path, (await gate.read(`${gate.root}/${path}`)).text])),
  );
}

it('a commit reads as its checkout did, and is checked as that was', async () => {
  const project = diskProject({
    'AGENTS.md': 'See `src/a.ts` and `new/b.ts`.\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'src/a.ts': 'first\n',
    'same.ts': 'same\n',
    'edited.ts': 'before\n',
  });
  project.commit();
  const [before, commit] = [await contentsOf(project.gate()), project.git('rev-parse', 'HEAD').trim()];
  project.git('mv', 'src', 'new');
  project.git('mv', 'AGENTS.md', 'RULES.md');
  project.write('new/b.ts', 'added\n');
  project.commit();
  fs.rmSync(`${project.root}/new/b.ts`);
  project.write('edited.ts', 'after\n');
  project.write('untracked/c.ts', '');

  const workspace = await workspaceAt(await Repository.open(hostOf(project.gate())), commit);
  const gate = new Gate(workspace, { root: project.root });
  expect(await contentsOf(gate)).toEqual(before);
  expect(await workspace.stat(`${project.root}/untracked`)).toBeUndefined();
  expect(await check(gate, { folder: project.root })).toEqual([]);
});

it('planned edits are seen through links and in new folders, and the files stay as they are', async () => {
  const gate = memoryGate({ 'a.md': 'one\ntwo', 'link.md': { link: 'a.md' } });
  const edit = (name, line, columns, text) => ({ at: { file: `/project/${name}`, line, columns }, text });
  const changes = await changesOf(gate, [edit('a.md', 2, [0, 3], '2'), edit('b/c.md', 1, [0, 0], 'new')]);
  const planned = new Gate(withChanges(gate.workspace, changes), gate.policy);
  expect(await contentsOf(planned)).toEqual({ 'a.md': 'one\n2', 'b/c.md': 'new', 'link.md': 'one\n2' });
  expect(await contentsOf(gate)).toEqual({ 'a.md': 'one\ntwo', 'link.md': 'one\ntwo' });
});

it.each([
  [[{ at: { line: 1, endLine: 2, columns: [0, 0] }, text: '' }], 'b'],
  [[{ at: { line: 2, endLine: 3, columns: [0, 0] }, text: '' }], 'a\n'],
  [
    [
      { at: { line: 1, columns: [0, 99] }, text: 'x' },
      { at: { line: 2, columns: [1, 1] }, text: '!' },
    ],
    'x\nb!',
  ],
])('%j gives %j', (edits, text) => expect(withEdits('a\nb', edits)).toBe(text));
