import { remember } from '../../base/memoize';
import type { FileIndex } from '../index/fileIndex';
import type { IndexedFile } from '../index/indexedFile';
import { countTerms, termsIn } from '../index/postings';
import type { Job } from '../job';
import type { SourceTree } from '../source';
import { scaled, type Terms } from './bm25';
import { measurePassages, rankPassages, type Measured } from './byPassage';
import { signalsAt, againstSource, mixAll, type Columns } from './columns';
import { definitionSignals } from './definitions';
import { looseNameSignals } from './fileNames';
import { edgesAmong, passAlong } from './graph';
import type { Question } from './question';
import { best, RANKED_FILES, type ScoredFile, type Ranking } from './ranking';
import { FILES_READ, Reader, readingSignals } from './reading';
import { factorOf, neighbours, type Shortlist } from './shortlist';
import { mix, passageWeightsFor } from './weights';

/** A file's first passages hold the comment that says what it is for. */
const OPENING_PASSAGES = 3;

/** The second pass: parses the shortlist, and orders it by definitions, passages and references. */
export async function rankByQuestion(
  index: FileIndex,
  question: Question,
  { candidates: matching, terms }: Shortlist,
  source: SourceTree,
  job: Job,
): Promise<Ranking> {
  const filesOf = (candidates: ScoredFile[]) => candidates.map(({ file }) => file);
  const reader = new Reader(question, terms, source);
  // This thread reads while others parse.
  const [, readings] = await Promise.all([
    index.parse(filesOf(matching), source, job),
    reader.read(filesOf(matching).slice(0, FILES_READ)),
  ]);
  const room = RANKED_FILES - matching.length;
  const candidates = room > 0 ? [...matching, ...neighbours(index, matching, room)] : matching;
  const files = filesOf(candidates);
  await index.parse(files, source, job);

  const measured = measurePassages(readings, question, terms);
  const columns = {
    ...definitionSignals(filesOf(matching), question, terms),
    ...readingSignals(readings, question, terms),
    ...bestPassageSignals(files, measured, question),
    ...looseNameSignals(
      matching.map(({ file }) => file.path),
      question,
    ),
  };
  const signals = candidates.map((candidate, at) => ({ ...candidate.signals, ...signalsAt(columns, at) }));
  // The power lets the best matches decide what the graph adds.
  const seeds = scaled(signals.map(mix)).map((score) => score ** 4);
  const graph = scaled(passAlong(seeds, edgesAmong(files)));
  const ranked = files.map((file, at) => {
    const candidate = { file, signals: { ...signals[at], graph: graph[at] } };
    return { ...candidate, score: mix(candidate.signals) * factorOf(candidate, question) };
  });
  const ordered = best(ranked);
  const passages = await rankPassages(measured, ordered, question, terms, reader);
  return { files: ordered, passages, terms, relevance: nameRelevance(terms, question) };
}

function nameRelevance(terms: Terms, question: Question): Ranking['relevance'] {
  const known = new Map<string, number>();
  return ({ name }) =>
    remember(known, name, () => {
      const own = termsIn(countTerms(name));
      const sum = own.reduce((all, term) => all + (terms.get(term) ?? 0), 0);
      return (sum / Math.sqrt(own.length || 1)) * (1 + (question.identifiers.get(name) ?? 0));
    });
}

/** The signals that each of `files` takes from its passages. */
function bestPassageSignals(files: IndexedFile[], { passages, columns }: Measured, question: Question): Columns {
  const members = new Map(files.map((file) => [file, new Array<number>()]));
  passages.forEach(({ page }, at) => members.get(page.file)?.push(at));
  const valuesOf = (column?: ArrayLike<number>) =>
    [...members.values()].map((own) => own.map((at) => column?.[at] ?? 0));
  const most = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 0);
  const scores = mixAll(columns, passages.length, passageWeightsFor(question));
  const comments = valuesOf(columns.comments);
  return {
    definition: againstSource(valuesOf(scores).map(most), files),
    // The power leaves out all but the good matches.
    definitions: valuesOf(question.isShort ? columns.title : []).map(
      (values) => Math.log1p(values.reduce((sum, value) => sum + value ** 4, 0)) / 2,
    ),
    comment: againstSource(comments.map(most), files),
    opening: comments.map((values) => most(values.slice(0, OPENING_PASSAGES))),
  };
}
