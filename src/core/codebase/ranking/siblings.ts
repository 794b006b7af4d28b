import type { IndexedFile } from '../index/indexedFile';
import { scaled } from './bm25';
import { folderLayoutOf } from './layout';

const BEST_IN_FOLDER = 3;

/** For each file, the mean score of the best source files in its folder. A fault often lies beside its symptom. */
export function folderScores(files: IndexedFile[], scores: Float64Array): Float64Array {
  const means = new Float64Array(files.length);
  for (const members of folderLayoutOf(files).folders) {
    const own = members.filter((at) => files[at]?.role === 'source').map((at) => scores[at] ?? 0);
    const best = own.sort((a, b) => b - a).slice(0, BEST_IN_FOLDER);
    const mean = best.reduce((sum, score) => sum + score, 0) / (best.length || 1);
    for (const at of members) means[at] = mean;
  }
  return scaled(means);
}
