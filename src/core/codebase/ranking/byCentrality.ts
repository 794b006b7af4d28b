import type { FileIndex } from '../index/fileIndex';
import type { Job } from '../job';
import type { SourceTree } from '../source';
import { scaled } from './bm25';
import { centrality, edgesAmong } from './graph';
import { best, type Ranking } from './ranking';
import { roleFactor } from './weights';

const IN_PLAY_FACTOR = 10;
const README_PLACE = 5;

/** Ranks by what the project's own source uses most. Tests and vendored code have no say. */
export async function rankByCentrality(
  index: FileIndex,
  inPlay: Set<string>,
  source: SourceTree,
  job: Job,
): Promise<Ranking> {
  const all = index.files;
  const files = all.filter((file) => file.role === 'source');
  await index.parse(files, source, job);
  const edges = edgesAmong(files);
  const priorOf = (path: string) => (inPlay.has(path) ? IN_PLAY_FACTOR : 1);
  const prior = files.map(({ path, outline }) => priorOf(path) * (outline?.definitions.length ? 1 : 0.7));
  const ranks = new Map(centrality(prior, edges).map((rank, at) => [files[at], rank]));
  const readmeRank = 0.99 * ([...ranks.values()].sort((a, b) => b - a).at(Math.min(README_PLACE, ranks.size) - 1) ?? 1);
  const scores = scaled(
    all.map((file) => {
      if (/^readme(\.\w+)?$/i.test(file.path)) return readmeRank;
      return ranks.get(file) ?? (priorOf(file.path) * roleFactor(file.role)) / file.path.split('/').length;
    }),
  );
  const ranked = best(all.map((file, at) => ({ file, score: scores[at] ?? 0, signals: {} })));
  await index.parse(
    ranked.map(({ file }) => file),
    source,
    job,
  );

  const uses = new Map<string, number>();
  for (const { name, weight } of edges) uses.set(name, (uses.get(name) ?? 0) + weight);
  return { files: ranked, passages: [], terms: new Map(), relevance: ({ name }) => uses.get(name) ?? 0 };
}
