import { countIn, termIn, type Postings, type Vocabulary } from '../index/vocabulary';

/** Each term with its weight. */
export type Terms = Map<string, number>;

export const SATURATION = 1.2;

const rarity = (holders: number, total: number): number => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

/** From a term's id to its place among `terms`, plus one. */
export function placesOf(terms: string[], vocabulary: Vocabulary): Uint32Array {
  const places = new Uint32Array(vocabulary.terms.length);
  terms.forEach((term, place) => {
    const id = vocabulary.idOf(term);
    if (id !== undefined) places[id] = place + 1;
  });
  return places;
}

/**
 * Where some terms occur, found in one pass over every posting. That takes milliseconds, and spares an inverted index
 * that each edit would have to mend.
 */
export class Matches {
  private readonly terms: string[];
  private readonly holders: Uint32Array;
  /** For each text, pairs of a term's place and its count. */
  private readonly hits: number[][];

  constructor(
    terms: Terms,
    vocabulary: Vocabulary,
    texts: Postings[],
    private readonly lengths = texts.map((text) => text.length),
  ) {
    this.terms = [...terms.keys()];
    const places = placesOf(this.terms, vocabulary);
    const holders = (this.holders = new Uint32Array(terms.size));
    this.hits = texts.map((postings) => {
      const found: number[] = [];
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] ?? 0;
        const place = places[termIn(posting)];
        if (!place) continue;
        holders[place - 1] = (holders[place - 1] ?? 0) + 1;
        found.push(place - 1, countIn(posting));
      }
      return found;
    });
  }

  /** The weights times the terms' rarity in these texts. */
  byRarity(weights: Terms): Terms {
    const rarityAt = (place: number) => rarity(this.holders[place] ?? 0, this.hits.length);
    return new Map(this.terms.map((term, place) => [term, (weights.get(term) ?? 0) * rarityAt(place)]));
  }

  /** BM25 for each text, scaled. The higher `saturation` is, the more a repeated term counts. */
  scores(terms: Terms, saturation = SATURATION, lengthEffect = 0.75): number[] {
    const { lengths } = this;
    const weights = [...this.byRarity(terms).values()];
    const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
    const scores = this.hits.map((found, text) => {
      const damping = saturation * (1 - lengthEffect + (lengthEffect * (lengths[text] ?? 0)) / meanLength);
      let score = 0;
      for (let at = 0; at < found.length; at += 2) {
        const count = found[at + 1] ?? 0;
        score += ((weights[found[at] ?? 0] ?? 0) * count) / (count + damping);
      }
      return score;
    });
    return scaled(scores);
  }
}

/** Scaled so that the greatest is 1. */
export function scaled(scores: number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? scores.map((score) => score / best) : scores;
}
