import fs from 'node:fs';
import path from 'node:path';
import { toolsFolder } from './cache.mjs';
import { findOnPath, run, say } from './run.mjs';

const series = '4.114';
const folder = path.join(toolsFolder, `code-server-${series}`);
const completeMark = path.join(folder, '.complete');

/** conda-forge's layout, then the release archive's. code-server only works under the Node that comes with it. */
const layouts = [
  ['bin/node', 'share/code-server/out/node/entry.js'],
  ['lib/node', 'out/node/entry.js'],
].map((files) => files.map((file) => path.join(folder, file)));

function installFromCondaForge(micromamba) {
  say(`Installing code-server ${series} from conda-forge into ${folder}`);
  run(micromamba, ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', `code-server=${series}`]);
}

async function installFromRelease() {
  const system = { linux: 'linux', darwin: 'macos' }[process.platform];
  const processor = { x64: 'amd64', arm64: 'arm64' }[process.arch];
  if (!system || !processor) throw new Error(`It has no build for ${process.platform} on ${process.arch}.`);
  const name = `code-server-${series}.0-${system}-${processor}.tar.gz`;
  const url = `https://github.com/coder/code-server/releases/download/v${series}.0/${name}`;
  say(`Downloading ${url} into ${folder}`);
  const response = await fetch(url, { signal: AbortSignal.timeout(600_000) });
  if (!response.ok) throw new Error(`The download answered ${response.status}.`);
  const archive = path.join(folder, name);
  fs.mkdirSync(folder, { recursive: true });
  await fs.promises.writeFile(archive, response.body);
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
    if (micromamba) installFromCondaForge(micromamba);
    else await installFromRelease();
    if (!installed()) throw new Error(`${folder} does not hold the expected files.`);
  } catch (cause) {
    const remedy = 'Check the network, or install desktop VS Code or micromamba, and run this again.';
    throw new Error(`code-server could not be installed. ${cause.message}\n${remedy}`, { cause });
  }
  fs.writeFileSync(completeMark, '');
  return installed();
}
