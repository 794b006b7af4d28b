import type { IndexedFile } from '../index/indexedFile';
import type { Vocabulary } from '../index/vocabulary';
import { termsOf, wordsIn } from '../index/words';
import type { Source } from '../source';
import { placesOf, SATURATION, type Terms } from './bm25';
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
  vocabulary: Vocabulary,
  source: Source,
): Promise<Columns> {
  const places = placesOf([...terms.keys()], vocabulary);
  const weights = [0, ...terms.values()];
  const wanted = pairsOf(question.title, terms);
  const passages: number[] = [];
  const pairs: Set<number>[] = [];
  const phrases: Set<string>[] = [];
  for (const { path } of files.slice(0, FILES_READ)) {
    const read = await source.read(path);
    const text = typeof read === 'string' ? read : '';
    const order: number[] = [];
    vocabulary.count(text, order);
    passages.push(bestPassage(text, order, places, weights));
    pairs.push(pairsFound(order, places, wanted));
    const lower = question.phrases.length > 0 ? text.toLowerCase() : '';
    phrases.push(new Set(question.phrases.filter((phrase) => lower.includes(phrase))));
  }
  return {
    passage: againstSource(passages, files),
    pair: shares(pairs).map(Math.tanh),
    phrase: shares(phrases).map(Math.tanh),
  };
}

/** BM25 of the best run of lines. `order` alternates a term's id and its offset. */
function bestPassage(text: string, order: number[], places: Uint32Array, weights: number[]): number {
  const counts = new Map<number, number>();
  let [best, score, end] = [0, 0, -1];
  for (let at = 0; at < order.length; at += 2) {
    const place = places[order[at] ?? 0];
    if (!place) continue;
    while ((order[at + 1] ?? 0) > end) {
      end = endOfPassage(text, end);
      score = 0;
      counts.clear();
    }
    const count = counts.get(place) ?? 0;
    counts.set(place, count + 1);
    score += (weights[place] ?? 0) * ((count + 1) / (count + 1 + SATURATION) - count / (count + SATURATION));
    best = Math.max(best, score);
  }
  return best;
}

function endOfPassage(text: string, previousEnd: number): number {
  let end = previousEnd;
  for (let line = 0; line < PASSAGE_LINES; line++) if ((end = text.indexOf('\n', end + 1)) < 0) return Infinity;
  return end;
}

const pairOf = (first: number, second: number) => first * 2 ** 24 + second;

/** Each two terms in a row, by their places. "stable fragment" then finds `STABLE_FRAGMENT`. */
function pairsOf(line: string, terms: Terms): Set<number> {
  const known = new Map([...terms.keys()].map((term, at) => [term, at + 1]));
  const places = wordsIn(line)
    .flatMap(termsOf)
    .map((term) => known.get(term) ?? 0);
  return new Set(places.flatMap((place, at) => (place === places[at - 1] ? [] : pairOf(places[at - 1] ?? 0, place))));
}

function pairsFound(order: number[], places: Uint32Array, wanted: Set<number>): Set<number> {
  const found = new Set<number>();
  for (let at = 0, previous = 0; at < order.length; at += 2) {
    const place = places[order[at] ?? 0] ?? 0;
    if (place && previous && wanted.has(pairOf(previous, place))) found.add(pairOf(previous, place));
    previous = place;
  }
  return found;
}
