import fuzzysort from 'fuzzysort';

export interface Match<T> {
  item: T;
  /** Offsets of the matched letters. */
  positions: number[];
  /** From 0 to 1. */
  score: number;
}

/** The items that hold the typed letters in order, best first. It is too slow for more than a few thousand. */
export function fuzzyMatches<T>(typed: string, items: T[], textOf: (item: T) => string): Match<T>[] {
  if (!typed.trim()) return items.map((item) => ({ item, positions: [], score: 0 }));
  const matches = items.flatMap((item) => {
    // Given a plain string, fuzzysort would keep its prepared form for ever.
    const result = fuzzysort.single(typed, fuzzysort.prepare(textOf(item)));
    return result ? [{ item, positions: [...result.indexes], score: result.score }] : [];
  });
  return matches.sort((a, b) => b.score - a.score);
}
