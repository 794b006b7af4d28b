import os from 'node:os';
import path from 'node:path';
import { editorEnvironment, profileArguments } from './codeServer.mjs';
import { findOnPath, isFile, run } from './run.mjs';

const onMac = 'Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

export const hasDisplay = () => process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The `code` command of the user's own VS Code, if it could show a window here. */
export function findDesktop() {
  const code =
    findOnPath('code', 'code-insiders') ?? ['/', os.homedir()].map((base) => path.join(base, onMac)).find(isFile);
  // In a remote window's terminal, `code` talks to that window and cannot start a separate profile.
  return hasDisplay() && !code?.includes('remote-cli') ? code : undefined;
}

export function runDesktop(code, profile, ...args) {
  const command = [code, ...profileArguments(profile), ...args];
  // On Windows `code` is a batch file, which only a shell runs.
  const shell = process.platform === 'win32';
  const [program, ...rest] = shell ? command.map((word) => `"${word}"`) : command;
  const env = { ...editorEnvironment(process.env), EXTENSIONS_GALLERY: undefined };
  run(program, rest, { shell, env, timeout: 120_000 });
}

export const installInDesktop = (code, profile, vsix) =>
  runDesktop(code, profile, '--install-extension', vsix, '--force');
