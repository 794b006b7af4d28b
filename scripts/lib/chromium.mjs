import path from 'node:path';
import { binOf, findOnPath, isFile, say, succeeds } from './run.mjs';

const usualPlaces = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

const findSystemChromium = () =>
  findOnPath('chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser') ?? usualPlaces.find(isFile);

function installWithApt() {
  if (!findOnPath('apt-get')) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !succeeds('sudo', ['-n', 'true'], { stdio: 'ignore' })) return;
  say('Installing Chromium with apt-get');
  const apt = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120'];
    const [program, ...rest] = [...(isRoot ? [] : ['sudo', '-n']), ...command, ...args];
    succeeds(program, rest, { stdio: ['ignore', 'ignore', 'inherit'] });
  };
  apt('update');
  apt('install', '-y', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
}

/** Returns the path of a Chromium or Chrome, after installing one if need be. */
export async function ensureChromium() {
  const chosen = process.env.HERMES_CHROMIUM;
  if (chosen && !isFile(chosen)) throw new Error(`HERMES_CHROMIUM names ${chosen}, which is not a file.`);
  if (chosen) return path.resolve(chosen);

  const system = findSystemChromium();
  if (system) return system;
  const playwrights = (await import('playwright-core')).chromium.executablePath();
  if (isFile(playwrights)) return playwrights;

  installWithApt();
  if (findSystemChromium()) return findSystemChromium();
  say("Downloading Playwright's Chromium");
  if (succeeds(process.execPath, [binOf('playwright-core'), 'install', '--no-shell', 'chromium'])) return playwrights;
  throw new Error('Chromium could not be installed. Install it or Chrome, or set HERMES_CHROMIUM to its path.');
}
