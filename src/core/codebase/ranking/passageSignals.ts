import { fullName } from '../outline';
import { passagesOf } from '../passages/cutting';
import { codeIn, isCallable, isType, pageOf, type Passage } from '../passages/passage';
import { SATURATION, scaled, type Terms } from './bm25';
import { shares, type PassageColumns } from './columns';
import { isMember, nameMatcher, ownerOf } from './definitions';
import type { Question } from './question';
import type { TermPlaces } from './reading';

/** A passage, with how often each term stands in its code and in its comments, by the term's place from 1. */
export interface Matched {
  passage: Passage;
  code: Map<number, number>;
  comments: Map<number, number>;
}

const USUAL_CHARACTERS = 600;
const LENGTH_EFFECT = 0.6;
/** Rust keeps a file's tests in a module inside it. */
const INLINE_TEST = /^tests?(\.|$)/;
const NONE = new Set<string>();

/** Every passage of a file, with the question's terms that stand in it. */
export function matchedIn({ file, text, hits }: TermPlaces): Matched[] {
  const page = pageOf(file, text);
  const passages = passagesOf(page);
  const holders = new Int32Array(page.lines.length + 2).fill(-1);
  passages.forEach(({ start, end }, at) => holders.fill(at, start, end + 1));
  const all = passages.map((passage): Matched => ({ passage, code: new Map(), comments: new Map() }));
  for (let at = 0; at < hits.length; at += 2) {
    const line = hits[at] ?? 0;
    const place = hits[at + 1] ?? 0;
    const counts = all[holders[line] ?? -1]?.[page.isComment[line] ? 'comments' : 'code'];
    counts?.set(place, (counts.get(place) ?? 0) + 1);
  }
  return all;
}

/** The signals that come from the passages themselves. `terms` are weighted by their rarity in the project. */
export function passageSignals(all: Matched[], question: Question, terms: Terms): PassageColumns {
  const passages = all.map(({ passage }) => passage);
  const weights = [0, ...terms.values()];
  const here = byRarityAmong(all, weights);
  const matchOf = nameMatcher(terms);
  const each = (signal: (passage: Passage) => number | boolean | undefined) =>
    passages.map((passage) => Number(signal(passage) ?? 0));
  const { identifiers } = question;
  return {
    code: scaled(all.map(({ code, passage }) => bm25(code, weights, passage.characters))),
    rare: scaled(all.map(({ code, passage }) => bm25(code, here, passage.characters))),
    comments: scaled(all.map(({ comments }) => bm25(comments, here, USUAL_CHARACTERS))),
    name: scaled(each(({ definition }) => definition && matchOf(definition.name))),
    owner: scaled(each(({ definition }) => definition && matchOf(ownerOf(definition)))),
    member: each(({ definition }) => definition && isMember(definition, question)),
    frame: each((passage) => frameIn(passage, question)),
    verbatim: shares(passages.map((passage) => quotedIn(passage, question))).map(Math.tanh),
    size: each((passage) => Math.log1p(passage.size - parameterLines(passage)) / 4),
    body: each(({ definition }) => definition && isCallable(definition)),
    type: each(({ definition }) => (definition && isType(definition) ? -1 : 0)),
    named: each(
      ({ definition, page }) =>
        question.isShort &&
        page.file.role === 'source' &&
        definition &&
        !isType(definition) &&
        identifiers.get(definition.name) === 1,
    ),
    inlineTest: each(({ definition, page }) =>
      page.file.role === 'source' && question.tests === 'none' && definition && INLINE_TEST.test(fullName(definition))
        ? -1
        : 0,
    ),
  };
}

/** A signature that is written over many lines does no more than one that is not. */
function parameterLines({ page, definition, start, end }: Passage): number {
  if (!definition) return 0;
  return codeIn(page, { start: Math.max(start, definition.line + 1), end: Math.min(end, definition.signatureEnd) })
    .length;
}

function bm25(counts: Map<number, number>, weights: number[], characters: number): number {
  const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * characters) / USUAL_CHARACTERS);
  let score = 0;
  counts.forEach((count, place) => (score += ((weights[place] ?? 0) * count) / (count + damping)));
  return score;
}

/** A term that led to these files may stand in every passage of them, and then tells none apart. */
function byRarityAmong(all: Matched[], weights: number[]): number[] {
  const holders = weights.map(() => 0);
  for (const { code, comments } of all) {
    for (const place of code.keys()) holders[place] = (holders[place] ?? 0) + 1;
    for (const place of comments.keys()) if (!code.has(place)) holders[place] = (holders[place] ?? 0) + 1;
  }
  return weights.map((weight, place) => weight * Math.log(1 + all.length / ((holders[place] ?? 0) + 1)));
}

/** The nearness of the innermost frame that names the passage's file, and its function or one of its lines. */
function frameIn({ page, definition, start, end }: Passage, { frames }: Question): number {
  const name = page.file.path.slice(page.file.path.lastIndexOf('/') + 1);
  const depth = frames.findIndex(
    ({ words, line }) =>
      words.has(name) && ((definition && words.has(definition.name)) || (line >= start && line <= end)),
  );
  return depth < 0 ? 0 : 1 / Math.sqrt(depth + 1);
}

/** The question's lines of code and its quoted phrases that the passage holds. */
function quotedIn({ page, start, end }: Passage, { codeLines, phrases }: Question): Set<string> {
  if (codeLines.size + phrases.length === 0) return NONE;
  const lines = page.lines.slice(start - 1, end);
  const lower = phrases.length > 0 ? lines.join('\n').toLowerCase() : '';
  return new Set([
    ...lines.map((line) => line.trim()).filter((line) => codeLines.has(line)),
    ...phrases.filter((phrase) => lower.includes(phrase)),
  ]);
}
