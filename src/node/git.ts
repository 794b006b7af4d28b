import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import type { Git } from '../core/workspace/workspace';

const TIME_LIMIT_SECONDS = 20;
const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;

// A repository's own settings must not start programs or change what we parse.
const SETTINGS = ['core.fsmonitor=false', 'core.quotepath=false', 'color.ui=false', 'log.showSignature=false'];

// Git sets these for its hooks, where they would make any subfolder count as the top, and give a submodule
// the index of the repository around it.
// GIT_CONFIG would hide the repository's settings from `git config` alone.
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_CONFIG: undefined };

// A partial clone would fetch what it lacks, with whatever program its settings name for that.
const OFFLINE = { GIT_TERMINAL_PROMPT: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };

const PROGRAM = 'hermes-context.git';

/** Runs the first of `places` that exists, in this thread and those that it starts. Without one, the PATH decides. */
export function preferGitAt(places: string[]): void {
  setEnvironmentData(PROGRAM, places.find((place) => path.isAbsolute(place) && existsSync(place)) ?? 'git');
}

export const runGit: Git = (directory, args, { input, signal, encoding = 'utf8' } = {}) =>
  new Promise((resolve) => {
    const child = execFile(
      (getEnvironmentData(PROGRAM) as string | undefined) ?? 'git',
      [
        '-C',
        directory,
        '--no-pager',
        '--no-optional-locks',
        ...SETTINGS.flatMap((setting) => ['-c', setting]),
        ...args,
      ],
      {
        // Windows looks for a program in the working directory first, and a repository could hold a git.exe.
        cwd: path.dirname(process.execPath),
        env: { ...process.env, ...UNSET, ...OFFLINE, LC_ALL: 'C' },
        timeout: TIME_LIMIT_SECONDS * 1000,
        maxBuffer: MAX_OUTPUT_BYTES,
        windowsHide: true,
        encoding,
        signal,
      },
      (error, output, stderr) => {
        if (!error) return resolve({ ok: true, output });
        const status = typeof error.code === 'number' ? error.code : undefined;
        resolve({
          ok: false,
          output,
          status,
          error: describeFailure(error.code, error.killed, stderr || error.message),
        });
      },
    );
    // Git may exit without reading; its status says why.
    child.stdin?.on('error', () => {}).end(input);
  });

function describeFailure(code: unknown, killed: boolean | undefined, stderr: string): string {
  if (code === 'ENOENT') return 'git is not installed or not on the PATH';
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return 'git printed more than 128 MB';
  if (killed) return `git did not finish in ${TIME_LIMIT_SECONDS} s`;
  return (
    stderr
      .trim()
      .split('\n')[0]
      ?.replace(/^(fatal|error): /, '') ?? ''
  );
}
