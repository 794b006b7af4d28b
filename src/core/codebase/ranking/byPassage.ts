import type { IndexedFile } from '../index/indexedFile';
import { countTerms, termsIn } from '../index/postings';
import { wordsIn } from '../index/words';
import { isSecondary } from '../outline';
import { passagesOf } from '../passages/cutting';
import { codeIn, isImport, isCallable, isType, pageOf, type Passage } from '../passages/passage';
import { scaled, type Terms } from './bm25';
import { mixAll, signalsAt, type PassageColumns } from './columns';
import { ownerOf } from './definitions';
import { matchedIn, passageSignals } from './passageSignals';
import type { Question } from './question';
import { LEADERS, type ScoredFile, type RankedPassage } from './ranking';
import type { Reader, TermPlaces } from './reading';
import { passageWeightsFor } from './weights';

/** In so many of the first files, a definition without a word of the question may still be one that a leader calls. */
const FILES_WITH_HELPERS = 3;
const REASONS = ['code', 'comments', 'name', 'owner', 'called'] as const;
/** Fewer lines of code say nothing by themselves, unless they are all of a definition. */
const READABLE_LINES = 3;
/**
 * A definition of no more lines of code adds little to its signature in the map, so a short question gets it only as a
 * leader. The fault that a report describes may lie in one.
 */
const SLIVER_LINES = 3;

/** The passages that could be shown, with the signals that do not depend on their files' ranks. */
export interface Measured {
  passages: Passage[];
  columns: PassageColumns;
}

/** Of code, with the signature and the closing brace. */
const ALIAS_LINES = 3;
const BEFORE_VALUE = /\breturn\b|=>?\s|\{\s|:\n/;
const FORWARDED = /^\s*(?:await |new )?(?:[\w$]+(?:\.|::|->))*([\w$]+)\s*(?:[(<;]|$)/;

export function measurePassages(readings: TermPlaces[], question: Question, terms: Terms): Measured {
  const matched = readings.flatMap((reading, place) =>
    matchedIn(reading).filter(({ passage, code, comments }) => {
      const { definition } = passage;
      const mayBeWanted = definition && (place < FILES_WITH_HELPERS || question.identifiers.has(ownerOf(definition)));
      return (code.size + comments.size > 0 || mayBeWanted) && isReadable(passage);
    }),
  );
  return { passages: matched.map(({ passage }) => passage), columns: passageSignals(matched, question, terms) };
}

/** Every signal of the passages, once `files` are in their order. */
export function allSignals({ passages, columns: own }: Measured, files: ScoredFile[], question: Question) {
  const scores = new Map(files.map(({ file, score }) => [file, score]));
  const columns: PassageColumns = { ...own, file: scaled(passages.map(({ page }) => scores.get(page.file) ?? 0)) };
  return { ...columns, called: calledBy(passages, mixAll(columns, passages.length, passageWeightsFor(question))) };
}

/** Best first, with what an alias stands for right after it. */
export async function rankPassages(
  measured: Measured,
  files: ScoredFile[],
  question: Question,
  terms: Terms,
  reader: Reader,
): Promise<RankedPassage[]> {
  const { passages } = measured;
  const columns = allSignals(measured, files, question);
  const scores = mixAll(columns, passages.length, passageWeightsFor(question));
  const ranked = passages
    .map((passage, at) => ({ passage, score: scores[at] ?? 0, signals: () => signalsAt(columns, at) }))
    .filter((_, at) => REASONS.some((reason) => columns[reason]?.[at]))
    .sort((a, b) => b.score - a.score);
  const leaders: RankedPassage[] = [];
  for (const leader of ranked.slice(0, LEADERS)) {
    leader.passage.focus = focusOf(leader.passage, question, terms);
    const target = await targetOf(leader.passage, files, reader);
    leaders.push(leader, ...(target ? [{ passage: target, score: leader.score }] : []));
  }
  const isSliver = ({ size }: Passage) => question.isShort && size > 0 && size <= SLIVER_LINES;
  return [...leaders, ...ranked.slice(LEADERS).filter(({ passage }) => !isSliver(passage))];
}

function isReadable(passage: Passage): boolean {
  const { page, definition, start, end, size } = passage;
  if (definition && start <= definition.line && end >= definition.end) return true;
  if (start === 1 && end === page.lines.length) return true;
  // A class's opening may be all docstring.
  if (definition && start <= definition.line && end - start >= READABLE_LINES) return true;
  let lacking = definition ? READABLE_LINES : Math.max(READABLE_LINES, Math.floor(size / 2) + 1);
  return codeIn(page, passage).some((line) => /\p{L}/u.test(line) && !isImport(line) && --lacking === 0);
}

/** How much the best passages use each one's name. */
function calledBy(passages: Passage[], scores: Float64Array): number[] {
  const best = [...scores.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0)).slice(0, LEADERS);
  const leaders = best.flatMap((at) => passages[at] ?? []).map((leader) => ({ leader, used: namesIn(leader) }));
  return passages.map(({ definition }) => {
    if (!definition) return 0;
    const { name } = definition;
    const first = leaders.findIndex(({ leader, used }) => leader.definition?.name !== name && used.has(name));
    return first < 0 ? 0 : 1 / Math.sqrt(first + 1);
  });
}

const namesIn = (passage: Passage) => new Set(wordsIn(codeIn(passage.page, passage).join('\n')));

/** The line that holds a quoted phrase, or else most of the question's terms. */
function focusOf({ page, start, end }: Passage, { phrases }: Question, terms: Terms): number {
  const worths = page.lines.slice(start - 1, end).map((line) => {
    if (phrases.some((phrase) => line.toLowerCase().includes(phrase))) return Infinity;
    return termsIn(countTerms(line)).reduce((sum, term) => sum + (terms.get(term) ?? 0), 0);
  });
  return start + worths.indexOf(worths.reduce((a, b) => Math.max(a, b)));
}

/**
 * What an alias stands for: `const parse = _parse(Error)`, or a function that only calls another. It is looked for in
 * the alias's own file, and then in the one of `files` that alone defines the name.
 */
async function targetOf(alias: Passage, files: ScoredFile[], reader: Reader): Promise<Passage | undefined> {
  const { definition, page, size, end } = alias;
  if (!definition || size > ALIAS_LINES || !(isCallable(definition) || definition.kind === 'constant')) return;
  const code = codeIn(page, { start: Math.max(alias.start, definition.line), end }).map((line) => line.slice(0, 400));
  const values = code
    .join('\n')
    .replace(/\/\*.*?\*\//g, '')
    .split(BEFORE_VALUE)
    .slice(1);
  const names = values.flatMap((value) => FORWARDED.exec(value)?.[1] ?? []);
  const targetsIn = ({ outline }: IndexedFile) =>
    (outline?.definitions ?? []).filter(
      (other) => names.includes(other.name) && other !== definition && !isType(other) && !isSecondary(other),
    );
  const definers = files.map(({ file }) => file).filter((file) => file.role === page.file.role && targetsIn(file)[0]);
  const file = definers.length === 1 ? definers[0] : definers.find((each) => each === page.file);
  const [reading] = await reader.read(file ? [file] : []);
  if (!reading) return;
  const targets = targetsIn(reading.file);
  // Overloads come before the body.
  const target = targets.findLast(({ container }) => container === definition.container) ?? targets.at(-1);
  return passagesOf(pageOf(reading.file, reading.text)).find((passage) => passage.definition === target);
}
