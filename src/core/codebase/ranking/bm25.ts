import type { Postings } from '../index/postings';
import type { TermId } from '../index/words';

/** Each term with its weight. */
export type Terms = Map<TermId, number>;

export const SATURATION = 1.2;

const rarity = (holders: number, total: number): number => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

/** Tells a term's place among some terms, from 1. It is 0 for any other. */
export class Places {
  private readonly places: Map<TermId, number>;
  /** Most terms are none of these, and this says so faster than the map. */
  private readonly mayHold = new Uint8Array(0x4000);

  constructor(terms: Terms) {
    this.places = new Map([...terms.keys()].map((term, at) => [term, at + 1]));
    for (const term of terms.keys()) this.mayHold[term & 0x3fff] = 1;
  }

  of(term: TermId): number {
    return this.mayHold[term & 0x3fff] ? (this.places.get(term) ?? 0) : 0;
  }

  /** Skips the postings that are surely none of these. It is the hottest loop of a question, so it stands alone. */
  nextIn(postings: Postings, from: number): number {
    const { mayHold } = this;
    let at = from;
    while (at < postings.length && !mayHold[(postings[at] ?? 0) & 0x3fff]) at += 2;
    return at;
  }
}

/**
 * Where some terms occur, found in one pass over every posting. That takes milliseconds, and spares an inverted index
 * that each edit would have to mend.
 */
export class Matches {
  private readonly terms: TermId[];
  private readonly holders: Uint32Array;
  /** Three numbers for each hit: the text, the term's place from 0, and its count. */
  private readonly hits: number[] = [];

  constructor(
    terms: Terms,
    texts: Postings[],
    private readonly lengths = texts.map((text) => text.length),
  ) {
    this.terms = [...terms.keys()];
    const places = new Places(terms);
    const holders = (this.holders = new Uint32Array(terms.size));
    texts.forEach((postings, text) => {
      for (let at = places.nextIn(postings, 0); at < postings.length; at = places.nextIn(postings, at + 2)) {
        const place = places.of(postings[at] ?? 0) - 1;
        if (place < 0) continue;
        holders[place] = (holders[place] ?? 0) + 1;
        this.hits.push(text, place, postings[at + 1] ?? 0);
      }
    });
  }

  /** The weights times the terms' rarity in these texts. */
  byRarity(weights: Terms): Terms {
    const rarityAt = (place: number) => rarity(this.holders[place] ?? 0, this.lengths.length);
    return new Map(this.terms.map((term, place) => [term, (weights.get(term) ?? 0) * rarityAt(place)]));
  }

  /** Those of `wanted` that are searched for, each with its rarity from 0 to 1. */
  rarities(wanted: Terms): Terms {
    const unit = 1 / rarity(0, this.lengths.length);
    const all = this.byRarity(new Map(this.terms.map((term) => [term, unit])));
    return new Map([...all].filter(([term]) => wanted.has(term)));
  }

  /** BM25 for each text, scaled. The higher `saturation` is, the more a repeated term counts. */
  scores(terms: Terms, saturation = SATURATION, lengthEffect = 0.75): Float64Array {
    const { lengths, hits } = this;
    const weights = [...this.byRarity(terms).values()];
    const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
    const scores = new Float64Array(lengths.length);
    for (let at = 0; at < hits.length; at += 3) {
      const text = hits[at] ?? 0;
      const count = hits[at + 2] ?? 0;
      const damping = saturation * (1 - lengthEffect + (lengthEffect * (lengths[text] ?? 0)) / meanLength);
      scores[text] = (scores[text] ?? 0) + ((weights[hits[at + 1] ?? 0] ?? 0) * count) / (count + damping);
    }
    return scaled(scores);
  }
}

/** Scaled so that the greatest is 1. */
export function scaled(scores: ArrayLike<number>): Float64Array {
  let best = 0;
  for (let at = 0; at < scores.length; at++) best = Math.max(best, scores[at] ?? 0);
  return divided(scores, best);
}

export function divided(scores: ArrayLike<number>, unit: number): Float64Array {
  const result = new Float64Array(scores);
  if (unit > 0) for (let at = 0; at < result.length; at++) result[at] = (result[at] ?? 0) / unit;
  return result;
}
