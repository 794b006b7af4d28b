// npm run bench -- secrets [REPOSITORY…]: what redaction finds, how its time grows, and what it hides in real code.
import fs from 'node:fs';
import path from 'node:path';
import { syntaxOf } from '../../src/core/workspace/secretFileKinds';
import { redactSecrets } from '../../src/core/workspace/secrets';
import { leaks, seededSecrets } from '../support/secretForms';
import { report } from './measure';

const HARD_TEXTS = ['key=', 'password: "', 'token = a.b(c)\n', '/* secret ', 'mysql -u ', `pwd${' '.repeat(200)}`];

/** What a megabyte is made of. The goal is for lists of names: in the others, each name has a value to be judged. */
const LISTS = ['key=', 'password=', 'token:', '"key",'];
const OTHER_REPEATS = ['key=a&', 'a.yml:1:key: a\n', 'password,a\n', 'kind: Secret\ndata:\n  a: b\n', 'passwords:[a,'];

async function measureMegabytes() {
  for (const unit of [...LISTS, ...OTHER_REPEATS]) {
    let slowest = 0;
    for (const file of ['a.yml', 'a.ts', undefined]) {
      const start = performance.now();
      await redactSecrets(unit.repeat(1_000_000 / unit.length), file);
      slowest = Math.max(slowest, performance.now() - start);
    }
    report(`A megabyte of ${JSON.stringify(unit)}`, slowest, LISTS.includes(unit) ? 1000 : undefined);
  }
}

async function measureTable() {
  const table = seededSecrets(2024, 20);
  let missed = 0;
  for (const row of table) if (leaks(row, (await redactSecrets(row.text, row.path)).text)) missed++;
  report(`Missed, of ${table.length} seeded secrets`, (100 * missed) / table.length, 2, '%');
}

async function measureGrowth() {
  const timeOf = async (unit, size) => {
    const start = performance.now();
    for (const file of ['a.yml', 'a.ts']) await redactSecrets(unit.repeat(size / unit.length), file);
    return performance.now() - start;
  };
  let [small, large] = [0, 0];
  for (const unit of HARD_TEXTS) {
    small += await timeOf(unit, 20_000);
    large += await timeOf(unit, 200_000);
  }
  report('Ten times the text, all of it names', large / small, 12, 'times');
}

/** Prints each hidden value in code that follows no quote or holds the signs of an expression, to be read. */
async function listHidden(root) {
  let [files, hidden] = [0, 0];
  for (const name of fs.readdirSync(root, { recursive: true })) {
    const file = path.join(root, name);
    if (syntaxOf(name).kind !== 'code' || !fs.lstatSync(file).isFile()) continue;
    const text = fs.readFileSync(file, 'utf8');
    const lines = text.split('\n');
    files++;
    for (const { line, columns } of (await redactSecrets(text, name)).secrets) {
      hidden++;
      const [before, value] = [lines[line - 1].slice(0, columns[0]), lines[line - 1].slice(...columns)];
      if (!/["']$/.test(before) || /[\s.([<]/.test(value))
        console.log(`  ${name}:${line}: ${before.slice(-30).trimStart()}«${value.slice(0, 40)}»`);
    }
  }
  console.log(`${root}: ${hidden} values hidden in ${files} files of code`);
}

async function main() {
  const roots = process.argv.slice(2);
  for (const root of roots) await listHidden(root);
  if (roots.length > 0) return;
  await measureTable();
  await measureGrowth();
  await measureMegabytes();
}

void main();
