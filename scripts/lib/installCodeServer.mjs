import fs from 'node:fs';
import path from 'node:path';
import { toolsFolder } from './cache.mjs';
import { download, installFromCondaForge } from './download.mjs';
import { findOnPath, run } from './run.mjs';

const series = '4.114';
const folder = path.join(toolsFolder, `code-server-${series}`);
const completeMark = path.join(folder, '.complete');

/** conda-forge's layout, then the release archive's. code-server only works under the Node that comes with it. */
const layouts = [
  ['bin/node', 'share/code-server/out/node/entry.js'],
  ['lib/node', 'out/node/entry.js'],
].map((files) => files.map((file) => path.join(folder, file)));

async function installFromRelease() {
  const system = { linux: 'linux', darwin: 'macos' }[process.platform];
  const processor = { x64: 'amd64', arm64: 'arm64' }[process.arch];
  if (!system || !processor) throw new Error(`It has no build for ${process.platform} on ${process.arch}.`);
  const name = `code-server-${series}.0-${system}-${processor}.tar.gz`;
  const archive = path.join(folder, name);
  await download(`https://github.com/coder/code-server/releases/download/v${series}.0/${name}`, archive);
  run('tar', ['-xzf', archive, '-C', folder, '--strip-components=1']);
  fs.rmSync(archive);
}

/** Returns the command that runs code-server, as `[node, script]`, after installing it if need be. */
export async function ensureCodeServer() {
  const installed = () => layouts.find((files) => files.every((file) => fs.existsSync(file)));
  if (fs.existsSync(completeMark) && installed()) return installed();
  fs.rmSync(folder, { recursive: true, force: true });
  try {
    const micromamba = findOnPath('micromamba');
    if (micromamba) installFromCondaForge(micromamba, folder, `code-server=${series}`);
    else await installFromRelease();
    if (!installed()) throw new Error(`${folder} does not hold the expected files.`);
  } catch (cause) {
    const remedy = 'Check the network, or install desktop VS Code or micromamba, and run this again.';
    throw new Error(`code-server could not be installed. ${cause.message}\n${remedy}`, { cause });
  }
  fs.writeFileSync(completeMark, '');
  return installed();
}
