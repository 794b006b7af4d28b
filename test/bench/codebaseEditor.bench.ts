// npm run bench -- codebaseEditor [REPOSITORY]: typing in a real editor while the packaged extension indexes.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { generate } from './codebase/trees';
import { percentile, report } from './measure';

const root = path.join(__dirname, '..');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-'));
try {
  const given = process.argv.slice(2).find((word) => !word.startsWith('--'));
  const repository = given ? path.resolve(process.env.INIT_CWD ?? '', given) : path.join(scratch, 'tree');
  if (!given) generate(repository, 3000);
  const env = {
    ...process.env,
    HERMES_EDITOR_TESTS: 'test/bench/codebase.editor.ts',
    HERMES_BENCH_REPOSITORY: repository,
    HERMES_BENCH_SCRATCH: scratch,
  };
  const run = spawnSync(process.execPath, ['scripts/test.mjs', 'editor'], { cwd: root, env, encoding: 'utf8' });
  if (run.status !== 0) throw new Error(run.stdout + run.stderr);

  const { markdown, ...phases } = JSON.parse(fs.readFileSync(path.join(scratch, 'figures.json'), 'utf8'));
  report("Before that, the stall as the editor's Markdown extension loads", markdown);
  for (const [phase, { stall, busy, keys }] of Object.entries(phases)) {
    report(`${phase}: the extension host's longest stall`, stall, phase === 'Idle' ? undefined : 50);
    if (busy) report(`${phase}: the most processor time that it used in one stall`, busy);
    report(`${phase}: key to next frame, median of ${keys.length}`, percentile(keys, 0.5));
    report(`${phase}: key to next frame, 95th percentile`, percentile(keys, 0.95));
  }
  console.log(`Load average over the last minute: ${os.loadavg()[0].toFixed(1)}`);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
