import { termIdsOf } from './words';

/** For each UTF-16 unit: 1 in a word, -1 outside, 0 until it is first met. */
const kinds = new Int8Array(65536);

const classify = (code: number): number =>
  (kinds[code] = /[\p{L}\p{M}\p{N}\p{Cs}_]/u.test(String.fromCharCode(code)) ? 1 : -1);

// A word's entry: two hashes, a tally for the caller, how many terms it has, and then their ids.
export const TALLY = 2;
export const TERM_COUNT = 3;
export const TERMS = 4;

/**
 * Remembers each word's terms. Every byte of a project passes through `scan`, so a word is recognised by two hashes,
 * without making a string, and is split and stemmed only the first time.
 */
export class Lexicon {
  entries = new Int32Array(2 ** 16);
  /** Two numbers for each word that the last scan found: the start of its entry, and its offset in the text. */
  found = new Int32Array(0);
  words = 0;
  /** Open addressing. A slot holds the start of an entry, which is never 0. */
  private slots = new Int32Array(2 ** 14);
  private end = 1;

  /** Returns how much of `found` it filled. */
  scan(text: string): number {
    const { length } = text;
    if (this.found.length <= length) this.found = new Int32Array(2 * length + 2);
    const [found, known] = [this.found, kinds];
    let filled = 0;
    for (let at = 0; at < length; at++) {
      const start = at;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      for (; at < length; at++) {
        const code = text.charCodeAt(at);
        if ((known[code] || classify(code)) < 0) break;
        first = Math.imul(first ^ code, 0x01000193);
        second = Math.imul(second + code, 0x5bd1e995) ^ (second >>> 15);
      }
      if (at === start) continue;
      found[filled++] = this.slots[this.slotOf(first, second)] || this.learn(text.slice(start, at), first, second);
      found[filled++] = start;
    }
    return filled;
  }

  private slotOf(first: number, second: number): number {
    const { slots, entries } = this;
    const mask = slots.length - 1;
    for (let slot = (first ^ (first >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot] ?? 0;
      if (entry === 0 || (entries[entry] === first && entries[entry + 1] === second)) return slot;
    }
  }

  private learn(word: string, first: number, second: number): number {
    const terms = termIdsOf(word);
    const entry = this.end;
    this.end += TERMS + terms.length;
    if (this.end > this.entries.length) {
      const larger = new Int32Array(2 * this.end);
      larger.set(this.entries);
      this.entries = larger;
    }
    const { entries } = this;
    entries[entry] = first;
    entries[entry + 1] = second;
    entries[entry + TERM_COUNT] = terms.length;
    terms.forEach((term, at) => (entries[entry + TERMS + at] = term));
    this.slots[this.slotOf(first, second)] = entry;
    if (2 * ++this.words > this.slots.length) this.grow();
    return entry;
  }

  private grow(): void {
    const { entries } = this;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let entry = 1; entry < this.end; entry += TERMS + (entries[entry + TERM_COUNT] ?? 0))
      this.slots[this.slotOf(entries[entry] ?? 0, entries[entry + 1] ?? 0)] = entry;
  }
}
