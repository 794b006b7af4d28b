// A question says what happens in English, and code says it in its own words.
import { termIdsOf, type TermId } from '../index/words';

const wordGroups = (text: string): string[][] => text.split(',').map((group) => group.trim().split(/\s+/));

/** Stemming covers the regular verbs only. */
const VERB_OF_PARTICIPLE = new Map(
  wordGroups(
    `begun begin, bound bind, broken break, built build, caught catch, chosen choose, drawn draw, driven drive, fed feed,
    forgotten forget, found find, frozen freeze, grown grow, held hold, hidden hide, kept keep, made make,
    overridden override, overwritten overwrite, paid pay, rebuilt rebuild, rewritten rewrite, sent send, shown show,
    shrunk shrink, stolen steal, swept sweep, taken take, thrown throw, torn tear, undone undo, woken wake, written write`,
  ) as [participle: string, verb: string][],
);

const ALIKE = wordGroups(
  `start launch spawn, stop terminate kill abort, create make build construct, remove delete, find lookup locate,
  resolve solve, save store persist, send emit dispatch, check validate verify, decode deserialize, encode serialize,
  convert transform, compute calculate, run execute invoke, show display render, choose select pick, close shutdown,
  initialize init setup, fetch retrieve download, cache memoize, throw raise, copy clone, merge combine,
  folder directory dir, setting option config, argument parameter, picture photo image, database db, environment env`,
).map((words) => words.flatMap(termIdsOf));

/** The word and, if it is an irregular past participle, its verb. */
export function withVerb(word: string): string[] {
  const verb = VERB_OF_PARTICIPLE.get(word);
  return verb ? [word, verb] : [word];
}

/** The words that programmers use for the same thing as one of `terms`. */
export const wordsLike = (terms: TermId[]): TermId[] =>
  ALIKE.filter((group) => terms.some((term) => group.includes(term))).flat();

/** In "does it get saved", `get` is grammar, and would match every getter. */
export const withoutPassiveGet = (text: string): string =>
  text.replace(/\bgets? (?=([a-z]+)\b)/g, (all, next: string) =>
    next.endsWith('ed') || VERB_OF_PARTICIPLE.has(next) ? '' : all,
  );
