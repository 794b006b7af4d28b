import { holds } from '../index/postings';
import { termIdsOf } from '../index/words';
import { meaningful, type Question } from '../ranking/question';
import type { Ranking } from '../ranking/ranking';

const FILES_JUDGED = 5;
const LEAST_SHARE = 0.25;

/**
 * Whether each of the best files lacks nearly all of the question's words, weighted by their rarity. Scores cannot tell,
 * since they are relative to the best match, however poor that is.
 */
export function matchesPoorly({ files, terms, calls }: Ranking, { text, isShort }: Question): boolean {
  if (calls || !isShort) return false;
  const own = [...new Set(meaningful(text).flatMap(termIdsOf))];
  const weightOf = (some: typeof own) => some.reduce((sum, term) => sum + (terms.get(term) ?? 0), 0);
  return files.slice(0, FILES_JUDGED).every(({ file }) => {
    const held = own.filter((term) => holds(file.words, term) || holds(file.pathWords, term));
    return weightOf(held) < LEAST_SHARE * weightOf(own);
  });
}
