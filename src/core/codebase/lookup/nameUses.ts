import { declarationIn } from '../declarations';
import type { IndexedFile } from '../index/indexedFile';
import { isSecondary, type Definition } from '../outline';
import { isCallable, type FileLines } from '../passages/passage';
import { clipped } from '../rendering/shownFile';
import { dotted, standingOf } from '../symbols';
import { MATCHES, paged, type ListedFile, type FileList, type LookupRequest, type MatchedBy } from './found';
import { mayHoldOneOf, type IndexReader } from './indexReader';
import { importLinesIn, linesMatching, wordPattern } from './names';
import { shownOf, spanOf } from './outlines';
import { firstTestLine, mayHoldTests, testAround } from './testCode';

const ROWS_A_PAGE = 50;
/** A file's further uses are given by their line numbers. */
const QUOTED_A_FILE = 3;
const NUMBERED_A_FILE = 20;
const TESTS_A_FILE = 8;
const MOST_DEFINITIONS = 5;
const LONGEST_LINE = 100;

interface Use {
  file: IndexedFile;
  match: MatchedBy;
  lines: number[];
}

/** The lines that hold a name, outside comments and prose. No types are known, so a namesake's uses are among them. */
export async function usesOfName(reader: IndexReader, written: string, request: LookupRequest): Promise<FileList> {
  const [name = '', owner] = dotted(written).split('.').reverse();
  const word = wordPattern([name]);
  const ownerWord = owner ? wordPattern([owner]) : undefined;
  const qualified = wordPattern(owner ? ['.', '::', '->'].map((joint) => owner + joint + name) : []);
  const onlyTests = request.kind === 'tests';
  const uses: Use[] = [];
  const declarers: IndexedFile[] = [];
  const candidates = reader.files.filter(
    onlyTests ? mayHoldTests : ({ role, language }) => language ?? role !== 'docs',
  );
  await reader.eachPage(candidates.filter(mayHoldOneOf([name])), (page) => {
    const { file, lines } = page;
    const from = onlyTests ? firstTestLine(page) : 1;
    const found = linesMatching(page, (line) => line.includes(name) && word.test(line)).filter((line) => line >= from);
    if (found.length === 0) return;
    const declares = (line: number) => declarationIn(opening(page, line), 'file')?.name === name;
    if (file.language && found.some(declares)) declarers.push(file);
    const imports = importLinesIn(lines);
    const beyondImports = found.filter((line) => !imports.has(line));
    const used = beyondImports.length > 0 ? beyondImports : found;
    const sure = used.filter((line) => qualified.test(lines[line - 1] ?? ''));
    const match = ownerWord && lines.some((line) => ownerWord.test(line)) ? 'owner' : 'name';
    if (sure.length > 0) uses.push({ file, match: 'qualified', lines: sure });
    if (sure.length < used.length) uses.push({ file, match, lines: used.filter((line) => !sure.includes(line)) });
  });

  const definitionsIn = (file: IndexedFile) => (file.outline?.definitions ?? []).filter((each) => each.name === name);
  const isMeant = (definition: Definition) =>
    !isSecondary(definition) && (!owner || !definition.container || `.${definition.container}`.endsWith(`.${owner}`));
  const withoutDefinitions = ({ file, lines }: Use) =>
    lines.filter((line) => !definitionsIn(file).some((each) => each.line === line && each.kind !== 'impl'));
  await reader.parse(declarers);
  // Only the declarers count here, so that the pages do not depend on what else happens to be parsed.
  const isDeclarer = new Set(declarers);
  const listed = uses
    .filter((use) => !isDeclarer.has(use.file) || withoutDefinitions(use).length > 0)
    .sort((a, b) => MATCHES.indexOf(a.match) - MATCHES.indexOf(b.match) || byStanding(a.file, b.file));
  const shareOf = ({ lines }: Use) =>
    (1 + Math.min(lines.length, 1 + (onlyTests ? TESTS_A_FILE : QUOTED_A_FILE))) / ROWS_A_PAGE;
  const { shown, later, pages } = paged(listed, shareOf, request.range);
  await reader.parse(shown.map(({ file }) => file));

  const files: ListedFile[] = [];
  for (const use of shown) {
    const text = await reader.shownLines(use.file.path);
    const lines = withoutDefinitions(use).filter((line) => word.test(text[line - 1] ?? ''));
    if (lines.length === 0) continue;
    const { path, role, language } = use.file;
    // Test data and other projects' files may repeat a word many times, and are seldom what is looked for.
    const isQuoted = language ?? (role !== 'test' && role !== 'foreign');
    if (isQuoted) reader.noteShown(path, lines);
    const place = isQuoted ? { rows: rowsOf(use.file, text, lines, word, onlyTests) } : { at: String(lines[0]) };
    files.push({ path, match: use.match, ...place });
  }

  const definers = new Set([...declarers, ...shown.map(({ file }) => file)]);
  const definitions = [...definers].sort(byStanding).flatMap((file) =>
    definitionsIn(file)
      .filter(isMeant)
      .map((each): ListedFile => ({ path: file.path, match: 'definition', at: spanOf(each) })),
  );
  const opensList = !onlyTests && (request.range?.start ?? 1) === 1;
  return {
    files: [...(opensList ? definitions.slice(0, MOST_DEFINITIONS) : []), ...files],
    moreDefinitions: opensList && definitions.length > MOST_DEFINITIONS,
    later,
    pages,
  };
}

/** Among tests, the test that holds a line says more than the line. */
function rowsOf({ outline }: IndexedFile, text: string[], lines: number[], word: RegExp, asTests: boolean): string[] {
  const callables = shownOf(outline?.definitions ?? [], text).filter(isCallable);
  const holdersOf = (line: number) => callables.filter(({ start, end }) => start <= line && line <= end);
  const rows = new Set<string>();
  const others: number[] = [];
  for (const line of lines) {
    const holders = holdersOf(line);
    const test = asTests ? (testAround(text, line) ?? holders[0]) : undefined;
    const inside = holders.at(-1)?.name;
    const row = test
      ? `${spanOf(test)} ${clipped(test.name, LONGEST_LINE)}`
      : `${line}${inside ? ` in ${inside}` : ''}: ${around(text[line - 1] ?? '', word)}`;
    if (rows.size < (asTests ? TESTS_A_FILE : QUOTED_A_FILE)) rows.add(row);
    else if (!rows.has(row)) others.push(line);
  }
  return [...rows, ...numbered(others)];
}

const byStanding = (a: IndexedFile, b: IndexedFile) => standingOf(a.path, a.role) - standingOf(b.path, b.role);

const opening = ({ lines }: FileLines, line: number) => (lines[line - 1] ?? '').trim().slice(0, 2 * LONGEST_LINE);

function numbered(lines: number[]): string[] {
  const left = lines.length - NUMBERED_A_FILE;
  const rest = left > 0 ? ` and ${left} more, up to line ${lines.at(-1)}` : '';
  return lines.length > 0 ? [`also ${lines.slice(0, NUMBERED_A_FILE).join(' ')}${rest}`] : [];
}

function around(whole: string, word: RegExp): string {
  const line = whole.trim();
  const from = line.length > LONGEST_LINE ? Math.max(0, line.search(word) - LONGEST_LINE / 2) : 0;
  return (from > 0 ? '…' : '') + clipped(line.slice(from).toWellFormed(), LONGEST_LINE);
}
