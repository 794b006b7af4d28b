import path from 'node:path';
import { installWithApt } from './apt.mjs';
import { binOf, findOnPath, isFile, say, succeeds } from './run.mjs';

const usualPlaces = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

/** The headless shell is the same engine without the browser's own interface, and starts sooner. */
const COMMANDS = ['chromium-headless-shell', 'chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser'];

const findSystemChromium = () => findOnPath(...COMMANDS) ?? usualPlaces.find(isFile);

/** Returns the path of a Chromium or Chrome, after installing one if need be. */
export async function ensureChromium() {
  const chosen = process.env.HERMES_CHROMIUM;
  if (chosen && !isFile(chosen)) throw new Error(`HERMES_CHROMIUM names ${chosen}, which is not a file.`);
  if (chosen) return path.resolve(chosen);

  const system = findSystemChromium();
  if (system) return system;
  const playwrights = (await import('playwright-core')).chromium.executablePath();
  if (isFile(playwrights)) return playwrights;

  installWithApt('chromium-headless-shell', 'fonts-dejavu-core');
  if (findSystemChromium()) return findSystemChromium();
  say("Downloading Playwright's Chromium");
  if (succeeds(process.execPath, [binOf('playwright-core'), 'install', '--no-shell', 'chromium'])) return playwrights;
  throw new Error('Chromium could not be installed. Install it or Chrome, or set HERMES_CHROMIUM to its path.');
}
