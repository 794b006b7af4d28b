import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { version } from '../../../package.json';
import type { SessionHook } from '../../core/context/assistants/connection';
import { writeAtomically } from '../atomicWrite';
import { retryWhileBusy } from '../whileBusy';
import editorOnlyPrefixes from './editorOnlyPrefixes.json';

const isWindows = process.platform === 'win32';
const COPY = /^program-/;
const KEPT_COPIES = 3;

/** The command that assistants are given. Its path never changes, though the extension's and the editor's do. */
export const launcherIn = (folder: string): string => path.join(folder, `hermes-context${isWindows ? '.cmd' : ''}`);

/** `windows` stands for both cmd and PowerShell. */
export type HookShell = 'posix' | 'gitBash' | 'windows';

export const shellOf = ({ usesGitBash }: SessionHook): HookShell =>
  !isWindows ? 'posix' : usesGitBash ? 'gitBash' : 'windows';

export const quotedForShell = (word: string, shell: HookShell): string =>
  /^[\w./:=-]+$/.test(word) ? word : shell === 'windows' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;

export function hookCommandLine(words: string[], shell: HookShell): string {
  // Git Bash takes `/c` for a path and passes on `C:/`. Of `//c` it passes on `/c`.
  const spelled = words.map((word) => (shell === 'gitBash' && /^\/\w$/.test(word) ? `/${word}` : word));
  const line = spelled.map((word) => quotedForShell(word, shell)).join(' ');
  // Whatever becomes of the launcher, the session starts.
  return shell === 'windows' ? line : `${line} || true`;
}

/**
 * Windows starts a batch file only through its shell. Without `call`, that drops the first and last quote of a line
 * that starts with one. `/d` keeps the user's start-up script from writing into the protocol.
 */
export const launcherArguments = (folder: string): string[] =>
  isWindows ? ['cmd', '/d', '/c', 'call', launcherIn(folder)] : [launcherIn(folder)];

/** It runs on the Node that we run on, which may be the editor's own, or on any other once that is gone. */
function launcherText(program: string): string {
  if (isWindows) return batchText(program);
  const [node, cli] = [process.execPath, program].map((word) => quotedForShell(word, 'posix'));
  return `#!/bin/sh\nnode=${node}\n[ -x "$node" ] || node=node\nELECTRON_RUN_AS_NODE=1 exec "$node" ${cli} "$@"\n`;
}

function batchText(program: string): string {
  const node = process.execPath.replaceAll('%', '%%');
  return [
    '@echo off',
    // The shell reads this file in the console's code page, which is changed only if a name needs it.
    ...(/\P{ASCII}/u.test(node) ? ['chcp 65001 >nul'] : []),
    'set ELECTRON_RUN_AS_NODE=1',
    // Or a repository's own node.cmd would run.
    'set NoDefaultCurrentDirectoryInExePath=1',
    `set "HERMES_NODE=${node}"`,
    'if not exist "%HERMES_NODE%" set HERMES_NODE=node',
    `"%HERMES_NODE%" "%~dp0${path.basename(path.dirname(program))}\\${path.basename(program)}" %*`,
    '',
  ].join('\r\n');
}

/** Copies the built program from `dist` into `folder`, unless it is there, and points the launcher at it. */
export async function installLauncher(dist: string, folder: string): Promise<void> {
  // cli.js names its pieces by their hashes, so it changes when any of them does.
  const sources = await Promise.all(['cli.js', 'indexWorker.js'].map((name) => fs.readFile(path.join(dist, name))));
  const digest = createHash('sha256').update(Buffer.concat(sources)).digest('hex').slice(0, 8);
  const copy = path.join(folder, `program-${version}-${digest}`);
  if (!existsSync(copy)) {
    await copyProgram(dist, copy);
    await removeOldCopies(folder, copy);
  }
  const [launcher, text] = [launcherIn(folder), launcherText(path.join(copy, 'cli.js'))];
  if ((await fs.readFile(launcher, 'utf8').catch(() => '')) !== text) await writeAtomically(launcher, text);
  await fs.chmod(launcher, 0o700);
}

/** Copies the built files that the command line needs, whole or not at all. */
async function copyProgram(dist: string, copy: string): Promise<void> {
  await fs.mkdir(path.dirname(copy), { recursive: true });
  const draft = await fs.mkdtemp(`${copy}-`);
  try {
    const filter = (file: string) => !editorOnlyPrefixes.some((start) => path.relative(dist, file).startsWith(start));
    await fs.cp(dist, draft, { recursive: true, filter });
    await retryWhileBusy(() => fs.rename(draft, copy));
  } catch (error) {
    // Another window may have been quicker.
    if (!existsSync(copy)) throw error;
  } finally {
    await remove(draft);
  }
}

const remove = (folder: string) => retryWhileBusy(() => fs.rm(folder, { recursive: true, force: true }));

/** The latest few stay, for servers that are still running. */
async function removeOldCopies(folder: string, current: string): Promise<void> {
  const copies = (await fs.readdir(folder)).filter((name) => COPY.test(name)).map((name) => path.join(folder, name));
  // Another window's draft may be gone by now.
  const dated = copies.map((copy) => ({ copy, time: statSync(copy, { throwIfNoEntry: false })?.ctimeMs ?? 0 }));
  for (const { copy } of dated.sort((a, b) => b.time - a.time).slice(KEPT_COPIES))
    if (copy !== current) await remove(copy);
}
