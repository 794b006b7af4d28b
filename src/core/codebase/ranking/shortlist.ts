import type { RecentCommit } from '../history';
import type { FileIndex } from '../index/fileIndex';
import { termIdsOf, wordsIn } from '../index/words';
import { Matches, type Terms } from './bm25';
import { changeSignals } from './changes';
import { againstSource, mixAll, signalsAt, type Columns } from './columns';
import { fileNameScores } from './fileNames';
import { folderLayoutOf } from './layout';
import { mentionSignals } from './mentions';
import type { Question } from './question';
import { best, type ScoredFile } from './ranking';
import { folderScores } from './siblings';
import { roleFactor } from './weights';

export interface Shortlist {
  /** Best first. Empty when nothing matches. */
  candidates: ScoredFile[];
  /** The question's terms, weighted by their rarity. */
  terms: Terms;
}

/** The first pass: every file, by its words, path and history. It reads no outline, so what was parsed cannot change it. */
export function shortlist(
  index: FileIndex,
  question: Question,
  inPlay: Set<string>,
  commits: RecentCommit[],
): Shortlist {
  const { files } = index;
  const { terms, proseTerms } = question;
  const layout = folderLayoutOf(files);
  const { paths } = layout;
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
    repeats: againstSource(inText.scores(terms, 4), files),
    prose: againstSource(inText.scores(proseTerms, 2), files),
    path: againstSource(pathScores, files),
    fileName: fileNameScores(layout, pathScores, inText.rarities(question.titleTerms)),
    ...mentionSignals(question.text, paths),
  };
  const columns: Columns = {
    ...matching,
    folder: folderScores(files, inText.scores(terms)),
    ...changeSignals(layout, commits, question),
    inPlay: paths.map((path) => Number(inPlay.has(path))),
  };
  const [matches, sums] = [mixAll(matching, files.length), mixAll(columns, files.length)];
  const scored = files.map((file, at) => {
    const signals = { mention: matching.mention[at] };
    return { file, at, signals, score: matches[at] ? (sums[at] ?? 0) * factorOf({ file, signals }, question) : 0 };
  });
  const candidates = best(scored).map(({ file, at, score }) => ({ file, score, signals: signalsAt(columns, at) }));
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
  return best(others.map((file, at) => ({ file, score: scores[at] ?? 0, signals: {} }))).slice(0, room);
}
