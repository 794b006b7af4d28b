import { LRUCache } from 'lru-cache';

/** Estimates tokens. Counts add up across line ends, so a text can be budgeted piece by piece. */
export type CountTokens = (text: string) => number;

/** Assumed when a model does not tell its window. */
export const DEFAULT_WINDOW = 128_000;

// Byte-pair encoding is quadratic in the length of a word, so long lines are counted in pieces.
const PIECES = /[^\n]{1,400}\n{0,8}|\n{1,8}/g;
// Longer than any window, so the count only has to say "far too much".
const EXACT_UP_TO = 5_000_000;
const SAMPLE = 200_000;

let counter: Promise<CountTokens> | undefined;

export function loadTokenCounter(): Promise<CountTokens> {
  return (counter ??= createCounter());
}

async function createCounter(): Promise<CountTokens> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const asPlainText = { disallowedSpecial: new Set<string>() };
  const known = new LRUCache<string, number>({ max: 60_000 });

  const count: CountTokens = (text) => {
    if (text.length > EXACT_UP_TO) return Math.ceil((count(text.slice(0, SAMPLE)) * text.length) / SAMPLE);
    let total = 0;
    for (const piece of text.match(PIECES) ?? []) {
      let tokens = known.get(piece);
      // A slice keeps its whole parent string alive, so the key is a copy.
      if (tokens === undefined) known.set(structuredClone(piece), (tokens = countTokens(piece, asPlainText)));
      total += tokens;
    }
    return total;
  };
  return count;
}

export function formatTokens(tokens: number): string {
  return `~${tokens.toLocaleString('en-US')} ${tokens === 1 ? 'token' : 'tokens'}`;
}
