import { termIdsOf, wordsIn } from '../index/words';
import type { Terms } from './bm25';
import { moduleOf } from './mentions';

/**
 * How well the question's first line names each file, from 0 to 1. "inspectdb" says much and "utils" little, so a term
 * counts by its `rarity` in the project's text, from 0 to 1. Only the paths that match at all are looked at.
 */
export function fileNameScores(paths: string[], pathScores: Float64Array, rarity: Terms): Float64Array {
  return pathScores.map((pathScore, at) => {
    if (pathScore === 0) return 0;
    const module = moduleOf(paths[at] ?? '');
    const all = termIdsOf(wordsIn(module.slice(module.lastIndexOf('/') + 1)).join('_'));
    const named = all.flatMap((term) => rarity.get(term) ?? []);
    const sum = named.reduce((total, each) => total + each, 0);
    return ((sum * named.length) / (all.length || 1) ** 2) ** 2;
  });
}
