import { termIdsOf, wordsIn } from '../index/words';
import type { Terms } from './bm25';
import { framesIn } from './mentions';
import { reportPartsOf, type Parts } from './report';
import { withoutPassiveGet, withVerb, wordsLike } from './vocabulary';

/** Whether the question is after a kind of file, names it in passing, or neither. */
export type Interest = 'asked' | 'mentioned' | 'none';

export interface Question {
  text: string;
  /** Each term with its weight. Empty when the question names nothing to search for. */
  terms: Terms;
  /** The first line, and its terms. */
  title: string;
  titleTerms: Terms;
  /** Each `owner.name`, in lower case. */
  members: Set<string>;
  /** Each word as written, with how much it looks like code, from 0 to 1. */
  identifiers: Map<string, number>;
  /** Quoted runs of several words, in lower case. */
  phrases: string[];
  /** Its longer lines after the first, trimmed, which may have been copied from the code. */
  codeLines: Set<string>;
  /** A traceback's frames, innermost first. `words` holds the names of the file and the function. */
  frames: { words: Set<string>; line: number }[];
  /** One sentence or a few, unlike a report. */
  isShort: boolean;
  tests: Interest;
  docs: Interest;
}

const wordSet = (words: string) => new Set(words.split(/\s+/));
const STOP_WORDS = wordSet(`a about also am an and any are as at be because been but by can could did do does for from
  had happen happens has have here how i if in into is it its just me my of on or our please should so some than that the their them
  then there these they this those to us was we were what when where which while who why will with would you your`);
/** A question made of these alone is about the whole project. */
const OVERVIEW_WORDS = wordSet(`project repo repository codebase code overview explain describe summarize summarise
  summary tell give show work works structure structured organized organised architecture purpose important files`);
const FIRST_LINE_WEIGHT = 3;
const LIKE_WORD_WEIGHT = 0.5;
const MAX_PHRASES = 12;
const COPIED_LINE_LENGTH = 16;
const SHORT_WORDS = 20;
const MEMBER = /\b(\w+)(?:\.|::|#)(?=(\w+))/g;

export const meaningful = (text: string): string[] =>
  wordsIn(text).filter((word) => !STOP_WORDS.has(word.toLowerCase()));

export function parseQuestion(written: string): Question {
  const text = written.replace(/(^|\s)@codebase\b/g, '$1').trim();
  const parts = reportPartsOf(text);
  const { title, prose, code } = parts;
  const all = [title, prose, code].join('\n');
  const words = meaningful(all);
  const isGeneral = words.every((word) => OVERVIEW_WORDS.has(word.toLowerCase()));
  const isShort = words.length <= SHORT_WORDS;
  const termsIn = isShort ? termsOfQuestion : termsOfReport;
  const titleTerms = termsIn(title);
  const terms = termsIn(isGeneral ? '' : all);
  for (const [term, weight] of terms) if (titleTerms.has(term)) terms.set(term, weight * FIRST_LINE_WEIGHT);
  const lines = text.split('\n').map((line) => line.replace(/^\s*(-*>? *\d+ |[-+>] )?/, '').trim());
  return {
    text,
    title,
    titleTerms,
    terms,
    identifiers: identifiersIn(all, words),
    members: new Set([...all.matchAll(MEMBER)].map(([, owner, name]) => `${owner}.${name}`.toLowerCase())),
    phrases: phrasesIn(text),
    codeLines: new Set(lines.slice(1).filter((line) => line.length >= COPIED_LINE_LENGTH)),
    frames: framesIn(text).map((frame) => ({
      words: new Set([...wordsIn(frame), ...(frame.match(/[\w.-]+/g) ?? [])]),
      line: Number(/(?:, line |:)(\d+)/.exec(frame)?.[1] ?? 0),
    })),
    isShort,
    tests: interestIn(parts, 'tests?|specs?|tested'),
    docs: interestIn(parts, 'docs?|documentation|documented|readme|guide|changelog|examples?'),
  };
}

/** A few words may all miss the code's own, so words of like meaning count a little. */
function termsOfQuestion(text: string): Terms {
  const own = termsOfReport(withoutPassiveGet(text));
  const plain = wordsIn(text).filter((word) => /^[a-z]+$/.test(word));
  const like = wordsLike(plain.flatMap(withVerb).flatMap(termIdsOf)).filter((term) => !own.has(term));
  return new Map([...own, ...like.map((term) => [term, LIKE_WORD_WEIGHT] as const)]);
}

function termsOfReport(text: string): Terms {
  const counts: Terms = new Map();
  for (const term of meaningful(text).flatMap(withVerb).flatMap(termIdsOf))
    counts.set(term, (counts.get(term) ?? 0) + 1);
  return new Map([...counts].map(([term, count]) => [term, 1 + Math.log(count)]));
}

function identifiersIn(text: string, words: string[]): Map<string, number> {
  const marked = new Set(text.match(/(?<=[`.])\w+|\b\w+(?=[(`])/g));
  const likeness = (word: string) =>
    marked.has(word) || /_|.\p{Lu}/u.test(word) ? 1 : /^\p{Lu}/u.test(word) ? 0.5 : 0.2;
  return new Map(words.map((word) => [word, likeness(word)]));
}

function phrasesIn(text: string): string[] {
  const quoted = text.matchAll(/(?<!\w)["'`“‘]([^"`“”\n]{8,200}?)["'`”’](?!\w)|(?:Error|Exception): (.{8,200})/g);
  const phrases = [...quoted].map((match) => (match[1] ?? match[2] ?? '').trim().toLowerCase());
  return [...new Set(phrases.filter((phrase) => phrase.includes(' ')))].slice(0, MAX_PHRASES);
}

/** A report that names tests or docs in passing is about the code that breaks them. */
function interestIn({ title, prose }: Parts, nouns: string): Interest {
  const opening = 'which|what|where|find|show(?! up)|list|add|write|update|any|is there';
  const asking = `\\b(${opening})\\b(\\s+\\S+){0,4}\\s+(${nouns})\\b|^\\W*(\\w+\\s+)?(${nouns})\\s+(for|of|that|about|on|cover\\w*)\\b`;
  if (new RegExp(asking, 'i').test(title)) return 'asked';
  return !prose.trim() && new RegExp(`\\b(${nouns})\\b`, 'i').test(title) ? 'mentioned' : 'none';
}
