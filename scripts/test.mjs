// node scripts/test.mjs                              every check
// node scripts/test.mjs unit|package|editor [ARG…]   one suite; the arguments go to vitest
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { build, ensureDependencies, packageVsix } from './lib/build.mjs';
import { binOf, readJson, root, say, succeeds } from './lib/run.mjs';
import { tally } from './lib/tally.mjs';

const CONFIGS = {
  unit: 'vitest.config.mjs',
  package: 'test/package/vitest.config.mjs',
  editor: 'test/editor/vitest.config.mjs',
};

const [only, ...vitestArguments] = process.argv.slice(2);
const strict = !['', '0', 'false'].includes(process.env.CI ?? '');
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

/** Whether a script ends well. One that runs beside another prints at its end, so that their lines do not mix. */
async function passes(title, args, { isBeside }) {
  if (!isBeside) say(title);
  const child = spawn(process.execPath, args, { cwd: root, stdio: isBeside ? ['ignore', 'pipe', 'pipe'] : 'inherit' });
  const output = isBeside ? [text(child.stdout), text(child.stderr)] : [];
  const [[status, signal], ...printed] = await Promise.all([once(child, 'close'), ...output]);
  if (signal === 'SIGINT') process.exit(130);
  if (isBeside) say([title, ...printed].join('\n').trim());
  return status === 0;
}

async function check(title, ...args) {
  if (!(await passes(title, args, { isBeside: true }))) total.failures.push(title);
}

async function checkSource() {
  await check('Checking the format', binOf('prettier'), '--check', '--log-level=warn', '.');
  await check('Linting', binOf('eslint'), '--max-warnings=0', '.');
  await check('Checking types', binOf('typescript', 'tsc'));
}

/** All of them must be clean. A clone that has the main branch is also told what each assistant gains and loses. */
async function checkOwnRules() {
  const command = [path.join(root, 'dist/cli.js'), 'check', '--strict'];
  await check("Checking this project's rules", ...command);
  const base = ['origin/main', 'main'].find((ref) => succeeds('git', ['merge-base', 'HEAD', ref], { stdio: 'ignore' }));
  if (base && fs.existsSync(path.join(root, '.git')))
    await check(`Comparing them with ${base}`, ...command, '--base', base);
}

async function suite(name, { isBeside = false } = {}) {
  const file = path.join(root, 'test-results', `${name}.json`);
  fs.rmSync(file, { force: true });
  const reporters = [`--reporter=${name === 'editor' ? 'verbose' : 'default'}`, '--reporter=json'];
  const args = ['run', `--config=${CONFIGS[name]}`, ...reporters, `--outputFile.json=${file}`, ...vitestArguments];
  const exitedCleanly = await passes(`Running the ${name} tests`, [binOf('vitest'), ...args], { isBeside });
  const result = tally(fs.existsSync(file) ? readJson(file) : undefined, { exitedCleanly, strict });
  total.passed += result.passed;
  total.skipped += result.skipped;
  total.failures.push(...result.failures.map((failure) => `${name}: ${failure.replace(root + path.sep, '')}`));
}

/** The steps that use one core run beside the unit tests, which often wait. */
async function runEverything() {
  const beside = checkOwnRules()
    .then(checkSource)
    .then(() => suite('package', { isBeside: true }));
  await suite('unit');
  await beside;
  await runOnly('editor');
}

async function runOnly(name) {
  if (name !== 'editor' || attempt('Packaging', packageVsix)) await suite(name);
}

if (only && !Object.hasOwn(CONFIGS, only)) {
  console.error(`There is no suite "${only}". Name unit, package or editor, or nothing to run every check.`);
  process.exit(2);
}

if (attempt('Installing dependencies', ensureDependencies)) {
  if (attempt('Building', build)) await (only ? runOnly(only) : runEverything());
  // They say best why a build failed.
  else if (!only) await checkSource();
}

for (const failure of total.failures) console.log(`FAILED ${failure}`);
if (total.skipped > 0) console.log(`${total.skipped} skipped, which fails in CI`);
console.log(`${total.passed} passed, ${total.failures.length} failed`);
process.exitCode = total.failures.length > 0 ? 1 : 0;
