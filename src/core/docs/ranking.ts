import { eachTerm, termsIn } from '../codebase/index/postings';
import { termIdsIn, wordsIn, type TermId } from '../codebase/index/words';
import { Matches, SATURATION, scaled, type Terms } from '../codebase/ranking/bm25';
import { parseQuestion, type Question } from '../codebase/ranking/question';
import { passageTextOf, type CountedPassage, type Document } from './document';

export interface Ranked {
  /** Best first. Empty when no word of the question occurs. */
  passages: CountedPassage[];
  /** The question's terms, weighted by their rarity. */
  terms: Terms;
}

interface Scored {
  passage: CountedPassage;
  score: number;
}

const WEIGHTS = { words: 1, title: 0.35, context: 0.15, nearness: 0.5, name: 0.4 };
/** What such a passage keeps of its score, or such a word of its weight. */
const SHARES = { aside: 0.6, unexplained: 0.8, repeated: 0.5, asking: 0.3 };
const LENGTH_EFFECT = 0.5;
/** In terms. A shorter passage gains nothing by it. */
const SHORTEST = 30;
/** The share of their terms that two passages have in common. */
const ALIKE = 0.7;
/** So many are read again, for what counts of words cannot tell. */
const SHORTLIST = 150;
/** In terms. */
const NEAR = 12;
/** A passage with less of the best one's score is not worth its room. */
const LEAST_SHARE = 0.3;
/** People ask with these words whatever they are after. */
const ASKING = new Set(termIdsIn('make get use turn want need way possible work explain tell show'));
/** One file, or a folder with one for each version. */
const HISTORY =
  /(^|\/)(change(s|log)|history|news|releases?|release[-_]notes)\b[^/]*\/?$|\/(changelogs?|releases|release[-_]notes|whatsnew)\/[^/]+\/?$/i;
const ASKS_FOR_HISTORY = /\b(change[ds]?|changelog|new in|releas|deprecat|remov|migrat|upgrad|since|v?\d+\.\d)/i;

/** `aside` are the documents that are less likely to be meant. */
export function rankDocsPassages(documents: Document[], written: string, aside: Set<Document>): Ranked {
  const question = parseQuestion(written);
  for (const [term, weight] of question.terms) if (ASKING.has(term)) question.terms.set(term, weight * SHARES.asking);
  const all = documents.flatMap(({ passages }) => passages);
  const inWords = new Matches(
    question.terms,
    all.map(({ words }) => words),
    all.map(({ length }) => Math.max(length, SHORTEST)),
  );
  const terms = inWords.byRarity(question.terms);
  // A word that is common in the text says little in a heading too.
  const scoresIn = (field: 'title' | 'context') =>
    new Matches(
      terms,
      all.map((passage) => passage[field]),
    ).scores(terms);
  const words = inWords.scores(question.terms, SATURATION, LENGTH_EFFECT);
  const [title, context] = [scoresIn('title'), scoresIn('context')];
  const wantsHistory = ASKS_FOR_HISTORY.test(question.text);
  const lesser = new Set(documents.filter((each) => aside.has(each) || (!wantsHistory && HISTORY.test(each.source))));
  const priorOf = ({ document, isExplained }: CountedPassage) =>
    (lesser.has(document) ? SHARES.aside : 1) * (isExplained ? 1 : SHARES.unexplained);

  const shortlist = all
    .map((passage, at) => {
      const score =
        WEIGHTS.words * (words[at] ?? 0) + WEIGHTS.title * (title[at] ?? 0) + WEIGHTS.context * (context[at] ?? 0);
      return { passage, score: score && score * priorOf(passage) };
    })
    .filter(({ score }) => score > 0)
    .sort(bestFirst)
    .slice(0, SHORTLIST);
  const nearness = scaled(
    shortlist.map(({ passage }) => nearnessIn(passageTextOf(passage, passage.document.lines), terms)),
  );
  shortlist.forEach((each, at) => {
    const more = WEIGHTS.nearness * (nearness[at] ?? 0) + WEIGHTS.name * namedBy(question, each.passage);
    each.score += more * priorOf(each.passage);
  });
  lowerRepeats(shortlist.sort(bestFirst));
  const least = LEAST_SHARE * (shortlist[0]?.score ?? 0);
  const kept = shortlist.filter(({ score }) => score >= least).sort(bestFirst);
  return { terms, passages: kept.map(({ passage }) => passage) };
}

const bestFirst = (a: Scored, b: Scored) => b.score - a.score;

/** An API has many near twins, such as `get`, `head` and their async forms, and they would fill the answer. */
function lowerRepeats(ranked: Scored[]): void {
  const better: Set<TermId>[] = [];
  for (const each of ranked) {
    const own = termsIn(each.passage.words);
    const isLike = (other: Set<TermId>) => {
      const shared = own.reduce((sum, term) => sum + Number(other.has(term)), 0);
      return shared > ALIKE * (own.length + other.size - shared);
    };
    if (better.some(isLike)) each.score *= SHARES.repeated;
    better.push(new Set(own));
  }
}

/** The weight of the most terms that stand close together. */
export function nearnessIn(text: string, terms: Terms): number {
  const lastSeen = new Map<number, number>();
  let [place, best] = [0, 0];
  eachTerm(text, (term) => {
    place++;
    if (!terms.has(term)) return;
    lastSeen.set(term, place);
    let weight = 0;
    for (const [other, seen] of lastSeen) if (place - seen < NEAR) weight += terms.get(other) ?? 0;
    best = Math.max(best, weight);
  });
  return best;
}

/** 1 if the passage is headed by a name that the question writes as code. */
function namedBy({ identifiers }: Question, { trail, document }: CountedPassage): number {
  const heading = document.lines[(trail.at(-1) ?? 0) - 1]?.slice(0, 200).split('(')[0] ?? '';
  return Number(wordsIn(heading).some((word) => identifiers.get(word) === 1));
}
