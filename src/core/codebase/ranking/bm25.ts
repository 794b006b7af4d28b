import { countIn, termIn, type Postings, type Vocabulary } from '../index/vocabulary';
import { termsOf, wordsIn } from '../index/words';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export const rarity = (holders: number, total: number): number =>
  Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

/** A question's terms, ready to score texts by. */
export class TermMatcher {
  private readonly terms: [string, number][];
  /** From a term's id to its place in `terms`, plus one. */
  private readonly places: Uint32Array;

  constructor(terms: Map<string, number>, vocabulary: Vocabulary) {
    this.terms = [...terms];
    this.places = new Uint32Array(vocabulary.terms.length);
    this.terms.forEach(([term], place) => {
      const id = vocabulary.idOf(term);
      if (id !== undefined) this.places[id] = place + 1;
    });
  }

  /** Matches whole identifiers, not their parts. */
  static forNames(names: string[], vocabulary: Vocabulary): TermMatcher {
    const wholes = names.flatMap((name) => wordsIn(name).flatMap((word) => termsOf(word).slice(-1)));
    return new TermMatcher(new Map(wholes.map((term) => [term, 1])), vocabulary);
  }

  /**
   * BM25, in one pass over every posting. That takes milliseconds, and spares an inverted index that each edit
   * would have to mend. `weights` are the terms' weights times their rarity.
   */
  score(texts: Postings[], lengths = texts.map((text) => text.length)) {
    const { places, terms } = this;
    const holders = new Uint32Array(terms.length);
    const hits = texts.map((postings) => {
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
    const weights = terms.map(([, weight], place) => weight * rarity(holders[place] ?? 0, texts.length));
    const meanLength = lengths.reduce((sum, length) => sum + length, 0) / texts.length || 1;
    const scores = hits.map((found, text) => {
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * (lengths[text] ?? 0)) / meanLength);
      let score = 0;
      for (let at = 0; at < found.length; at += 2) {
        const count = found[at + 1] ?? 0;
        score += ((weights[found[at] ?? 0] ?? 0) * count) / (count + damping);
      }
      return score;
    });
    return { scores, weights: new Map(terms.map(([term], place) => [term, weights[place] ?? 0])) };
  }
}

/** Scaled so that the greatest is 1. */
export function scaled(scores: number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? scores.map((score) => score / best) : scores;
}
