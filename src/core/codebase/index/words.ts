const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}ー';
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const ASCII_PARTS = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const PARTS = new RegExp(
  `[${UNSPACED}]+|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]+|(?:(?![${UNSPACED}])[\\p{Lo}\\p{Lm}\\p{M}])+|\\p{N}+`,
  'gu',
);
/** One part, in a script that has letter case, and so spaces. */
const ONE_PART = /^\p{Lu}?\p{Ll}+$/u;
/** Longer ASCII words are hashes and encoded data. */
const LONGEST_WORD = 80;

const ASCII_WORD = /^\w*$/;
/** Unicode does not split these into a letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i' };

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];

const isOnePart = (word: string) => word.length > 1 && word.length <= LONGEST_WORD && ONE_PART.test(word);

/** Names in code seldom have the accents that a question has. The marks of Indic and East Asian scripts are letters, and stay. */
function withoutAccents(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[ßæœøłđı]/giu, (letter) => {
      const plain = PLAIN_LETTERS[letter.toLowerCase()] ?? letter;
      return letter === letter.toLowerCase() ? plain : plain.toUpperCase();
    })
    .normalize('NFC');
}

/** What a word is found by: its stemmed parts and, if it has several, the whole. `getUsers` gives get, user, getusers. */
export function termsOf(written: string): string[] {
  const word = ASCII_WORD.test(written) ? written : withoutAccents(written);
  if (isOnePart(word)) return [stem(word)];
  const isAscii = ASCII_WORD.test(word);
  if (isAscii && word.length > LONGEST_WORD) return [];
  const parts = word.match(isAscii ? ASCII_PARTS : PARTS) ?? [];
  const terms: string[] = [];
  for (const part of parts) {
    if (!isAscii && STARTS_UNSPACED.test(part)) for (const pair of pairsIn(part)) terms.push(pair);
    else if (/^\d/.test(part) ? part.length >= 3 && part.length <= 5 : part.length > 1) terms.push(stem(part));
  }
  if (parts.length > 1 && word.length <= LONGEST_WORD) terms.push(parts.join('').toLowerCase());
  return terms;
}

/**
 * A 30-bit hash stands for a term, so no list of terms is kept. In a project of a million terms, one in a thousand
 * shares its id, and then matches a little where it should not.
 */
export type TermId = number;

export const termIdsOf = (word: string): TermId[] => termsOf(word).map(idOf);

export function termIdsIn(text: string): TermId[] {
  if (ASCII_WORD.test(text)) return termIdsOf(text);
  // Each new word of a project comes through here, and `flatMap` is slow.
  const ids: TermId[] = [];
  for (const word of wordsIn(text)) for (const term of termsOf(word)) ids.push(idOf(term));
  return ids;
}

function idOf(term: string): TermId {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < term.length; at++) {
    hash = Math.imul(hash ^ term.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0x85ebca6b) >>> 2;
}

/** Scripts that do not mark where a word ends are matched by overlapping pairs of letters. */
function pairsIn(run: string): string[] {
  const letters = [...run];
  return letters.length === 1 ? letters : letters.slice(1).map((letter, at) => `${letters[at]}${letter}`);
}

/** Strips English inflection only: a full stemmer merges words that code keeps apart, such as `general` and `generator`. */
function stem(part: string): string {
  const word = part.toLowerCase();
  if (word.length < 4 || word.length > LONGEST_WORD) return word;
  // Most words end in none of these letters, and are spared the slower patterns.
  if (!'sdgne'.includes(word.charAt(word.length - 1))) return word;
  const singular = /[sd]$/.test(word) ? word.replace(/(?<=..)ie[sd]$/, 'y').replace(/(?<![su])s$/, '') : word;
  const root = /[gdn]$/.test(singular) && /^(.*[aeiouy].*?)(?:ing|(?<!e)ed|(?<=..[ts])ion)$/.exec(singular)?.[1];
  const base = root && root.length > 2 ? root.replace(/(?<=..)([^aeioulsfz])\1$/, '$1') : singular;
  return base.length > 3 && base.endsWith('e') ? base.slice(0, -1) : base;
}
