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
import { subjectScores } from './fileNames';
import { edgesAmong, passAlong } from './graph';
import type { Question } from './question';
import { best, SHORTLISTED_FILES, type ScoredFile, type Ranking } from './ranking';
import { Reader, readingSignals } from './reading';
import { factorOf, neighbours, type Shortlist } from './shortlist';
import { mix, passageWeightsFor } from './weights';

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
  const [, readings] = await Promise.all([index.parse(filesOf(matching), source, job), reader.read(filesOf(matching))]);
  const room = SHORTLISTED_FILES - matching.length;
  const candidates = room > 0 ? [...matching, ...neighbours(index, matching, room)] : matching;
  const files = filesOf(candidates);
  await index.parse(files, source, job);

  const measured = measurePassages(readings, question, terms);
  const columns = {
    ...definitionSignals(filesOf(matching), question, terms),
    ...readingSignals(readings, question, terms),
    ...bestPassageSignals(files, measured, question),
    subject: subjectScores(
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
  const bestOf = (values: ArrayLike<number> = []) => {
    const most = new Map<IndexedFile, number>();
    passages.forEach(({ page: { file } }, at) => most.set(file, Math.max(most.get(file) ?? 0, values[at] ?? 0)));
    return againstSource(
      files.map((file) => most.get(file) ?? 0),
      files,
    );
  };
  return {
    definition: bestOf(mixAll(columns, passages.length, passageWeightsFor(question))),
    comment: bestOf(columns.comments),
  };
}
