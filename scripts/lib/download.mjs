import fs from 'node:fs';
import path from 'node:path';
import { run, say } from './run.mjs';

/** `file` appears only when it is whole. */
export async function download(url, file) {
  say(`Downloading ${url} into ${path.dirname(file)}`);
  const response = await fetch(url, { signal: AbortSignal.timeout(600_000) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  await fs.promises.writeFile(`${file}.part`, response.body);
  fs.renameSync(`${file}.part`, file);
}

export function installFromCondaForge(micromamba, folder, spec, ...options) {
  say(`Installing ${spec} from conda-forge into ${folder}`);
  run(micromamba, ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', ...options, spec]);
}
