import { Lexicon, TALLY, TERM_COUNT, TERMS } from './lexicon';
import type { TermId } from './words';

/** Two numbers for each distinct term of a text: its id, and how often it occurs. */
export type Postings = Int32Array;

const MAX_COUNT = 255;
/** A lexicon only saves time, so a full one is dropped. */
const MAX_LEXICON = 8_000_000;
let lexicon = new Lexicon();

function scan(text: string): number {
  if (lexicon.end > MAX_LEXICON) lexicon = new Lexicon();
  return lexicon.scan(text);
}

export function countTerms(text: string): Postings {
  const filled = scan(text);
  const { entries, found } = lexicon;
  // Words repeat, so they are counted first. The distinct ones gather at the start of `found`.
  let distinct = 0;
  let mostTerms = 0;
  for (let at = 0; at < filled; at += 2) {
    const entry = found[at] ?? 0;
    const tally = entries[entry + TALLY] ?? 0;
    entries[entry + TALLY] = tally + 1;
    if (tally > 0) continue;
    found[distinct++] = entry;
    mostTerms += entries[entry + TERM_COUNT] ?? 0;
  }
  tallies.reset(mostTerms);
  for (let word = 0; word < distinct; word++) {
    const entry = found[word] ?? 0;
    const end = entry + TERMS + (entries[entry + TERM_COUNT] ?? 0);
    for (let at = entry + TERMS; at < end; at++) tallies.add(entries[at] ?? 0, entries[entry + TALLY] ?? 0);
    entries[entry + TALLY] = 0;
  }
  return tallies.postings();
}

/** Visits each occurrence of a term, with its line, counted from 0. `visit` must not read another text. */
export function eachTerm(text: string, visit: (term: TermId, line: number) => void): void {
  const filled = scan(text);
  const { entries, found } = lexicon;
  for (let word = 0; word < filled; word += 2) {
    const entry = found[word] ?? 0;
    const end = entry + TERMS + (entries[entry + TERM_COUNT] ?? 0);
    for (let at = entry + TERMS; at < end; at++) visit(entries[at] ?? 0, found[word + 1] ?? 0);
  }
}

export const termsIn = (postings: Postings): TermId[] => [...postings].filter((_, at) => at % 2 === 0);

export function holds(postings: Postings, term: TermId): boolean {
  for (let at = 0; at < postings.length; at += 2) if (postings[at] === term) return true;
  return false;
}

/** How many terms the text has. */
export function lengthOf(postings: Postings): number {
  let length = 0;
  for (let at = 1; at < postings.length; at += 2) length += postings[at] ?? 0;
  return length;
}

/** Adds up counts by term, several times faster than a `Map`. */
class Tallies {
  private pairs = new Int32Array(0);
  /** Open addressing. A slot holds the place of a count in `pairs`, which is never 0. */
  private slots = new Int32Array(0);
  private mask = 0;
  private filled = 0;

  reset(mostTerms: number): void {
    const size = 2 ** (33 - Math.clz32(mostTerms));
    if (this.slots.length < size) [this.slots, this.pairs] = [new Int32Array(size), new Int32Array(size)];
    else this.slots.fill(0, 0, size);
    this.mask = size - 1;
    this.filled = 0;
  }

  add(term: TermId, count: number): void {
    const { slots, pairs, mask } = this;
    let slot = term & mask;
    while (slots[slot] && pairs[(slots[slot] ?? 0) - 1] !== term) slot = (slot + 1) & mask;
    const place = slots[slot];
    if (place) pairs[place] = Math.min(MAX_COUNT, (pairs[place] ?? 0) + count);
    else {
      pairs[this.filled++] = term;
      slots[slot] = this.filled;
      pairs[this.filled++] = Math.min(MAX_COUNT, count);
    }
  }

  postings(): Postings {
    return this.pairs.slice(0, this.filled);
  }
}

const tallies = new Tallies();
