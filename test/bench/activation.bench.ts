// The packaged extension's activation in a real editor, by the editor's own clock.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { percentile, report } from './measure';

const root = path.join(__dirname, '..');
const times = path.join(root, 'test-results/activation.json');
fs.mkdirSync(path.dirname(times), { recursive: true });
fs.rmSync(times, { force: true });
const env = { ...process.env, HERMES_EDITOR_TESTS: 'test/bench/activation.editor.ts' };
const { status, stdout } = spawnSync(process.execPath, ['scripts/test.mjs', 'editor'], {
  cwd: root,
  env,
  encoding: 'utf8',
});
if (status !== 0) throw new Error(stdout);

const runs = JSON.parse(fs.readFileSync(times, 'utf8'));
report(`Loading and activating, median of ${runs.length} windows`, percentile(runs, 0.5), 100);
report('The slowest', Math.max(...runs));
