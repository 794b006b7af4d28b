// Runs a command as the leader of a process group, and ends the whole group when standard input closes.
// The pipe closes however the parent dies, so an editor's helpers never outlive a killed test run.
import { spawn } from 'node:child_process';

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { detached: true, stdio: ['ignore', 'inherit', 'inherit'] });

function endGroup() {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

process.stdin.on('close', endGroup).resume();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, endGroup);
child.on('exit', (code) => {
  endGroup();
  process.exit(code ?? 1);
});
