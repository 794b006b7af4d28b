// Fits the weights of files and of passages to the signals that the retrieval benchmark wrote.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { FITTED, PASSAGE_WEIGHTS } from '../../src/core/codebase/ranking/weights';
import { fit } from './retrieval/fit';
import { groupBy, readLines } from './retrieval/results';

const USAGE = `npm run bench -- retrievalFit SIGNALS.jsonl… [--held-out WEIGHTS.json]

Write the signals with "npm run bench:retrieval -- CASES.jsonl CLONES_FOLDER --both --signals SIGNALS.jsonl".
--held-out also writes, for each repository, weights fitted without it. The retrieval benchmark's --weights reads them.`;

const FOLDS = 5;
const [fileSignals, passageSignals] = [FITTED, PASSAGE_WEIGHTS].map(Object.keys);

function choiceOf(options, names) {
  const rows = options.flatMap(({ factor = 1, signals }) => names.map((name) => factor * (signals[name] ?? 0)));
  return { rows: Float64Array.from(rows), isGold: options.map(({ isGold }) => isGold) };
}

const questionOf = ({ set, repo, isShort, candidates, passages }) => ({
  set,
  repo,
  isShort,
  files: choiceOf(candidates, fileSignals),
  passages: choiceOf(passages, passageSignals),
});

/** Whole repositories are dealt out, largest first, each to the smallest fold. */
function foldsOf(questions) {
  const folds = Array.from({ length: FOLDS }, () => []);
  for (const own of [...groupBy(questions, ({ repo }) => repo).values()].sort((a, b) => b.length - a.length))
    folds.sort((a, b) => a.length - b.length)[0].push(...own);
  return folds;
}

/** A report's title asks where to mend, and a question where to read. The few questions must not drown in the titles. */
function passagesWithSetsAlike(questions) {
  return [...groupBy(questions, ({ set }) => set).values()].flatMap((own) =>
    own.map(({ passages }) => ({ ...passages, worth: 1 / own.length })),
  );
}

/** The passages of short questions and of reports each start from the weights that suit both. */
function weightsFor(questions) {
  const fitAll = (part, signals) =>
    fit(
      questions.map((question) => question[part]),
      signals.map(() => 0),
    );
  const [files, both] = [fitAll('files', fileSignals), fitAll('passages', passageSignals)];
  const kinds = [true, false].map((kind) =>
    fit(passagesWithSetsAlike(questions.filter(({ isShort }) => isShort === kind)), both),
  );
  const rounded = (weight) => Number(weight.toFixed(2));
  return {
    files: Object.fromEntries(fileSignals.map((name, at) => [name, rounded(files[at])])),
    passages: Object.fromEntries(passageSignals.map((name, at) => [name, kinds.map((kind) => rounded(kind[at]))])),
  };
}

function main(files, heldOutFile) {
  const questions = files.flatMap((file) => readLines(file).map(questionOf));
  console.log(weightsFor(questions));
  if (!heldOutFile) return;
  const folds = foldsOf(questions);
  const byRepo = folds.flatMap((fold) => {
    const weights = weightsFor(folds.filter((other) => other !== fold).flat());
    return fold.map(({ repo }) => [repo, weights]);
  });
  fs.writeFileSync(heldOutFile, JSON.stringify(Object.fromEntries(byRepo)));
}

const { values, positionals } = parseArgs({
  options: { 'held-out': { type: 'string' } },
  allowPositionals: true,
  strict: false,
});
const files = positionals.filter((word) => word.endsWith('.jsonl'));
if (files.length > 0) main(files, values['held-out']);
else console.log(USAGE);
