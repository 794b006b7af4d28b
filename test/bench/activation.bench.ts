// The packaged extension's activation in a real editor, by the editor's own clock.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { percentile, report } from './measure';

const root = path.join(__dirname, '..');
const times = path.join(root, 'test-results/activation.json');
fs.rmSync(times, { force: true });
const env = { ...process.env, HERMES_EDITOR_TESTS: 'test/bench/activation.editor.ts' };
const { status, stdout } = spawnSync(process.execPath, ['scripts/test.mjs', 'editor'], {
  cwd: root,
  env,
  encoding: 'utf8',
});
if (status !== 0) throw new Error(stdout);

const runs = JSON.parse(fs.readFileSync(times, 'utf8'));
const totals = runs.map(({ load, call, finish }) => load + call + finish);
report(`Activation, median of ${runs.length} windows`, percentile(totals, 0.5), 100);
for (const [part, what] of Object.entries({ load: 'loading the code', call: 'calling activate', finish: 'its end' }))
  report(
    `Of that, ${what}`,
    percentile(
      runs.map((run) => run[part]),
      0.5,
    ),
  );
report('The slowest', Math.max(...totals));
