import { eachTerm } from '../codebase/index/postings';
import { wordsIn } from '../codebase/index/words';
import { Matches, SATURATION, type Terms } from '../codebase/ranking/bm25';
import { parseQuestion, type Question } from '../codebase/ranking/question';
import { textOf, type CountedPassage, type Document } from './document';

export interface Ranked {
  /** Best first. Empty when no word of the question occurs. */
  passages: CountedPassage[];
  /** The question's terms, weighted by their rarity. */
  terms: Terms;
}

const WEIGHTS = { words: 1, title: 0.35, context: 0.15, nearness: 0.5, name: 0.4 };
const LENGTH_EFFECT = 0.5;
/** So many are read again, for what counts of words cannot tell. */
const SHORTLIST = 150;
/** In terms. */
const NEAR = 12;
/** A passage with less of the best one's score is not worth its room. */
const LEAST_SHARE = 0.3;
const HISTORY = /(^|\/)(change(s|log)|history|news|releases?|release[-_]notes)\b[^/]*\/?$/i;
const ASKS_FOR_HISTORY = /\b(change[ds]?|changelog|new in|releas|deprecat|remov|migrat|upgrad|since|v?\d+\.\d)/i;

export function rankPassages(documents: Document[], written: string): Ranked {
  const question = parseQuestion(written);
  const all = documents.flatMap(({ passages }) => passages);
  const inWords = new Matches(
    question.terms,
    all.map(({ words }) => words),
    all.map(({ length }) => length),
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
  const priors = new Map(documents.map((each) => [each, !wantsHistory && HISTORY.test(each.source) ? 0.6 : 1]));

  const shortlist = all
    .map((passage, at) => {
      const score =
        WEIGHTS.words * (words[at] ?? 0) + WEIGHTS.title * (title[at] ?? 0) + WEIGHTS.context * (context[at] ?? 0);
      return { passage, score: score * (priors.get(passage.document) ?? 1) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, SHORTLIST);
  const nearness = shortlist.map(({ passage }) => nearnessIn(textOf(passage, passage.document.lines), terms));
  const nearest = Math.max(...nearness) || 1;
  const ranked = shortlist
    .map(({ passage, score }, at) => {
      const more = (WEIGHTS.nearness * (nearness[at] ?? 0)) / nearest + WEIGHTS.name * namedBy(question, passage);
      return { passage, score: score + more * (priors.get(passage.document) ?? 1) };
    })
    .sort((a, b) => b.score - a.score);
  const least = LEAST_SHARE * (ranked[0]?.score ?? 0);
  return { terms, passages: ranked.filter(({ score }) => score >= least).map(({ passage }) => passage) };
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
