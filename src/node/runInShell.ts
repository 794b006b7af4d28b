import { spawn } from 'node:child_process';
import type { Command } from '../protocol';

/**
 * Runs a command line under the keeper, which ends all that it started when it ends, when `signal` aborts, and when
 * this process dies. Gives the exit code.
 */
export function runInShell(
  keeper: string,
  { line, folder }: Command,
  onOutput: (text: string) => void,
  signal: AbortSignal,
): Promise<number> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', PWD: folder };
  const options = { cwd: folder, env, detached: true, windowsHide: true };
  const child = spawn(process.execPath, [keeper, '--shell', line], options);
  const stop = () => child.stdin.destroy();
  signal.addEventListener('abort', stop);
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', onOutput);
  return new Promise<number>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve(code ?? 1));
  }).finally(() => signal.removeEventListener('abort', stop));
}
