import type { IndexedFile } from '../index/indexedFile';
import { eachTerm } from '../index/postings';
import { termIdsIn } from '../index/words';
import type { Source } from '../source';
import { Places, SATURATION, type Terms } from './bm25';
import { againstSource, shares, type Columns } from './columns';
import type { Question } from './question';

/** Reading costs more than any other signal, and a file further down seldom climbs to the top. */
const FILES_READ = 20;
const PASSAGE_LINES = 20;

/** The signals that depend on where words stand, for the first of `files`. `terms` are weighted by their rarity. */
export async function readingSignals(
  files: IndexedFile[],
  question: Question,
  terms: Terms,
  source: Source,
): Promise<Columns> {
  const places = new Places(terms);
  const weights = [0, ...terms.values()];
  const wanted = pairsOf(question.title, places);
  const passages: number[] = [];
  const pairs: Set<number>[] = [];
  const phrases: Set<string>[] = [];
  for (const { path } of files.slice(0, FILES_READ)) {
    const read = await source.read(path);
    const text = typeof read === 'string' ? read : '';
    const { passage, found } = readThrough(text, places, weights, wanted);
    passages.push(passage);
    pairs.push(found);
    const lower = question.phrases.length > 0 ? text.toLowerCase() : '';
    phrases.push(new Set(question.phrases.filter((phrase) => lower.includes(phrase))));
  }
  return {
    passage: againstSource(passages, files),
    pair: shares(pairs).map(Math.tanh),
    phrase: shares(phrases).map(Math.tanh),
  };
}

/** BM25 of the best run of lines, and which of the `wanted` pairs the text holds. */
function readThrough(text: string, places: Places, weights: number[], wanted: Set<number>) {
  const counts = new Uint32Array(weights.length);
  const found = new Set<number>();
  let [passage, score, end, previous] = [0, 0, 0, 0];
  eachTerm(text, (term, line) => {
    const place = places.of(term);
    if (place && previous && wanted.has(pairOf(previous, place))) found.add(pairOf(previous, place));
    previous = place;
    if (!place) return;
    if (line >= end) {
      end = line - (line % PASSAGE_LINES) + PASSAGE_LINES;
      score = 0;
      counts.fill(0);
    }
    const count = counts[place] ?? 0;
    counts[place] = count + 1;
    score += (weights[place] ?? 0) * ((count + 1) / (count + 1 + SATURATION) - count / (count + SATURATION));
    passage = Math.max(passage, score);
  });
  return { passage, found };
}

const pairOf = (first: number, second: number) => first * 2 ** 24 + second;

/** Each two terms in a row, by their places. "stable fragment" then finds `STABLE_FRAGMENT`. */
function pairsOf(line: string, places: Places): Set<number> {
  const inOrder = termIdsIn(line).map((term) => places.of(term));
  return new Set(
    inOrder.flatMap((place, at) => {
      const previous = inOrder[at - 1];
      return previous && previous !== place ? pairOf(previous, place) : [];
    }),
  );
}
