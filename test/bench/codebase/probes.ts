// Each of these runs in a process of its own, so that its peak memory is its own.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { JoinedCodebase } from '../../../src/core/codebase/joined';
import { languageOf } from '../../../src/core/codebase/languages/table';
import { realPathOf } from '../../../src/node/diskWorkspace';
import { WorkerCodebase } from '../../../src/node/codebase/workerCodebase';
import { percentile } from '../measure';
import { filesIn } from './trees';

export const QUESTIONS = [
  'The admin form drops the value of a field when the query is cached',
  'Why does the user token expire before the page is loaded?',
  'Order of model fields is wrong in the index',
  'Sending mail fails when the queue holds an event with no route',
  'Where is the cache key of a query made?',
];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** B: the time inside `parse` alone, on one thread, for the files that the index parses. */
export async function bareParse(root) {
  const { Language, Parser } = createRequire(__filename)('web-tree-sitter');
  await Parser.init();
  const parsers = new Map();
  const total = { milliseconds: 0, files: 0, bytes: 0 };
  for (const file of filesIn(root)) {
    const grammar = languageOf(file)?.grammar;
    const stats = fs.statSync(path.join(root, file), { throwIfNoEntry: false });
    if (!grammar || !stats?.isFile() || stats.size > 2 ** 20) continue;
    const wasm = path.join(__dirname, `grammars/tree-sitter-${grammar}.wasm`);
    if (!parsers.has(grammar)) parsers.set(grammar, new Parser().setLanguage(await Language.load(wasm)));
    const text = fs.readFileSync(path.join(root, file), 'utf8');
    total.milliseconds += await timed(() => parsers.get(grammar).parse(text).delete());
    total.files++;
    total.bytes += stats.size;
  }
  return total;
}

/** The index as the editor uses it: parsing ahead after its first answer. */
export async function editorSession(folder) {
  const root = realPathOf(folder);
  let onIdle = () => {};
  const onProgress = (progress) => progress ?? onIdle();
  const codebase = new WorkerCodebase({ policy: { root }, parseAhead: true, onProgress });
  const ask = async (question) => {
    const { files, problems } = await codebase.map({ question, tokens: 4096 });
    if (files.length === 0) throw new Error(`No answer: ${JSON.stringify(problems)}`);
    return files;
  };
  const medianOf = async (prepare, use = ask) => {
    const times = [];
    for (const [at, question] of QUESTIONS.entries()) {
      await prepare(at);
      await sleep(100);
      times.push(await timed(() => use(question)));
    }
    return percentile(times, 0.5);
  };

  // The worker keeps a process alive only while a call waits.
  const alive = setInterval(() => {}, 60_000);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  let best;
  const first = await timed(async () => ([best] = await ask(QUESTIONS[0])));
  const complete = first + (await timed(() => new Promise((resolve) => (onIdle = resolve))));
  const next = await medianOf(() => {});
  const saved = await medianOf((at) => fs.appendFileSync(`${root}/${best.path}`, '\n'.repeat(at + 1)));
  const created = await medianOf((at) => fs.writeFileSync(`${root}/created${at}.py`, 'def created(): pass\n'));
  for (const at of QUESTIONS.keys()) fs.rmSync(`${root}/created${at}.py`);
  const symbol = await medianOf(
    () => {},
    (question) => codebase.searchSymbols(question.split(' ').at(-2), 20),
  );
  const central = await timed(() => ask(''));
  await codebase.dispose();
  clearInterval(alive);
  return { first, complete, next, saved, created, symbol, central, stall: delay.max / 1e6 };
}

/** One question to every repository in `folder`, as the editor puts it in a multi-root workspace. */
export async function manyRoots(folder) {
  const parts = fs.readdirSync(folder).map((name) => {
    const root = realPathOf(path.join(folder, name));
    return { root, prefix: `${name}/`, codebase: new WorkerCodebase({ policy: { root }, parseAhead: true }) };
  });
  const milliseconds = await timed(async () => {
    const { files, problems } = await new JoinedCodebase(parts).map({ question: QUESTIONS[0], tokens: 4096 });
    if (files.length === 0 || problems.length > 0) throw new Error(`No answer: ${JSON.stringify(problems)}`);
  });
  await Promise.all(parts.map(({ codebase }) => codebase.dispose()));
  return { milliseconds };
}

/** Leaves a complete index in the cache, as an editor that has the project open does. */
export async function completeIndex(folder, cacheFolder) {
  let onIdle;
  const idle = new Promise((resolve) => (onIdle = resolve));
  const onProgress = (progress) => progress ?? onIdle();
  const codebase = new WorkerCodebase({
    policy: { root: realPathOf(folder) },
    parseAhead: true,
    onProgress,
    cacheFolder,
  });
  await codebase.map({ question: '', tokens: 0 });
  // The worker keeps a process alive only while a call waits.
  const alive = setInterval(() => {}, 60_000);
  await idle;
  clearInterval(alive);
  await codebase.dispose();
}

/** The same questions come again, and must not find their files redacted already, as a new question would not. */
export function forgetShownTexts(cacheFolder) {
  const records = fs.readdirSync(cacheFolder, { recursive: true }).filter((name) => path.basename(name) === 'clean');
  if (records.length === 0) throw new Error(`${cacheFolder} has no record of the texts that were shown`);
  for (const name of records) fs.rmSync(path.join(cacheFolder, name));
}
