import type { FileIndex } from '../index/fileIndex';
import { scaled, TermMatcher } from './bm25';
import { mentionsIn } from './mentions';
import type { Question } from './question';
import { best, type Candidate } from './ranking';
import { mix, roleFactor } from './weights';

export interface Shortlist {
  /** Empty when nothing matches. */
  candidates: Candidate[];
  terms: Map<string, number>;
}

/** A test that matches well points at the code it uses, even when its penalty keeps it from being ranked. */
const WITNESSES = 3;
/** In terms. Larger files are no likelier. */
const FULL_SIZE = 20_000;

/** The first pass: every file, by its words and its path. It reads no outline, so what was parsed cannot change it. */
export function shortlist(index: FileIndex, question: Question, inPlay: Set<string>): Shortlist {
  const { files, vocabulary } = index;
  const matcher = new TermMatcher(question.terms, vocabulary);
  const { scores, weights } = matcher.score(
    files.map((file) => file.words),
    files.map((file) => file.length),
  );
  const text = scaled(scores);
  const path = scaled(matcher.score(files.map((file) => file.pathWords)).scores);
  const mentions = mentionsIn(
    question.text,
    files.map((file) => file.path),
  );
  const matching = files.flatMap((file, at): Candidate[] => {
    const found = { text: text[at] ?? 0, path: path[at] ?? 0, mention: mentions.get(file.path) ?? 0 };
    if (mix(found) === 0) return [];
    const size = found.text * Math.min(1, Math.log1p(file.length) / Math.log(FULL_SIZE));
    const signals = { ...found, size, inPlay: Number(inPlay.has(file.path)) };
    return [{ file, signals, score: mix(signals) * factorOf({ file, signals }, question) }];
  });
  const witnesses = best(matching.filter(({ file }) => file.role === 'test' && file.language)).slice(0, WITNESSES);
  const candidates = new Map([...best(matching), ...witnesses].map((candidate) => [candidate.file, candidate]));
  return { candidates: [...candidates.values()], terms: weights };
}

/** A file that a one-line question names is wanted whatever its role. A long report names many, as in a traceback. */
export function factorOf({ file, signals }: Omit<Candidate, 'score'>, question: Question): number {
  const factor = roleFactor(file.role, question);
  return signals.mention === 1 && !question.text.includes('\n') ? Math.max(1, factor) : factor;
}

/** When few files match, the source files that probably define what the best of them use. */
export function neighbours(index: FileIndex, candidates: Candidate[], room: number): Candidate[] {
  const { vocabulary } = index;
  const listed = new Set(candidates.map(({ file }) => file));
  const others = index.files.filter((file) => file.role === 'source' && file.language && !listed.has(file));
  const used = candidates.slice(0, 3).flatMap(({ file }) => file.outline?.references ?? []);
  const { scores } = TermMatcher.forNames(used, vocabulary).score(others.map((file) => file.words));
  return best(others.map((file, at) => ({ file, score: scores[at] ?? 0, signals: {} }))).slice(0, room);
}
