import { expect, it, onTestFinished, vi } from 'vitest';
import { listFiles } from '../../../src/core/workspace/listing';
import { diskProject } from '../support/diskProject';

it('lists a subfolder rightly inside a git hook, which sets GIT_DIR', async () => {
  const { root, gate, commit } = diskProject({ '.gitignore': '*.log', 'src/a.ts': '', 'src/b.log': '' });
  commit();
  vi.stubEnv('GIT_DIR', `${root}/.git`);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await listFiles(gate(), `${root}/src`)).toEqual(['a.ts']);
});
