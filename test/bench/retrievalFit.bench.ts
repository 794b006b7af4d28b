// Fits the ranking's weights to the signals that the retrieval benchmark wrote, and tests them on unseen repositories.
import { FITTED } from '../../src/core/codebase/ranking/weights';
import { fit, placeOf } from './retrieval/fit';
import { groupBy, readLines, within } from './retrieval/results';

const USAGE = `npm run bench -- retrievalFit SIGNALS.jsonl… [--without-each]

Write the signals with "npm run bench:retrieval -- CASES.jsonl CLONES_FOLDER --both --signals SIGNALS.jsonl".
--without-each also shows what leaving out each signal costs.`;

const FOLDS = 5;
const names = Object.keys(FITTED);

function questionOf({ set, form, repo, gold, candidates }) {
  const rows = candidates.flatMap(({ factor, signals }) => names.map((name) => factor * (signals[name] ?? 0)));
  const isGold = candidates.map(({ path }) => gold.includes(path));
  return { group: `${set}, ${form}`, repo, rows: Float64Array.from(rows), isGold };
}

/** Whole repositories are dealt out, largest first, each to the smallest fold. */
function foldsOf(questions) {
  const folds = Array.from({ length: FOLDS }, () => []);
  for (const own of [...groupBy(questions, ({ repo }) => repo).values()].sort((a, b) => b.length - a.length))
    folds.sort((a, b) => a.length - b.length)[0].push(...own);
  return folds;
}

function heldOut(questions, used) {
  const folds = foldsOf(questions);
  return folds.flatMap((fold) => {
    const weights = fit(folds.filter((other) => other !== fold).flat(), used);
    return fold.map((question) => ({ group: question.group, place: placeOf(question, weights) }));
  });
}

function figures(results) {
  const places = results.map(({ place }) => place);
  return `${within(places, 1)} / ${within(places, 5)}`;
}

function main(files) {
  const questions = files.flatMap(readLines).map(questionOf);
  const all = names.map(() => true);
  const weights = fit(questions, all);
  console.log(names.map((name, at) => `  ${name}: ${weights[at].toFixed(2)},`).join('\n'));
  const unseen = heldOut(questions, all);
  console.log(`\n${'First / top 5'.padEnd(32)}fitted on all  repositories held out`);
  for (const [group, own] of groupBy(questions, (question) => question.group)) {
    const fitted = figures(own.map((question) => ({ place: placeOf(question, weights) })));
    console.log(group.padEnd(32) + fitted.padEnd(15) + figures(unseen.filter((result) => result.group === group)));
  }
  console.log('all'.padEnd(47) + figures(unseen));
  if (!process.argv.includes('--without-each')) return;
  for (const name of names) {
    const others = names.map((other) => other !== name);
    console.log(`without ${name}`.padEnd(47) + figures(heldOut(questions, others)));
  }
}

const files = process.argv.slice(2).filter((word) => word.endsWith('.jsonl'));
if (files.length > 0) main(files);
else console.log(USAGE);
