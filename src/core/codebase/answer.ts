import type { Problem } from '../base/problems';
import { loadTokenCounter } from '../base/tokens';
import { isInside } from '../workspace/paths';
import type { MapRequest, RepositoryMap } from './codebase';
import type { RecentCommit } from './history';
import { FileIndex } from './index/fileIndex';
import type { IndexedFile } from './index/indexedFile';
import type { Job } from './job';
import { rankByCallers } from './ranking/byCallers';
import { rankByCentrality } from './ranking/byCentrality';
import { rankByQuestion } from './ranking/byQuestion';
import { calleeIn } from './ranking/callee';
import { parseQuestion } from './ranking/question';
import { shortlist } from './ranking/shortlist';
import { MapRenderer, type AskedRanking } from './rendering/render';
import type { SourceTree } from './source';

/** The part of an index that lies in some folders, for one answer. What it parses is kept by the whole. */
class NarrowedIndex extends FileIndex {
  private readonly kept: IndexedFile[];

  constructor(
    private readonly whole: FileIndex,
    private readonly covers: (path: string) => boolean,
  ) {
    super(() => Promise.resolve({ failure: 'was not parsed' }));
    this.paths = whole.paths.filter(covers);
    this.kept = whole.files.filter(({ path }) => covers(path));
    this.parse = whole.parse.bind(whole);
    this.history = whole.history.bind(whole);
  }

  override get files(): IndexedFile[] {
    return this.kept;
  }

  override get problems(): Problem[] {
    return this.whole.problems.filter(({ path }) => path === undefined || this.covers(path));
  }
}

/** Ranks the files of an index that was refreshed from `source`. The result is the same however much was parsed before. */
export async function rank(
  index: FileIndex,
  request: Omit<MapRequest, 'tokens'>,
  source: SourceTree,
  job: Job,
): Promise<AskedRanking> {
  const question = parseQuestion(request.question);
  const inPlay = new Set((request.filesInPlay ?? []).flatMap((path) => source.relative(path) ?? []));
  const callee = calleeIn(question.text);
  const callers = callee && (await rankByCallers(index, question, callee, source, job));
  if (callers) return { ...callers, question };
  const isGeneral = question.terms.size === 0;
  const matching = shortlist(index, question, inPlay, isGeneral ? [] : (await index.history(source)).commits);
  const ranking =
    isGeneral && matching.candidates.length === 0
      ? rankByCentrality(index, inPlay, source, job)
      : rankByQuestion(index, question, matching, source, job);
  return { ...(await ranking), question };
}

/** Parses the best of the files that are read so far, so that the answer finds most of its shortlist done. */
export function parseLikely(
  index: FileIndex,
  question: string,
  source: SourceTree,
  job: Job,
  commits: RecentCommit[] = [],
): Promise<void> {
  const files = shortlist(index, parseQuestion(question), new Set(), commits).candidates.map(({ file }) => file);
  // One parser, since the reading needs a core too.
  return index.parse(files.length > 0 ? files : index.files.filter(({ role }) => role === 'source'), source, job, 1);
}

export async function answer(
  whole: FileIndex,
  request: MapRequest,
  source: SourceTree,
  job: Job,
): Promise<RepositoryMap> {
  const index = narrowed(whole, source, request.folders);
  const [ranking, count] = await Promise.all([rank(index, request, source, job), loadTokenCounter()]);
  job.signal?.throwIfAborted();
  const { tokens, askedTokens = tokens } = request;
  const map = await new MapRenderer(index, ranking, source, count, request.canReadOn).render(
    asBudget(tokens),
    asBudget(askedTokens),
  );
  return { ...map, problems: [...index.problems, ...map.problems] };
}

const asBudget = (tokens: number) => (tokens > 0 ? Math.min(Math.floor(tokens), Number.MAX_SAFE_INTEGER) : 0);

/** `folders` are absolute. Without any, it is the whole index. */
function narrowed(index: FileIndex, source: SourceTree, folders: string[] = []): FileIndex {
  const inside = folders.flatMap((folder) => source.relative(folder) ?? []);
  if (folders.length === 0 || inside.includes('')) return index;
  return new NarrowedIndex(index, (path) => inside.some((folder) => isInside(folder, path, source.ignoresCase)));
}
