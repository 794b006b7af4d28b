// A program of its own, which runs an agent and relays its streams. When its input ends, as it does however the
// extension host dies, it ends the agent and all that the agent started. After `--shell` it does the same for a
// command line, which gets no input.

import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { ProcessTree } from './processTree';

const CENSUS_MS = 2000;
const GRACE_MS = 2000;

const [program = '', ...args] = process.argv.slice(2);
const isWindows = process.platform === 'win32';
delete process.env.ELECTRON_RUN_AS_NODE;
const options = { detached: !isWindows, windowsHide: true };
// Two pipes would lose the order in which output and errors were written.
const inOnePipe = isWindows ? '' : 'exec 2>&1; ';
const agent =
  program === '--shell'
    ? spawn(inOnePipe + args.join(' '), [], { ...options, shell: true, stdio: ['ignore', 'pipe', 'pipe'] })
    : spawn(program, args, options);
const tree = agent.pid && !isWindows ? new ProcessTree(agent.pid) : undefined;
const drained = new Promise((resolve) => agent.on('close', resolve));
let isEnding = false;

for (const stream of [process.stdin, process.stdout, process.stderr, agent.stdin]) stream?.on('error', () => {});
// Not piped: an agent that stops reading would hide the end of the input.
process.stdin.on('data', (bytes) => agent.stdin?.write(bytes));
agent.stdout?.on('data', (bytes: Buffer) => process.stdout.write(bytes));
agent.stderr?.on('data', (bytes: Buffer) => process.stderr.write(bytes));
setInterval(() => tree?.members(), CENSUS_MS);

for (const event of ['end', 'close']) process.stdin.on(event, () => void end(0));
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void end(0));
agent.on('exit', (code, signal) => void end(signal ? 128 + constants.signals[signal] : (code ?? 1)));
agent.on('error', (error) => {
  process.stderr.write(`${error.message}\n`);
  void end(127);
});

async function end(code: number): Promise<void> {
  if (isEnding) return;
  isEnding = true;
  if (tree) {
    tree.signal('SIGTERM');
    const deadline = Date.now() + GRACE_MS;
    while (tree.members().length > 0 && Date.now() < deadline) await delay(50);
    tree.signal('SIGKILL');
  } else if (agent.pid && agent.exitCode === null) {
    const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawnSync(taskkill, ['/pid', String(agent.pid), '/t', '/f'], { windowsHide: true });
  }
  const flushed = () =>
    Promise.all([process.stdout, process.stderr].map((to) => new Promise((go) => to.write('', go))));
  await Promise.race([drained.then(flushed), delay(GRACE_MS)]);
  process.exit(code);
}
