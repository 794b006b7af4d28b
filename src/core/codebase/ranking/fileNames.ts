import { termsOf, wordsIn } from '../index/words';
import type { Terms } from './bm25';
import type { Columns } from './columns';
import { fileStemOf, nameTermsAt, type Layout } from './layout';
import { meaningful, type Question } from './question';

const SUBJECT_WORDS = 2;
const MOST_WORDS = 40;

/**
 * How well the question's first line names each file, from 0 to 1. "inspectdb" says much and "utils" little, so a term
 * counts by its `rarity` in the project's text, from 0 to 1. Only the paths that match at all are looked at.
 */
export function fileNameScores(layout: Layout, pathScores: Float64Array, rarity: Terms): Float64Array {
  return pathScores.map((pathScore, at) => {
    if (pathScore === 0) return 0;
    const all = nameTermsAt(layout, at);
    const named = all.flatMap((term) => rarity.get(term) ?? []);
    const sum = named.reduce((total, each) => total + each, 0);
    return ((sum * named.length) / (all.length || 1) ** 2) ** 2;
  });
}

/** Looser matches of the first line with the names of a few files: "loads" finds `loader`, and "utility" `utils`. */
export function looseNameSignals(paths: string[], { title, isShort }: Question): Columns {
  // A report says enough without them, and its title names the symptom more often than the file.
  if (!isShort) return {};
  const inOrder = meaningful(title).slice(0, MOST_WORDS).flatMap(partsOf);
  const words = [...inOrder, ...inOrder.slice(1).map((word, at) => `${inOrder[at]}${word}`)];
  const names = paths.map((path) => wordsIn(fileStemOf(path)).flatMap(partsOf));
  const holders = (part: string) => names.filter((parts) => parts.includes(part)).length;
  return {
    nameParts: names.map((parts) => {
      const matched = parts.filter((part) => likeness(part, words) > 0);
      const sum = matched.reduce((all, part) => all + likeness(part, words) / Math.sqrt(holders(part)), 0);
      return (sum * matched.length) / (parts.length || 1);
    }),
    subject: names.map((parts) =>
      parts.reduce((sum, part) => sum + likeness(part, inOrder.slice(0, SUBJECT_WORDS)) / parts.length, 0),
    ),
  };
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
