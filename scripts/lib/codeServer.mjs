import { spawn } from 'node:child_process';
import path from 'node:path';
import { run, writeFile } from './run.mjs';

/** The folders of an editor profile, as both code-server and desktop VS Code take them. */
export const profileArguments = (profile) => [
  `--user-data-dir=${path.join(profile, 'data')}`,
  `--extensions-dir=${path.join(profile, 'extensions')}`,
];

/** Drops what a surrounding editor's terminal sets, and what would override the configuration file. */
export function editorEnvironment(env) {
  const inherited = /^(VSCODE_|ELECTRON_|CODE_SERVER_|(HASHED_)?PASSWORD$|PORT$|NODE_OPTIONS$)/;
  const kept = Object.entries(env).filter(([name, value]) => value !== undefined && !inherited.test(name));
  // VSCODE_CLI makes the editor keep this environment instead of asking a login shell for one.
  return { ...Object.fromEntries(kept), VSCODE_CLI: '1', EXTENSIONS_GALLERY: '{}' };
}

function configure(profile, password) {
  const file = path.join(profile, 'code-server.yaml');
  const auth = password ? `auth: password\npassword: ${JSON.stringify(password)}` : 'auth: none';
  writeFile(file, `bind-addr: 127.0.0.1:0\n${auth}\n`, { mode: 0o600 });
  return [`--config=${file}`, ...profileArguments(profile)];
}

export function installInCodeServer([node, script], profile, vsix) {
  const env = editorEnvironment({ ...process.env, XDG_DATA_HOME: profile });
  run(node, [script, ...configure(profile), '--install-extension', vsix, '--force'], { env });
}

/** Serves on a free loopback port until `stop` is called or this process ends. */
export async function serve(command, { profile, env = process.env, password, folder, workspaceTrust = false }) {
  const flags = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  if (!workspaceTrust) flags.push('--disable-workspace-trust');
  if (folder) flags.push(folder);
  const tether = path.join(import.meta.dirname, 'tether.mjs');
  const child = spawn(process.execPath, [tether, ...command, ...configure(profile, password), ...flags], {
    cwd: profile,
    // Outside our process group, so that a signal to that group leaves the tether alive to clean up.
    detached: true,
    env: editorEnvironment(env),
  });
  const ended = new Promise((resolve) => child.on('exit', resolve));
  let output = '';
  const address = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (data) => {
        output += data;
        const found = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output);
        if (found) resolve(found[1]);
      });
    child.on('close', () => reject(new Error(`code-server ended before it served anything.\n${output}`)));
  });
  return { address, ended, output: () => output, stop: () => (child.stdin.destroy(), ended) };
}
