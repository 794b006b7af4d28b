import fs from 'node:fs';
import { expect, it, vi } from 'vitest';
import { Gate } from '../../../src/core/workspace/gate';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { diskProject } from '../support/diskProject';
import { expandWith, numbered } from './support';

vi.setConfig({ testTimeout: 60_000 });

/** The second commit moves `from` to `moved.txt` and edits it. */
function partialClone(filter: string, from = 'old.txt') {
  const project = diskProject({ [from]: numbered(30), 'a.txt': 'one\n' });
  project.commit('FIRST');
  fs.rmSync(`${project.root}/${from}`);
  project.write('moved.txt', `${numbered(30)}more\n`);
  project.commit('SECOND');
  project.write('a.txt', 'two\n');
  project.write('new.txt', 'fresh\n');
  project.commit('THIRD');
  const root = `${project.base}/partial`;
  project.git('config', 'uploadpack.allowFilter', 'true');
  project.git('clone', '-q', `--filter=${filter}`, `file://${project.root}`, root);
  return (message) => expandWith(new Gate(createDiskWorkspace({}), { root }), message);
}

const REMEDY = /partial clone.*git fetch --refetch --no-filter/;

it.each(['blob:none', 'tree:0'])('a clone with the filter %s gives the messages, and one warning', async (filter) => {
  const { text, problems } = await partialClone(filter)('@git:3');
  expect(text).toMatch(/THIRD[^]*SECOND[^]*FIRST[^]*not in this clone/);
  expect(problems).toMatchObject([{ severity: 'warning', message: expect.stringMatching(REMEDY) }]);
});

it('gives the patches that the clone has, and the remedy where it can give nothing', async () => {
  const expand = partialClone('blob:none');
  expect((await expand('@git:1')).text).toMatch(/modified: a\.txt[^]*\+fresh/);
  expect((await expand('@git:moved.txt')).text).toMatch(/SECOND[^]*\+more/);
  expect((await expand('@git:a.txt:1')).problems).toMatchObject([
    { severity: 'error', message: expect.stringMatching(REMEDY) },
  ]);
});

it('hides what may be a forbidden file under a new name, when the clone lacks the old one', async () => {
  const { text } = await partialClone('blob:none', '.env')('@git:3');
  expect(text).toContain('SECOND');
  expect(text).not.toMatch(/moved\.txt|line 7/);
});
