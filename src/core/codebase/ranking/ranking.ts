import { compareText } from '../../text';
import type { IndexedFile } from '../index/indexedFile';
import type { Definition } from '../outline';
import type { Signals } from './weights';

export interface Candidate {
  file: IndexedFile;
  score: number;
  signals: Signals;
}

export interface Ranking {
  /** Best first. */
  files: Candidate[];
  /** The question's terms, weighted by their rarity. Empty when files are ranked by centrality. */
  terms: Map<string, number>;
  /** How much a definition deserves to be shown, judged by its name. */
  relevance(definition: Definition): number;
}

export const RANKED_FILES = 50;

export const byScore = (a: Candidate, b: Candidate): number =>
  b.score - a.score || compareText(a.file.path, b.file.path);

/** The best, in order. Vendored and generated files follow the project's own unless the question names them. */
export function best<T extends Candidate>(candidates: T[]): T[] {
  const isBehind = ({ file, signals }: Candidate) => file.role === 'foreign' && signals.mention !== 1;
  const sorted = candidates.filter(({ score }) => score > 0).sort(byScore);
  const ceiling = (sorted.find((candidate) => !isBehind(candidate))?.score ?? Infinity) * 0.99;
  return sorted
    .map((candidate) =>
      isBehind(candidate) && candidate.score > ceiling ? { ...candidate, score: ceiling } : candidate,
    )
    .sort(byScore)
    .slice(0, RANKED_FILES);
}
