import { findOnPath, say, succeeds } from './run.mjs';

/** Does nothing without apt-get, or without the right to use it. The caller looks for what it wanted. */
export function installWithApt(...packages) {
  if (!findOnPath('apt-get')) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !succeeds('sudo', ['-n', 'true'], { stdio: 'ignore' })) return;
  say(`Installing ${packages.join(' and ')} with apt-get`);
  const apt = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120'];
    const [program, ...rest] = [...(isRoot ? [] : ['sudo', '-n']), ...command, ...args];
    succeeds(program, rest, { stdio: ['ignore', 'ignore', 'inherit'] });
  };
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...packages);
}
