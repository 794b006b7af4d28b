import type { RecentCommit } from '../history';
import type { FileIndex } from '../index/fileIndex';
import type { IndexedFile } from '../index/indexedFile';
import { termIdsOf, wordsIn } from '../index/words';
import { Matches, SATURATION, scaled, type Terms } from './bm25';
import { againstSource, mixAll, signalsAt, type Columns } from './columns';
import { fileNameScores } from './fileNames';
import { columnOf, folderLayoutOf, placesChangedBy, type Layout } from './layout';
import { mentionedPaths, withoutFramesAndImports } from './mentions';
import type { Question } from './question';
import { best, SHORTLISTED_FILES, type ScoredFile } from './ranking';
import { roleFactor } from './weights';

export interface Shortlist {
  /** Best first. Empty when nothing matches. */
  candidates: ScoredFile[];
  /** The question's terms, weighted by their rarity. */
  terms: Terms;
}

const RECENT_COMMITS = 1000;
const BEST_IN_FOLDER = 3;

/** The first pass: every file, by its words, path and history. It reads no outline, so what was parsed cannot change it. */
export function shortlist(
  index: FileIndex,
  question: Question,
  inPlay: Set<string>,
  commits: RecentCommit[],
): Shortlist {
  const { files } = index;
  const { terms } = question;
  const layout = folderLayoutOf(files);
  const inText = new Matches(
    terms,
    files.map((file) => file.words),
    files.map((file) => file.length),
  );
  const inPath = new Matches(
    terms,
    files.map((file) => file.pathWords),
  );
  const pathScores = inPath.scores(terms);
  const matching = {
    text: againstSource(inText.scores(terms, 2, 0.3), files),
    path: againstSource(pathScores, files),
    fileName: fileNameScores(layout, pathScores, inText.rarities(question.titleTerms)),
    mention: columnOf(layout, mentionedPaths(withoutFramesAndImports(question.text), layout.paths)),
  };
  const columns: Columns = {
    ...matching,
    folder: folderScores(files, inText.scores(terms)),
    ...changeSignals(layout, commits, question),
    inPlay: columnOf(
      layout,
      [...inPlay].map((path) => [path, 1]),
    ),
  };
  const [matches, sums] = [mixAll(matching, files.length), mixAll(columns, files.length)];
  const [scores, ownScores] = [new Float64Array(files.length), new Float64Array(files.length)];
  const scoredAt = (file: IndexedFile, at: number) => ({ file, at, signals: { mention: matching.mention[at] } });
  files.forEach((file, at) => {
    if (!matches[at]) return;
    const score = (scores[at] = (sums[at] ?? 0) * factorOf(scoredAt(file, at), question));
    if (file.role !== 'foreign') ownScores[at] = score;
  });
  // Thousands of files match, and none can be chosen that so many of the project's own surpass.
  const least = ownScores.sort().at(-SHORTLISTED_FILES) ?? 0;
  const scored: (ScoredFile & { at: number })[] = [];
  files.forEach((file, at) => {
    const score = scores[at] ?? 0;
    if (score > 0 && score >= least) scored.push({ ...scoredAt(file, at), score });
  });
  const candidates = best(scored, SHORTLISTED_FILES).map(({ file, at, score }) => ({
    file,
    score,
    signals: signalsAt(columns, at),
  }));
  return { candidates, terms: inText.byRarity(terms) };
}

/** A file that a one-line question names is wanted whatever its role. A long report names many, as in a traceback. */
export function factorOf({ file, signals }: Omit<ScoredFile, 'score'>, question: Question): number {
  const factor = roleFactor(file.role, question);
  return signals.mention === 1 && !question.text.includes('\n') ? Math.max(1, factor) : factor;
}

/** When few files match, the source files that probably define what the best of them use. */
export function neighbours(index: FileIndex, candidates: ScoredFile[], room: number): ScoredFile[] {
  const listed = new Set(candidates.map(({ file }) => file));
  const others = index.files.filter((file) => file.role === 'source' && file.language && !listed.has(file));
  const used = candidates.slice(0, 3).flatMap(({ file }) => file.outline?.references ?? []);
  // A word's last term is the whole of it.
  const wholes = new Map(
    used
      .flatMap(wordsIn)
      .flatMap((word) => termIdsOf(word).slice(-1))
      .map((term) => [term, 1]),
  );
  const scores = new Matches(
    wholes,
    others.map((file) => file.words),
  ).scores(wholes);
  return best(
    others.map((file, at) => ({ file, score: scores[at] ?? 0, signals: {} })),
    room,
  );
}

/** How much each file was changed by commits whose subjects resemble the question. */
function changeSignals(layout: Layout, commits: RecentCommit[], { terms }: Question): Columns {
  const subjects = commits.map(({ subject }) => subject);
  const [all, recent] = [new Float64Array(layout.paths.length), new Float64Array(layout.paths.length)];
  new Matches(terms, subjects).scores(terms, SATURATION, 0.5).forEach((likeness, age) => {
    const commit = commits[age];
    if (likeness === 0 || !commit) return;
    const files = placesChangedBy(layout, commit);
    // The powers let the few commits on the same subject outweigh the many that share a word.
    const share = (likeness * likeness * likeness) / Math.sqrt(files.length);
    for (const file of files) {
      all[file] = (all[file] ?? 0) + share * likeness;
      if (age < RECENT_COMMITS) recent[file] = (recent[file] ?? 0) + share * 10;
    }
  });
  return { commits: scaled(all), recentCommits: recent.map((sum) => Math.log1p(sum) / 4) };
}

/** For each file, the mean score of the best source files in its folder. A fault often lies beside its symptom. */
function folderScores(files: IndexedFile[], scores: Float64Array): Float64Array {
  const means = new Float64Array(files.length);
  const isMatch = (at: number) => scores[at] !== 0 && files[at]?.role === 'source';
  for (const members of folderLayoutOf(files).folders) {
    // Most folders have no match.
    if (!members.some(isMatch)) continue;
    const own = members.filter((at) => files[at]?.role === 'source').map((at) => scores[at] ?? 0);
    const best = own.sort((a, b) => b - a).slice(0, BEST_IN_FOLDER);
    const mean = best.reduce((sum, score) => sum + score, 0) / (best.length || 1);
    for (const at of members) means[at] = mean;
  }
  return scaled(means);
}
