import { BytePairs } from './bytePairs';
import { plural } from './text';

/** Estimates tokens. Counts add up across line ends, so a text can be budgeted piece by piece. */
export type CountTokens = (text: string) => number;

/** Assumed when a model does not tell its window. */
export const DEFAULT_WINDOW = 128_000;

/** Providers scale large images down, so one figure serves as the estimate. */
export const IMAGE_TOKENS = 1600;

export const tokensOf = (items: { tokens: number }[]): number => items.reduce((sum, { tokens }) => sum + tokens, 0);

// Byte-pair encoding is quadratic in the length of a word, so long lines are counted in pieces.
const PIECES = /[^\n]{1,400}\n{0,8}|\n{1,8}/g;
// Longer than any window, so the count only has to say "far too much".
const EXACT_UP_TO = 5_000_000;
const SAMPLE = 200_000;
// The engine hashes longer strings by their length alone.
const LONGEST_PASSAGE = 16_000;
const REMEMBERED_CHARACTERS = 10_000_000;
const ENTRY_OVERHEAD = 50;

let counter: Promise<CountTokens> | undefined;

export function loadTokenCounter(): Promise<CountTokens> {
  return (counter ??= createTokenCounter());
}

/** Where the o200k encoding splits text before it merges bytes. */
function wordPattern(): RegExp {
  const lead = String.raw`[^\r\n\p{L}\p{N}]?`;
  const upper = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
  const lower = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
  const contraction = "(?:'(?:[sSſdDmMtT]|[lL][lL]|[vVrR][eE]))?";
  const space = String.raw`\p{White_Space}`;
  const kinds = [
    `${lead}${upper}*${lower}+${contraction}`,
    `${lead}${upper}+${lower}*${contraction}`,
    String.raw`\p{N}{1,3}`,
    String.raw` ?[^${space}\p{L}\p{N}]+[\r\n/]*`,
    String.raw`${space}*[\r\n]+`,
    `${space}+(?![^${space}])`,
    `${space}+`,
  ];
  return new RegExp(kinds.join('|'), 'gu');
}

/** With dashes, curly quotes and the ellipsis, which count as any other punctuation. */
const ASCII = /^[^\x80-\u200f\u2028-\uffff]*$/;
/** The same for ASCII, in which most code is written. It takes a fraction of the time to compile and to run. */
const ASCII_WORDS =
  /[^\r\nA-Za-z\d]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:'(?:[sSdDmMtT]|[lL][lL]|[vVrR][eE]))?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+/g;

/** It remembers the texts that it has counted, so private text gets a counter that is dropped afterwards. */
export async function createTokenCounter(): Promise<CountTokens> {
  const pairs = await BytePairs.of((await import('token-table')).default);
  let words: RegExp | undefined;
  const wordsOf = (piece: string) => piece.match(ASCII.test(piece) ? ASCII_WORDS : (words ??= wordPattern())) ?? [];
  const countPiece = remembering((piece) => wordsOf(piece).reduce((sum, word) => sum + pairs.count(word), 0));
  const countPieces = (text: string) =>
    (text.match(PIECES) ?? []).reduce((total, piece) => total + countPiece(piece), 0);
  const countPassage = remembering(countPieces);

  const count: CountTokens = (text) => {
    if (text.length > EXACT_UP_TO) return Math.ceil((count(text.slice(0, SAMPLE)) * text.length) / SAMPLE);
    return text.length <= LONGEST_PASSAGE ? countPassage(text) : countPieces(text);
  };
  return count;
}

/** Starts afresh when full: keeping a least-recently-used order cost more than all the rest of a reload. */
function remembering(count: CountTokens): CountTokens {
  const known = new Map<string, number>();
  let size = 0;
  return (text) => {
    let tokens = known.get(text);
    if (tokens !== undefined) return tokens;
    if ((size += text.length + ENTRY_OVERHEAD) > REMEMBERED_CHARACTERS) {
      known.clear();
      size = 0;
    }
    // A slice keeps its whole parent string alive, so the key is a copy.
    known.set(structuredClone(text), (tokens = count(text)));
    return tokens;
  };
}

export function formatTokens(tokens: number): string {
  return `~${plural(tokens, 'token')}`;
}
