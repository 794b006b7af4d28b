import type { IndexedFile } from '../index/indexedFile';
import { eachTerm } from '../index/postings';
import { termIdsIn } from '../index/words';
import type { SourceTree } from '../source';
import { Places, SATURATION, type Terms } from './bm25';
import { againstSource, shares, type Columns } from './columns';
import type { Question } from './question';

/** Where the question's terms stand in a file. */
export interface TermPlaces {
  file: IndexedFile;
  text: string;
  /** Two numbers for each occurrence: its line from 1, and the term's place from 1. */
  hits: number[];
  /** The pairs of terms that stand in a row both here and in the question's first line. */
  pairs: Set<number>;
}

const PASSAGE_LINES = 20;

/** Reads each file once for a question. */
export class Reader {
  private readonly places: Places;
  private readonly wanted: Set<number>;
  private readonly readings = new Map<IndexedFile, TermPlaces>();

  constructor(
    question: Question,
    terms: Terms,
    private readonly source: SourceTree,
  ) {
    this.places = new Places(terms);
    this.wanted = pairsOf(question.title, this.places);
  }

  async read(files: IndexedFile[]): Promise<TermPlaces[]> {
    const all = [];
    for (const file of files) all.push(this.readings.get(file) ?? (await this.readOne(file)));
    return all;
  }

  private async readOne(file: IndexedFile): Promise<TermPlaces> {
    const { places, wanted } = this;
    const read = await this.source.read(file.path);
    const reading: TermPlaces = { file, text: typeof read === 'string' ? read : '', hits: [], pairs: new Set() };
    let previous = 0;
    eachTerm(reading.text, (term, line) => {
      const place = places.of(term);
      if (place) reading.hits.push(line + 1, place);
      if (place && previous && wanted.has(pairOf(previous, place))) reading.pairs.add(pairOf(previous, place));
      previous = place;
    });
    this.readings.set(file, reading);
    return reading;
  }
}

/** The signals that depend on where words stand. `terms` are weighted by their rarity. */
export function readingSignals(readings: TermPlaces[], question: Question, terms: Terms): Columns {
  const weights = [0, ...terms.values()];
  const phrases = readings.map(({ text }) => {
    const lower = question.phrases.length > 0 ? text.toLowerCase() : '';
    return new Set(question.phrases.filter((phrase) => lower.includes(phrase)));
  });
  return {
    passage: againstSource(
      readings.map(({ hits }) => bestRun(hits, weights)),
      readings.map(({ file }) => file),
    ),
    pair: shares(readings.map(({ pairs }) => pairs)).map(Math.tanh),
    phrase: shares(phrases).map(Math.tanh),
  };
}

/** BM25 of the best run of lines. */
function bestRun(hits: number[], weights: number[]): number {
  const counts = new Uint32Array(weights.length);
  let [best, score, end] = [0, 0, 0];
  for (let at = 0; at < hits.length; at += 2) {
    const line = (hits[at] ?? 0) - 1;
    const place = hits[at + 1] ?? 0;
    if (line >= end) {
      end = line - (line % PASSAGE_LINES) + PASSAGE_LINES;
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
