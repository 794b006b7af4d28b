// npm run bench -- codebase [REPOSITORY] [--growth]: the index's speed and memory. It works on a copy.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { bareParse, editorSession, forgetShownTexts, manyRoots, QUESTIONS } from './codebase/probes';
import { addBundles, addWorktree, copy, copyTenTimes, filesIn, generate } from './codebase/trees';
import { percentile, report } from './measure';

const GENERATED_FILES = 3000;
const ROUNDS = 5;
const TINY_REPOSITORIES = 30;
const PROBES = { bareParse, editorSession, manyRoots };
const PRINT_PEAK = `if (require('node:worker_threads').isMainThread)
  process.on('exit', () => console.error('\\n' + process.resourceUsage().maxRSS));`;

/** The floor: ripgrep counts the question's words in each of the project's files. Undefined without `rg`. */
function searchWithRipgrep(root) {
  const patterns = QUESTIONS[0].split(' ').flatMap((word) => (word.length > 3 ? ['-e', word] : []));
  const args = ['--no-config', '--hidden', '--glob=!.git', '--ignore-case', '--count-matches', ...patterns, '.'];
  const start = performance.now();
  const { error, status, stderr } = spawnSync('rg', args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity });
  if (error?.code === 'ENOENT') return undefined;
  // Status 1 means that nothing matched.
  if (status !== 0 && status !== 1) throw error ?? new Error(`rg ended with status ${status}: ${stderr}`);
  return performance.now() - start;
}

function benchmark(scratch, repository, withGrowth) {
  const [root, large, cache, hook] = ['tree', 'large', 'cache', 'peak.cjs'].map((name) => path.join(scratch, name));
  fs.writeFileSync(hook, PRINT_PEAK);
  const run = (script, args, { cold }) => {
    if (cold) fs.rmSync(cache, { recursive: true, force: true });
    const options = { encoding: 'utf8', env: { ...process.env, XDG_CACHE_HOME: cache } };
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, ['-r', hook, script, ...args], options);
    if (status !== 0) throw new Error(stderr);
    const peak = Number(stderr.trim().split('\n').at(-1)) / 1024;
    return { ...JSON.parse(stdout), process: performance.now() - start, peak };
  };
  const probe = (name, tree) => run(__filename, [`--probe=${name}`, tree], { cold: true });
  const commandLine = (tree, cold, question = QUESTIONS[0]) => {
    const result = run(path.join(__dirname, 'cli.js'), ['map', question, '--json', '--cwd', tree], { cold });
    if (!result.text) throw new Error(`No answer: ${JSON.stringify(result.problems)}`);
    return result;
  };
  const measure = (tree) => {
    const cold = commandLine(tree, true);
    // The command line parses only what its question needs, so another question finds files to parse.
    const partial = commandLine(tree, false, QUESTIONS[1]);
    const editor = probe('editorSession', tree);
    forgetShownTexts(cache);
    const warm = commandLine(tree, false, QUESTIONS[2]);
    const again = commandLine(tree, false, QUESTIONS[2]);
    const peak = Math.max(...[cold, partial, warm, editor].map((result) => result.peak));
    return { ...editor, cold: cold.process, partial: partial.process, warm: warm.process, again: again.process, peak };
  };

  const inNewWorktree = () => {
    const remove = addWorktree(root, path.join(scratch, 'worktree'));
    const { process: milliseconds } = commandLine(path.join(scratch, 'worktree'), false, QUESTIONS[3]);
    remove();
    return milliseconds;
  };

  const withBundles = () => {
    const bundles = addBundles(root);
    const { process: milliseconds } = commandLine(root, true);
    fs.rmSync(bundles, { recursive: true });
    return milliseconds;
  };

  if (repository) copy(repository, root);
  else generate(root, GENERATED_FILES);
  // A machine's speed drifts, so each round has its own B.
  const rounds = Array.from({ length: ROUNDS }, () => {
    const { milliseconds: bare, files, bytes } = probe('bareParse', root);
    const usual = { bare, files, bytes, ripgrep: searchWithRipgrep(root), ...measure(root) };
    return { ...usual, worktree: inNewWorktree(), bundled: withBundles() };
  });
  const median = (valueOf) => percentile(rounds.map(valueOf), 0.5);
  const usual = (key) => median((round) => round[key]);
  const [{ files, bytes }] = rounds;
  console.log(`${filesIn(root).length} files, of which ${files} are code (${(bytes / 1e6).toFixed(1)} MB)`);
  console.log(`Medians of ${ROUNDS} rounds`);
  report('B, a bare parse on one thread', usual('bare'));
  const inB = (what, key, limit?) =>
    report(
      `${what} (${usual(key).toFixed(0)} ms)`,
      median((round) => round[key] / round.bare),
      limit,
      'B',
    );
  if (rounds[0].ripgrep === undefined) console.log('The floor is skipped: rg (ripgrep) is not installed');
  else inB('The floor, rg searching the same files', 'ripgrep');
  inB('First answer, no cache, command line', 'cold', 0.5);
  inB('First answer, no cache, editor', 'first', 0.5);
  const added = median((round) => (round.bundled - round.cold) / round.bare);
  report('Added to a first answer by twenty minified 900 KB bundles', added, 0.05, 'B');
  inB('Complete index', 'complete', 1.5);
  inB('Answer in a new process, complete index cached', 'warm', 0.15);
  inB('The same question again, in a new process', 'again');
  inB('Answer in a new process, cache left by other questions', 'partial', 0.15);
  inB('First answer in a new worktree, complete index cached by the first', 'worktree', 0.2);
  inB('Next question', 'next', 0.015);
  inB('After one file is saved', 'saved', 0.015);
  inB('After one file is created', 'created');
  inB('Symbol search', 'symbol');
  inB('Map with no question, index complete', 'central');
  const most = (key) => Math.max(...rounds.map((round) => round[key]));
  report('Peak memory, the most of any round', most('peak'), 350, 'MB');
  report('Longest stall of the calling thread', most('stall'), 50);

  const tiny = path.join(scratch, 'tiny');
  for (let at = 0; at < TINY_REPOSITORIES; at++) generate(path.join(tiny, `repository${at}`), 3);
  const many = probe('manyRoots', tiny);
  report(`One question to ${TINY_REPOSITORIES} repositories of three files`, many.milliseconds);
  report('Its peak memory', many.peak, 250, 'MB');

  if (withGrowth) {
    if (repository) copyTenTimes(repository, large);
    else generate(large, 10 * GENERATED_FILES);
    const tenfold = measure(large);
    const rows = { cold: 'first answer', complete: 'complete index', warm: 'cache warm', next: 'next question' };
    for (const [key, what] of Object.entries({ ...rows, saved: 'after a save', peak: 'peak memory' }))
      report(`At ten times the files, ${what} (${tenfold[key].toFixed(0)})`, tenfold[key] / usual(key), 12, 'times');
  }
  console.log(`Load average over the last minute: ${os.loadavg()[0].toFixed(1)}`);
}

const words = process.argv.slice(2);
const folder = words.find((word) => !word.startsWith('--'));
const probe = PROBES[words[0]?.replace('--probe=', '')];
if (probe) probe(folder).then((result) => console.log(JSON.stringify(result)));
else {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-'));
  try {
    benchmark(scratch, folder && path.resolve(process.env.INIT_CWD ?? '', folder), words.includes('--growth'));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
