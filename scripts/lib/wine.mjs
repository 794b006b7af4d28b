import path from 'node:path';
import { installWithApt } from './apt.mjs';
import { toolsFolder } from './cache.mjs';
import { download, installFromCondaForge } from './download.mjs';
import { findOnPath, isFile, run } from './run.mjs';

const NODE = '20.20.0';

async function ensureWindowsNode() {
  const folder = path.join(toolsFolder, `node-${NODE}-windows`);
  const node = path.join(folder, 'node.exe');
  if (isFile(node)) return node;
  const micromamba = findOnPath('micromamba');
  if (micromamba) installFromCondaForge(micromamba, folder, `nodejs=${NODE}`, '--platform', 'win-64', '--no-deps');
  else await download(`https://nodejs.org/dist/v${NODE}/win-x64/node.exe`, node);
  return node;
}

/** Node for Windows in a Wine drive of its own, after installing what is missing. */
export async function ensureWine() {
  if (!findOnPath('wine')) installWithApt('wine', 'wine64');
  if (!findOnPath('wine')) throw new Error('Wine could not be installed. Install it, or run this on Windows.');
  const node = await ensureWindowsNode();
  const prefix = path.join(toolsFolder, 'wine');
  // Without the overrides, Wine offers to download .NET and a browser.
  const wine = { WINEPREFIX: prefix, WINEDLLOVERRIDES: 'mscoree,mshtml=', WINEDEBUG: '-all', LC_ALL: 'C.UTF-8' };
  const env = { ...process.env, ...wine, HERMES_UNDER_WINE: '1' };
  run('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  return { command: ['wine', node], env };
}
