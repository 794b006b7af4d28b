import { remember } from '../../memoize';
import type { FileIndex } from '../index/fileIndex';
import { termIn, type Vocabulary } from '../index/vocabulary';
import type { Job } from '../job';
import { isSecondary, type Definition } from '../outline';
import type { Source } from '../source';
import { scaled, TermMatcher } from './bm25';
import { edgesAmong, passAlong } from './graph';
import type { Question } from './question';
import { best, RANKED_FILES, type Candidate, type Ranking } from './ranking';
import { factorOf, neighbours, type Shortlist } from './shortlist';
import { mix } from './weights';

/** The second pass: parses the shortlist, and orders it by definitions, quoted phrases and references. */
export async function rankByQuestion(
  index: FileIndex,
  question: Question,
  { candidates: matching, terms }: Shortlist,
  source: Source,
  job: Job,
): Promise<Ranking> {
  const filesOf = (candidates: Candidate[]) => candidates.map(({ file }) => file);
  await index.parse(filesOf(matching), source, job);
  const room = RANKED_FILES - matching.length;
  const candidates = room > 0 ? [...matching, ...neighbours(index, matching, room)] : matching;
  const files = filesOf(candidates);
  await index.parse(files, source, job);

  const defined = files.map(({ outline }) => (outline?.definitions ?? []).filter((each) => !isSecondary(each)));
  const nameWords = defined.map((definitions) => index.vocabulary.count(definitions.map(({ name }) => name).join(' ')));
  const names = scaled(new TermMatcher(terms, index.vocabulary).score(nameWords).scores);
  const identifier = exactIdentifiers(defined, question);
  const phrase = await quotedPhrases(candidates, question, source);
  const signals = candidates.map((candidate, at) => ({
    ...candidate.signals,
    names: names[at],
    identifier: identifier[at],
    phrase: phrase[at],
  }));
  // Squared, so that the best matches decide what the graph adds.
  const seeds = scaled(signals.map(mix)).map((score) => score ** 2);
  const graph = scaled(passAlong(seeds, edgesAmong(files)));
  const ranked = files.map((file, at) => {
    const candidate = { file, signals: { ...signals[at], graph: graph[at] } };
    return { ...candidate, score: mix(candidate.signals) * factorOf(candidate, question) };
  });
  return { files: best(ranked), terms, relevance: nameRelevance(terms, question, index.vocabulary) };
}

/** A name that several candidates define is divided among them. */
function exactIdentifiers(defined: Definition[][], { identifiers }: Question): number[] {
  const named = defined.map((all) => [...new Set(all.map(({ name }) => name).filter((name) => identifiers.has(name)))]);
  const definers = new Map<string, number>();
  for (const name of named.flat()) definers.set(name, (definers.get(name) ?? 0) + 1);
  const share = (name: string) => (identifiers.get(name) ?? 0) / (definers.get(name) ?? 1);
  return named.map((names) => Math.tanh(names.reduce((sum, name) => sum + share(name), 0)));
}

async function quotedPhrases(candidates: Candidate[], { phrases }: Question, source: Source): Promise<number[]> {
  if (phrases.length === 0) return [];
  const held: string[][] = [];
  for (const { file } of candidates) {
    const text = await source.read(file.path);
    const lower = typeof text === 'string' ? text.toLowerCase() : '';
    held.push(phrases.filter((phrase) => lower.includes(phrase)));
  }
  const share = (phrase: string) => 1 / Math.sqrt(held.filter((found) => found.includes(phrase)).length);
  return held.map((found) => Math.max(0, ...found.map(share)));
}

function nameRelevance(terms: Map<string, number>, question: Question, vocabulary: Vocabulary): Ranking['relevance'] {
  const known = new Map<string, number>();
  return ({ name }) =>
    remember(known, name, () => {
      const postings = vocabulary.count(name);
      const sum = postings.reduce((all, posting) => all + (terms.get(vocabulary.terms[termIn(posting)] ?? '') ?? 0), 0);
      return (sum / Math.sqrt(postings.length || 1)) * (1 + (question.identifiers.get(name) ?? 0));
    });
}
