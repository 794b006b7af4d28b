import type { FileIndex } from '../index/fileIndex';
import type { IndexedFile } from '../index/indexedFile';
import { holds } from '../index/postings';
import { termIdsOf } from '../index/words';
import type { Job } from '../job';
import { isSecondary, type Definition } from '../outline';
import { passagesOf } from '../passages/cutting';
import { codeIn, isImport, pageOf, type FileLines, type Passage } from '../passages/passage';
import type { SourceTree } from '../source';
import type { Callee } from './callee';
import type { Question } from './question';
import { best, type RankedPassage, type Ranking } from './ranking';
import { roleFactor } from './weights';

/** A caller of no more lines is shown whole. Of a longer one, so many lines are shown on each side of the call. */
const SHORT_CALLER = 25;
const AROUND = 5;
const OWNER_FACTOR = 3;
const DECLARES = '(?:def|defp|fun|func|fn|function|class|struct|interface|enum|type) +';

interface Caller {
  page: FileLines;
  lines: number[];
}

/** Ranks the places where a name is called. Undefined when there is none, or the name is only a word of the question. */
export async function rankByCallers(
  index: FileIndex,
  question: Question,
  callee: Callee,
  source: SourceTree,
  job: Job,
): Promise<Ranking | undefined> {
  const { name, owner } = callee;
  const word = String.raw`(?<![\w$]|\b${DECLARES})${name.replaceAll('$', '\\$')}(?![\w$])`;
  const pages = await pagesHolding(name, index, source, job);
  const calls = callee.isAnyUse ? [] : callersIn(pages, new RegExp(String.raw`${word}(\?\.|!|(::)?<.{0,80}>)?\(`));
  // A function may also be passed as a value, or called without brackets.
  const callers = calls.length > 0 ? calls : callersIn(pages, new RegExp(word));
  const weightOf = ({ file, lines }: FileLines) =>
    roleFactor(file.role, question) ** 3 * (owner && lines.some((line) => line.includes(owner)) ? OWNER_FACTOR : 1);
  const order = (all: Caller[]) => {
    const counts = new Map(all.map(({ page, lines }) => [page, lines.length]));
    const scoreOf = (page: FileLines) => weightOf(page) * (0.05 + Math.log1p(counts.get(page) ?? 0));
    return best(pages.map((page) => ({ file: page.file, page, score: scoreOf(page), signals: {} })));
  };
  await index.parse(
    order(callers).map(({ file }) => file),
    source,
    job,
  );
  const parsed = new Set(order(callers).map(({ page }) => page));
  const definitionsIn = (page: FileLines) => (parsed.has(page) ? (page.file.outline?.definitions ?? []) : []);
  const isNamed = (definition: Definition) => definition.name === name;
  for (const caller of callers) {
    const own = definitionsIn(caller.page).filter(isNamed);
    caller.lines = caller.lines.filter((line) => !own.some((definition) => definition.line === line));
  }
  const files = order(callers).filter(({ page }) => parsed.has(page));
  const definers = files.filter(({ page }) => definitionsIn(page).some((each) => isNamed(each) && !isSecondary(each)));
  const sites = callers.flatMap(({ page, lines }) => lines.map((line) => ({ path: page.file.path, line })));
  const isName = definers.length > 0 || calls.length > 0 || question.identifiers.get(name) === 1;
  if (sites.length === 0 || !isName) return undefined;

  const passages: RankedPassage[] = callers
    .filter(({ page }) => parsed.has(page))
    .flatMap(({ page, lines }) =>
      lines.map((line, at) => ({ passage: around(page, line), score: Math.log(weightOf(page) / (1 + at)) })),
    );
  const holders = new Set(passages.map(({ passage }) => passage.definition));
  for (const { page } of definers.slice(0, 1)) {
    const passage = passagesOf(page).findLast(
      ({ definition, start }) => definition?.name === name && start <= definition.line,
    );
    if (passage) passages.push({ passage, score: Math.log(weightOf(page) / 3) });
  }
  return {
    files,
    passages: passages.sort((a, b) => b.score - a.score),
    terms: question.terms,
    relevance: (definition) => Number(holders.has(definition) || isNamed(definition)),
    calls: { name, sites },
  };
}

async function pagesHolding(name: string, index: FileIndex, source: SourceTree, job: Job): Promise<FileLines[]> {
  // A word's last term is the whole of it.
  const term = termIdsOf(name.replaceAll('$', '')).at(-1);
  const isCode = ({ role, language }: IndexedFile) =>
    role === 'source' || role === 'test' || (role === 'docs' && language);
  const files = term === undefined ? [] : index.files.filter((file) => isCode(file) && holds(file.words, term));
  const pages: FileLines[] = [];
  await job.each('reading', files, 1, async (file) => {
    const text = await source.read(file.path);
    if (typeof text === 'string' && text.includes(name)) pages.push(pageOf(file, text));
  });
  return pages;
}

function callersIn(pages: FileLines[], call: RegExp): Caller[] {
  // A name alone on its line is nearly always one of a list of imports.
  const isUse = (line: string) => call.test(line) && !isImport(line);
  return pages
    .map((page) => ({
      page,
      lines: page.lines.flatMap((line, at) => (!page.isComment[at + 1] && isUse(line) ? at + 1 : [])),
    }))
    .filter(({ lines }) => lines.length > 0);
}

function around(page: FileLines, line: number): Passage {
  const definition = page.file.outline?.definitions.findLast(
    ({ name, start, end }) => name && start <= line && line <= end,
  );
  const outer = { start: definition?.start ?? 1, end: Math.min(definition?.end ?? Infinity, page.lines.length) };
  const span =
    outer.end - outer.start < SHORT_CALLER
      ? outer
      : { start: Math.max(outer.start, line - AROUND), end: Math.min(outer.end, line + AROUND) };
  const code = codeIn(page, span);
  return { page, definition, ...span, focus: line, size: code.length, characters: code.join('').length };
}
