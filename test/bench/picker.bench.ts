import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { complete } from '../../src/core/references/completion';
import { PathCatalog } from '../../src/core/references/pathCatalog';
import { Gate } from '../../src/core/workspace/gate';
import { createDiskWorkspace, realPathOf } from '../../src/node/diskWorkspace';

const PATHS = 100_000;
const TARGET_MS = 50;
const WORDS =
  'src core test components server client utils model view service editor session account payment search render index config parser stream'.split(
    ' ',
  );
const QUERIES = [
  'index.ts',
  'src/core/parser',
  'sessionView',
  'scrt',
  'eeeeeeee',
  'file:test/payment',
  'folder:render',
  'file:"core view ts',
  'zzz',
];

let seed = 1;
const word = () => WORDS[(seed = (seed * 48271) % 2147483647) % WORDS.length];

/** A repository of empty files, 20 to a folder, three to seven levels deep. */
function createRepository(root) {
  for (let folder = 0; folder < PATHS / 20; folder++) {
    const directory = path.join(root, ...Array.from({ length: 3 + (folder % 5) }, word));
    fs.mkdirSync(directory, { recursive: true });
    for (let file = 0; file < 20; file++)
      fs.writeFileSync(path.join(directory, `${word()}-${word()}${folder * 20 + file}.ts`), '');
  }
  execFileSync('git', ['init', '-q'], { cwd: root });
  execFileSync('git', ['add', '-A'], { cwd: root });
}

async function measure(root) {
  const gate = () => new Gate(createDiskWorkspace(), { root });
  const sources = { catalogs: [new PathCatalog(gate, root)], recent: [] };
  const timeOf = async (text) => {
    const start = performance.now();
    await complete(text, text.length, { gate: gate(), folders: [{ name: 'project', path: root }] }, sources);
    return performance.now() - start;
  };

  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const opening = await timeOf('@');
  const listing = await timeOf('@a');
  stalls.disable();

  const times = [];
  const cpuBefore = process.cpuUsage();
  for (const query of QUERIES)
    for (let typed = 0; typed <= query.length; typed++) times.push(await timeOf(`@${query.slice(0, typed)}`));
  const { user, system } = process.cpuUsage(cpuBefore);
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.ceil(share * times.length) - 1];
  const ms = (time) => `${time.toFixed(0)} ms`;
  console.log(`Picker on ${PATHS.toLocaleString('en-US')} paths`);
  console.log(
    `  first @: ${ms(opening)}; first listing: ${ms(listing)}, with a longest stall of ${ms(stalls.max / 1e6)}`,
  );
  console.log(
    `  ${times.length} keystrokes: median ${ms(at(0.5))}, 95th percentile ${ms(at(0.95))}, worst ${ms(at(1))}`,
  );
  console.log(`  mean processor time of a keystroke: ${ms((user + system) / 1000 / times.length)}`);
  if (at(0.95) > TARGET_MS || stalls.max / 1e6 > TARGET_MS) process.exitCode = 1;
}

const root = realPathOf(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-')));
Promise.resolve(root)
  .then(createRepository)
  .then(() => measure(root))
  .finally(() => fs.rmSync(root, { recursive: true, force: true }));
