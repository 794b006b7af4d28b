import { execFileSync } from 'node:child_process';
import { expect, it, onTestFinished, vi } from 'vitest';
import { check } from '../../../src/core/operations/check';
import { Gate } from '../../../src/core/workspace/gate';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { diskProject } from '../support/diskProject';

const gapsIn = async (root) =>
  (await check(new Gate(createDiskWorkspace({}), { root }), { folder: root }))
    .filter(({ code }) => code === 'check.incomplete')
    .map(({ message }) => message);

function withHistory() {
  const project = diskProject({ 'AGENTS.md': 'See `src/never.ts`.', 'src/a.ts': 'one' });
  project.commit();
  project.write('src/a.ts', 'two');
  project.commit();
  return project;
}

it('a repository that git refuses is reported with its remedy', async () => {
  const { root } = withHistory();
  expect(await gapsIn(root)).toEqual([]);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  // The machine's settings may trust every folder.
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  vi.stubEnv('GIT_CONFIG_GLOBAL', `${root}/none`);
  expect(await gapsIn(root)).toEqual([expect.stringContaining(`--add safe.directory '${root}'`)]);
});

it.each(['blob:none', 'tree:0'])('a clone with the filter %s is reported until the rest is fetched', async (filter) => {
  const project = withHistory();
  const root = `${project.base}/partial`;
  project.git('config', 'uploadpack.allowFilter', 'true');
  project.git('clone', '-q', `--filter=${filter}`, `file://${project.root}`, root);
  expect(await gapsIn(root)).toEqual([expect.stringMatching(/partial clone.*git fetch --refetch --no-filter/)]);
  // Git would go on repacking in the background, while the folder is deleted.
  execFileSync('git', ['fetch', '-q', '--refetch', '--no-filter', '--no-auto-maintenance'], { cwd: root });
  expect((await gapsIn(root)).join()).not.toContain('partial clone');
});
