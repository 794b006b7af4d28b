import type { IndexedFile } from '../index/indexedFile';
import { holds } from '../index/postings';
import { termIdsOf, type TermId } from '../index/words';
import { meaningful, type Question } from '../ranking/question';
import type { Ranking } from '../ranking/ranking';

const FILES_JUDGED = 5;
/** Of the question's terms, weighted by their rarity. */
const LEAST_SHARE = 0.25;
/** To hold only one of so many words is chance. */
const SEVERAL_WORDS = 3;

/**
 * Whether each of the best files lacks nearly all of a short question's words. Scores cannot tell, since they are
 * relative to the best match, however poor that is.
 */
export function matchesPoorly({ files, terms, calls }: Ranking, { text, isShort, identifiers }: Question): boolean {
  if (calls || !isShort) return false;
  const words = [...new Set(meaningful(text))].map((word) => ({ word, own: termIdsOf(word) }));
  const all = [...new Set(words.flatMap(({ own }) => own))];
  const weightOf = (some: TermId[]) => some.reduce((sum, term) => sum + (terms.get(term) ?? 0), 0);
  const matches = (file: IndexedFile) => {
    const held = all.filter((term) => holds(file.words, term) || holds(file.pathWords, term));
    // The words around a name from the code may be in another language, or chat.
    if (words.some(({ word, own }) => identifiers.get(word) === 1 && own.every((term) => held.includes(term))))
      return true;
    const isOfSubstance = weightOf(held) >= LEAST_SHARE * weightOf(all);
    if (words.length >= SEVERAL_WORDS) return isOfSubstance && held.length > 1;
    // A project's own subject is a common word in it, and weighs little beside a verb that no file uses.
    return isOfSubstance || held.some((term) => holds(file.pathWords, term));
  };
  return !files.slice(0, FILES_JUDGED).some(({ file }) => matches(file));
}
