import { compareText } from '../../base/text';
import type { IndexedFile } from '../index/indexedFile';
import type { Definition } from '../outline';
import type { Passage } from '../passages/passage';
import type { Terms } from './bm25';
import type { Signals } from './weights';

export interface ScoredFile {
  file: IndexedFile;
  score: number;
  signals: Signals;
}

export interface RankedPassage {
  passage: Passage;
  /** The logarithm of its odds of being the one that is wanted. */
  score: number;
  /** What the score was made of, for fitting. */
  signals?: () => Record<string, number>;
}

export interface Ranking {
  /** Best first. */
  files: ScoredFile[];
  /** Best first. Empty when files are ranked by centrality. */
  passages: RankedPassage[];
  /** The question's terms, weighted by their rarity. Empty when files are ranked by centrality. */
  terms: Terms;
  /** How much a definition deserves to be shown, judged by its name. */
  relevance(definition: Definition): number;
  /** Every place where the name is called, when that was the question. */
  calls?: { name: string; sites: { path: string; line: number }[] };
}

export const RANKED_FILES = 50;
/** A question's files are all read and parsed, which is most of its cost. One further down seldom climbs to the top. */
export const SHORTLISTED_FILES = 20;
/** So many of the best passages lift what they call, are followed if they are aliases, and are shown whatever their size. */
export const LEADERS = 5;

const byScore = (a: ScoredFile, b: ScoredFile): number => b.score - a.score || compareText(a.file.path, b.file.path);

/** The best, in order. Vendored and generated files follow the project's own unless the question names them. */
export function best<T extends ScoredFile>(candidates: T[], most = RANKED_FILES): T[] {
  const isBehind = ({ file, signals }: ScoredFile) => file.role === 'foreign' && signals.mention !== 1;
  const ceiling =
    0.99 * (candidates.reduce((top, each) => (isBehind(each) ? top : Math.max(top, each.score)), 0) || Infinity);
  const held = candidates.map((each) => (each.score > ceiling && isBehind(each) ? { ...each, score: ceiling } : each));
  // Sorting bare numbers is quick, and leaves few to be sorted by score and path.
  const least = new Float64Array(held.map(({ score }) => score)).sort().at(-most) ?? 0;
  return held
    .filter(({ score }) => score > 0 && score >= least)
    .sort(byScore)
    .slice(0, most);
}
