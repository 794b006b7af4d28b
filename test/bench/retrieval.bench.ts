// How often the shipped ranker finds the file that answers a question, and shows the lines.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { rank } from '../../src/core/codebase/answer';
import { FileIndex } from '../../src/core/codebase/index/fileIndex';
import { Job } from '../../src/core/codebase/job';
import { parseQuestion } from '../../src/core/codebase/ranking/question';
import { PASSAGE_WEIGHTS, WEIGHTS } from '../../src/core/codebase/ranking/weights';
import { report } from './measure';
import { Clone, findClone } from './retrieval/clone';
import { BUDGETS, cellsOf, judge, signalsOf } from './retrieval/judge';
import { outliner } from './retrieval/outlines';
import { groupBy, mean, readLines } from './retrieval/results';

const USAGE = `npm run bench:retrieval -- CASES.jsonl CLONES_FOLDER [OPTION…]

A case is a line {"id", "repo": "owner/name", "commit", "query", "gold": [paths]}. It may add "root", the only folder
to search, and either "lines": {path: [[first, last]]} or "answer", a pattern for a line of the answering code.
A clone is named owner+name, owner__name, owner/name or name, and needs no work tree.

  --first-line       ask only each query's first line
  --both             ask the whole query, and its first line if it has several
  --no-history       rank as in a project without git
  --no-render        rank only, and measure no lines
  --outlines FOLDER  keep parsed outlines there between runs
  --weights FILE     rank each repository with the weights that retrievalFit fitted without it
  --signals FILE     write every candidate's signals there, for "npm run bench -- retrievalFit"`;

const SHORT_QUESTION_TOKENS = 2500;

const flag = { type: 'boolean' };
const value = { type: 'string' };
const options = {
  'first-line': flag,
  both: flag,
  'no-history': flag,
  'no-render': flag,
  outlines: value,
  signals: value,
  weights: value,
};

async function main() {
  const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
  const [casesFile, clones] = positionals;
  if (!casesFile?.endsWith('.jsonl')) return console.log(USAGE);
  if (!clones) throw new Error('Name the folder of clones after the cases.');
  const forms = flags.both ? ['whole', 'first line'] : [flags['first-line'] ? 'first line' : 'whole'];
  const all = readLines(casesFile);
  const results = [];
  const heldOut = flags.weights && JSON.parse(fs.readFileSync(flags.weights, 'utf8'));
  for (const [repo, cases] of groupBy(all, (each) => each.repo)) {
    const folder = findClone(clones, repo);
    if (!folder) continue;
    if (heldOut && !heldOut[repo]) throw new Error(`${flags.weights} has no weights for ${repo}.`);
    Object.assign(WEIGHTS, heldOut?.[repo].files);
    Object.assign(PASSAGE_WEIGHTS, heldOut?.[repo].passages);
    const clone = new Clone(folder);
    const index = new FileIndex(outliner(flags.outlines));
    for (const commit of clone.inOrder(cases.map((each) => each.commit))) {
      const source = clone.sourceAt(commit, !flags['no-history'], cases[0].root);
      await index.refresh(source, new Job());
      for (const each of cases.filter((other) => other.commit === commit))
        for (const form of forms.slice(0, each.query.trim().includes('\n') ? 2 : 1))
          results.push(await ask(index, source, each, form, flags));
    }
    console.error(`${repo} done after ${process.uptime().toFixed(0)} s`);
  }
  for (const [form, asked] of groupBy(results, (result) => result.form)) printTable(form, asked);
  if (!flags['no-render']) printSpending(results);
  const set = path.basename(casesFile, '.jsonl');
  if (flags.signals)
    fs.writeFileSync(flags.signals, results.map((each) => `${JSON.stringify({ set, ...each })}\n`).join(''));

  const ran = new Set(results.map(({ id }) => id));
  const lacking = all.filter(({ id }) => !ran.has(id));
  const repos = [...new Set(lacking.map(({ repo }) => repo))].join(', ');
  if (lacking.length > 0)
    fail(`${lacking.length} cases were not run: ${clones} lacks the clone or commit of ${repos}.`);
  const unshown = results.flatMap(({ id, unshown }) => unshown.map((file) => `${id}: ${file}`));
  if (unshown.length > 0) fail(`Among the ten best but not in the output:\n${unshown.join('\n')}`);
  else if (!flags['no-render']) console.log(`The ten best files were in all ${results.length} outputs.`);
}

async function ask(index, source, known, form, flags) {
  const question = form === 'whole' ? known.query : known.query.trim().split('\n')[0];
  const ranking = await rank(index, { question }, source, new Job());
  return {
    id: known.id,
    repo: known.repo,
    form,
    isShort: parseQuestion(question).isShort,
    ...(await judge(known, ranking, index, source, flags['no-render'] ? [] : BUDGETS)),
    ...(flags.signals && signalsOf(known, question, ranking)),
  };
}

function printTable(form, results) {
  const row = (name, cells) => console.log(name.padEnd(40) + cells.map((cell) => String(cell).padStart(9)).join(''));
  console.log();
  row(`Query: ${form}`, ['cases', 'first', 'top 5', 'top 10', 'NDCG@10', ...BUDGETS.map((tokens) => `in ${tokens}`)]);
  for (const [name, group] of [...groupBy(results, ({ repo }) => repo), ['all', results]]) row(name, cellsOf(group));
}

function printSpending(results) {
  for (const [isShort, group] of groupBy(results, (result) => result.isShort)) {
    const what = `${group.length} ${isShort ? 'short questions' : 'reports'}, given ${BUDGETS[0]} tokens`;
    const limit = isShort ? SHORT_QUESTION_TOKENS : undefined;
    report(`${what}, take on average`, mean(group.map(({ tokens }) => tokens)), limit, 'tokens');
    report('  A right file has an excerpt in', 100 * mean(group.map(({ quotesGold }) => +quotesGold)), undefined, '%');
  }
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

main().catch((error) => fail(`${error.message}\n\n${USAGE}`));
