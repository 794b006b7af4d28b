import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

/** On the system's drive, with what trips up quoting. */
const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes (José) ')));
after(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));

export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, 'my project '));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

export const built = (name) => path.resolve('dist', name);

export const home = folderWith();
export const env = {
  ...process.env,
  USERPROFILE: home,
  LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
  XDG_CACHE_HOME: '',
  XDG_DATA_HOME: '',
};

export function cli(cwd, ...args) {
  const result = spawnSync(process.execPath, [built('cli.js'), ...args], { cwd, env, encoding: 'utf8' });
  return { ...result, ...(args.includes('--json') && JSON.parse(result.stdout)) };
}

/** Runs `work` with a function that calls the server's tools. */
export async function withServer(server, work, prepare = () => {}) {
  const client = new Client({ name: 'test', version: '1' });
  prepare(client);
  await client.connect(new StdioClientTransport({ env, ...server }));
  try {
    await work(async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text);
  } finally {
    await client.close();
  }
}

export async function until(what, condition) {
  for (const deadline = Date.now() + 30_000; !condition(); await pause(100))
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
}
