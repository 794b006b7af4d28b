// node scripts/test.mjs                              every check
// node scripts/test.mjs unit|package|editor [ARG…]   one suite; the arguments go to vitest
import fs from 'node:fs';
import path from 'node:path';
import { build, ensureDependencies, packageVsix } from './lib/build.mjs';
import { binOf, readJson, root, say, succeeds } from './lib/run.mjs';
import { tally } from './lib/tally.mjs';

const [only, ...vitestArguments] = process.argv.slice(2);
const strict = !['', '0', 'false'].includes(process.env.CI ?? '');
const isWanted = (name) => !only || only === name;
const total = { passed: 0, skipped: 0, failures: [] };

/** A step that is not a test counts only when it fails. */
function attempt(name, step) {
  try {
    step();
    return true;
  } catch (error) {
    console.error(error.message);
    total.failures.push(name);
    return false;
  }
}

function check(name, script, ...args) {
  say(name);
  if (!succeeds(process.execPath, [script, ...args])) total.failures.push(name);
}

/** All of them must be clean. A clone that has the main branch is also told what each assistant gains and loses. */
function checkOwnRules() {
  const command = [path.join(root, 'dist/cli.js'), 'check', '--strict'];
  check("Checking this project's rules", ...command);
  const base = ['origin/main', 'main'].find((ref) => succeeds('git', ['merge-base', 'HEAD', ref], { stdio: 'ignore' }));
  if (base && fs.existsSync(path.join(root, '.git'))) check(`Comparing them with ${base}`, ...command, '--base', base);
}

function suite(name, config) {
  say(`Running the ${name} tests`);
  const file = path.join(root, 'test-results', `${name}.json`);
  fs.rmSync(file, { force: true });
  const reporters = [`--reporter=${name === 'editor' ? 'verbose' : 'default'}`, '--reporter=json'];
  const args = ['run', `--config=${config}`, ...reporters, `--outputFile.json=${file}`, ...vitestArguments];
  const exitedCleanly = succeeds(process.execPath, [binOf('vitest'), ...args]);
  const result = tally(fs.existsSync(file) ? readJson(file) : undefined, { exitedCleanly, strict });
  total.passed += result.passed;
  total.skipped += result.skipped;
  total.failures.push(...result.failures.map((failure) => `${name}: ${failure.replace(root + path.sep, '')}`));
}

if (only && !['unit', 'package', 'editor'].includes(only)) {
  console.error(`There is no suite "${only}". Name unit, package or editor, or nothing to run every check.`);
  process.exit(2);
}

if (attempt('Installing dependencies', ensureDependencies)) {
  if (!only) {
    check('Checking the format', binOf('prettier'), '--check', '--log-level=warn', '.');
    check('Linting', binOf('eslint'), '--max-warnings=0', '.');
    check('Checking types', binOf('typescript', 'tsc'));
  }
  if (attempt('Building', build)) {
    if (!only) checkOwnRules();
    if (isWanted('unit')) suite('unit', 'vitest.config.mjs');
    if (isWanted('package')) suite('package', 'test/package/vitest.config.mjs');
    if (isWanted('editor') && attempt('Packaging', packageVsix)) suite('editor', 'test/editor/vitest.config.mjs');
  }
}

for (const failure of total.failures) console.log(`FAILED ${failure}`);
if (total.skipped > 0) console.log(`${total.skipped} skipped, which fails in CI`);
console.log(`${total.passed} passed, ${total.failures.length} failed`);
process.exitCode = total.failures.length > 0 ? 1 : 0;
