import { termsOf, wordsIn } from '../index/words';
import type { Terms } from './bm25';
import { fileStemOf, nameTermsAt, type Layout } from './layout';
import { meaningful, type Question } from './question';

const SUBJECT_WORDS = 2;

/**
 * How well the question's first line names each file, from 0 to 1. "inspectdb" says much and "utils" little, so a term
 * counts by its `rarity` in the project's text, from 0 to 1. Only the paths that match at all are looked at.
 */
export function fileNameScores(layout: Layout, pathScores: Float64Array, rarity: Terms): Float64Array {
  return pathScores.map((pathScore, at) => {
    if (pathScore === 0) return 0;
    const all = nameTermsAt(layout, at);
    const named = all.filter((term) => rarity.has(term));
    const sum = named.reduce((total, term) => total + (rarity.get(term) ?? 0), 0);
    return ((sum * named.length) / (all.length || 1) ** 2) ** 2;
  });
}

/** How loosely each file is named by the question's first words: "loads" finds `loader`, and "utility" `utils`. */
export function subjectScores(paths: string[], { title, isShort }: Question): number[] {
  // A report's title names the symptom more often than the file.
  if (!isShort) return [];
  const subject = meaningful(title).flatMap(partsOf).slice(0, SUBJECT_WORDS);
  return paths.map((path) => {
    const parts = wordsIn(fileStemOf(path)).flatMap(partsOf);
    return parts.reduce((sum, part) => sum + likeness(part, subject) / parts.length, 0);
  });
}

/** The stems of a word's parts, without the endings that make a noun of a verb. */
function partsOf(word: string): string[] {
  const terms = termsOf(word);
  const parts = terms.length > 1 ? terms.slice(0, -1) : terms;
  return parts.map((part) => part.replace(/(?<=...)[eo]r$/, '').replace(/(?<=..)(.)\1$/, '$1'));
}

/** 1 for one of `words`, and less for the start of one, or for what starts with one. */
function likeness(part: string, words: string[]): number {
  if (words.includes(part)) return 1;
  if (part.length >= 3 && words.some((word) => word.startsWith(part))) return 0.6;
  return words.some((word) => word.length >= 4 && part.startsWith(word)) ? 0.4 : 0;
}
