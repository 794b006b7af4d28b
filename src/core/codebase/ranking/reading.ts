import type { IndexedFile } from '../index/indexedFile';
import { eachTerm } from '../index/postings';
import { termIdsOf, wordsIn } from '../index/words';
import type { Source } from '../source';
import { Places, SATURATION, type Terms } from './bm25';
import { againstSource, shares, type Columns } from './columns';
import type { Question } from './question';

/** Reading costs more than any other signal, and a file further down seldom climbs to the top. */
const FILES_READ = 20;
const PASSAGE_LINES = 20;

/** An occurrence of one of the question's terms. */
interface Hit {
  place: number;
  offset: number;
  /** The place of the term just before it, or 0 if that is not the question's. */
  previous: number;
}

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
    const hits = hitsIn(text, places);
    passages.push(bestPassage(text, hits, weights));
    pairs.push(new Set(hits.map(({ previous, place }) => pairOf(previous, place)).filter((pair) => wanted.has(pair))));
    const lower = question.phrases.length > 0 ? text.toLowerCase() : '';
    phrases.push(new Set(question.phrases.filter((phrase) => lower.includes(phrase))));
  }
  return {
    passage: againstSource(passages, files),
    pair: shares(pairs).map(Math.tanh),
    phrase: shares(phrases).map(Math.tanh),
  };
}

function hitsIn(text: string, places: Places): Hit[] {
  const hits: Hit[] = [];
  let previous = 0;
  eachTerm(text, (term, offset) => {
    const place = places.of(term);
    if (place) hits.push({ place, offset, previous });
    previous = place;
  });
  return hits;
}

/** BM25 of the best run of lines. */
function bestPassage(text: string, hits: Hit[], weights: number[]): number {
  const counts = new Uint32Array(weights.length);
  let [best, score, end] = [0, 0, -1];
  for (const { place, offset } of hits) {
    if (offset > end) {
      while (offset > end) end = endOfPassage(text, end);
      score = 0;
      counts.fill(0);
    }
    const count = counts[place] ?? 0;
    counts[place] = count + 1;
    score += (weights[place] ?? 0) * ((count + 1) / (count + 1 + SATURATION) - count / (count + SATURATION));
    best = Math.max(best, score);
  }
  return best;
}

function endOfPassage(text: string, previousEnd: number): number {
  let end = previousEnd;
  for (let line = 0; line < PASSAGE_LINES; line++) if ((end = text.indexOf('\n', end + 1)) < 0) return text.length;
  return end;
}

const pairOf = (first: number, second: number) => first * 2 ** 24 + second;

/** Each two terms in a row, by their places. "stable fragment" then finds `STABLE_FRAGMENT`. */
function pairsOf(line: string, places: Places): Set<number> {
  const inOrder = wordsIn(line)
    .flatMap(termIdsOf)
    .map((term) => places.of(term));
  return new Set(
    inOrder.flatMap((place, at) => {
      const previous = inOrder[at - 1];
      return previous && previous !== place ? pairOf(previous, place) : [];
    }),
  );
}
