import { termsOf } from './words';

/** One number for each distinct term of a text: the term's id in the high 24 bits, its count in the low 8. */
export type Postings = Uint32Array;

export const termIn = (posting: number): number => posting >>> 8;
export const countIn = (posting: number): number => posting & 255;
export const postingOf = (term: number, count: number): number => (term << 8) | count;

const MAX_TERMS = 2 ** 24 - 1;
const SLOT = 3;
const [UNKNOWN, LETTER, OTHER] = [0, 1, 2];
const characterClasses = new Uint8Array(65536);

function isLetter(code: number): boolean {
  if (characterClasses[code] === UNKNOWN)
    characterClasses[code] = /[\p{L}\p{M}\p{N}\p{Cs}_]/u.test(String.fromCharCode(code)) ? LETTER : OTHER;
  return characterClasses[code] === LETTER;
}

/**
 * Numbers the terms of a project. Every byte of it passes through `count`, so a word is recognised by two hashes,
 * without making a string, and is split and stemmed only the first time.
 */
export class Vocabulary {
  private readonly ids = new Map<string, number>();
  /** Open addressing. A slot holds two hashes and an offset into `termLists`. */
  private slots = new Int32Array(SLOT * 4096);
  private words = 0;
  /** For each known word, how many terms it has and then their ids. Offset 0 marks an empty slot. */
  private readonly termLists = [0];
  private counts: Uint8Array;

  constructor(readonly terms: string[] = []) {
    terms.forEach((term, id) => this.ids.set(term, id));
    this.counts = new Uint8Array(terms.length + 4096);
  }

  idOf(term: string): number | undefined {
    return this.ids.get(term);
  }

  /** `order` receives each term's id and its word's offset, as they stand in the text. */
  count(text: string, order?: number[]): Postings {
    const { termLists } = this;
    const seen: number[] = [];
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      for (let code; at < text.length && isLetter((code = text.charCodeAt(at))); at++) {
        first = Math.imul(first ^ code, 0x01000193);
        second = Math.imul(second + code, 0x5bd1e995) ^ (second >>> 15);
      }
      if (at === start) continue;
      const list = this.slots[this.slotOf(first, second) + 2] || this.learn(text.slice(start, at), first, second);
      for (let item = list + 1, last = list + (termLists[list] ?? 0); item <= last; item++) {
        const id = termLists[item] ?? 0;
        order?.push(id, start);
        const count = this.counts[id] ?? 0;
        if (count === 0) seen.push(id);
        if (count < 255) this.counts[id] = count + 1;
      }
    }
    const postings = new Uint32Array(seen.length);
    seen.forEach((id, at) => {
      postings[at] = postingOf(id, this.counts[id] ?? 0);
      this.counts[id] = 0;
    });
    return postings;
  }

  private slotOf(first: number, second: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let probe = (first ^ (first >>> 16)) & mask; ; probe = (probe + 1) & mask) {
      const slot = probe * SLOT;
      if (slots[slot + 2] === 0 || (slots[slot] === first && slots[slot + 1] === second)) return slot;
    }
  }

  private learn(word: string, first: number, second: number): number {
    const list = this.termLists.push(0) - 1;
    // A slice keeps the whole file alive, so the word is copied.
    for (const term of termsOf(` ${word}`.slice(1))) {
      const id = this.ids.get(term) ?? this.add(term);
      if (id !== undefined) this.termLists.push(id);
    }
    this.termLists[list] = this.termLists.length - list - 1;
    if (++this.words * 2 * SLOT > this.slots.length) this.grow();
    this.place(first, second, list);
    return list;
  }

  private add(term: string): number | undefined {
    if (this.terms.length >= MAX_TERMS) return undefined;
    const id = this.terms.push(term) - 1;
    this.ids.set(term, id);
    if (id >= this.counts.length) {
      const larger = new Uint8Array(id * 2);
      larger.set(this.counts);
      this.counts = larger;
    }
    return id;
  }

  private place(first: number, second: number, list: number): void {
    const slot = this.slotOf(first, second);
    this.slots[slot] = first;
    this.slots[slot + 1] = second;
    this.slots[slot + 2] = list;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += SLOT) {
      const list = old[slot + 2];
      if (list) this.place(old[slot] ?? 0, old[slot + 1] ?? 0, list);
    }
  }
}
