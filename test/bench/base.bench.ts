// What `check --base` costs beside `check`, on a branch with problems and an edited rule, so that no step is skipped.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { percentile, report } from './measure';

const RUNS = 5;
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], { cwd, stdio: 'pipe' });

function millisecondsOf(folder, ...flags) {
  const start = performance.now();
  const args = [path.join(__dirname, 'cli.js'), 'check', '--json', '--cwd', folder, ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (!stdout.includes('never-written.md')) throw new Error(`The branch's dead link was not found. ${stderr}`);
  return performance.now() - start;
}

/** `npm run bench -- base CLONE…` measures those clones, and leaves them as they are. The default is this one. */
for (const source of process.argv.length > 2 ? process.argv.slice(2) : ['.']) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-'));
  try {
    git('.', 'clone', '-q', '--shared', source, folder);
    fs.appendFileSync(path.join(folder, 'AGENTS.md'), '\nRead [the guide](never-written.md).\n');
    git(folder, 'add', '-A');
    git(folder, 'commit', '-qm', 'Add a rule');
    const runs = Array.from({ length: RUNS }, () => [
      millisecondsOf(folder),
      millisecondsOf(folder, '--base', 'HEAD~1'),
    ]);
    const [plain, compared] = [0, 1].map((at) =>
      percentile(
        runs.map((run) => run[at]),
        0.5,
      ),
    );
    const name = path.basename(path.resolve(source));
    report(`${name}: check`, plain);
    report(`${name}: check --base`, compared);
    report(`${name}: ratio`, compared / plain, 2, 'times');
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
