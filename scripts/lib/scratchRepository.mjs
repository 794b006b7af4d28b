import os from 'node:os';
import { run } from './run.mjs';

/** Runs git in a throwaway repository, untouched by the user's configuration or by a surrounding git hook. */
export function scratchGit(folder, ...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const noFile = process.platform === 'win32' ? 'NUL' : os.devNull;
  return run('git', ['-c', 'user.name=Example', '-c', 'user.email=example@example.invalid', ...args], {
    cwd: folder,
    env: { ...env, GIT_CONFIG_GLOBAL: noFile, GIT_CONFIG_NOSYSTEM: '1' },
  });
}

export function commitEverything(folder) {
  scratchGit(folder, 'init', '--initial-branch=main');
  scratchGit(folder, 'add', '--all');
  scratchGit(folder, 'commit', '--allow-empty', '--message=Start the project');
}
