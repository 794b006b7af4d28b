import type { IndexedFile } from '../index/indexedFile';
import { fullName, type Definition } from '../outline';
import { isCallable, type LineSpan } from '../passages/passage';
import { clipped } from '../rendering/shownFile';
import { signatureLines } from '../rendering/signatures';
import { standingOf } from '../symbols';
import { paged, type ListedFile, type FileList } from './found';
import type { IndexReader } from './indexReader';
import { topLevelOf } from './names';

/** About 1,500 tokens. */
const MOST_CHARACTERS = 5000;
const LONGEST_SIGNATURE = 120;
const FILES_A_PAGE = 30;
const NAMES_A_FILE = 10;
/** Brackets, and what may end a signature. A brace after a colon opens a type. */
const MARKS = /[()[\]]|<(?![ <=(])|(?<!-)>|(?<![:|&<,] ?)\{|=>| = |:|\n/g;

export const spanOf = ({ start, end }: LineSpan): string => (end > start ? `${start}-${end}` : `${start}`);

/** With signatures if they all fit, and else with names alone. */
export async function outlineFile(reader: IndexReader, file: IndexedFile, range?: LineSpan): Promise<FileList> {
  const { path } = file;
  await reader.parse([file]);
  const lines = await reader.shownLines(path);
  const { start, end } = range ?? { start: 1, end: lines.length };
  const definitions = shownOf(file.outline?.definitions ?? [], lines).filter(
    (each) => each.end >= start && each.start <= end,
  );
  const rowsWith = (label: (definition: Definition) => string) =>
    definitions.map((each) => `${' '.repeat(each.depth)}${spanOf(each)} ${label(each)}`);
  const whole = rowsWith((each) => signatureOf(each, lines, file.language?.family === 'python'));
  const rows = whole.join('').length <= MOST_CHARACTERS ? whole : rowsWith(ownName);
  let room = MOST_CHARACTERS;
  const cut = rows.findIndex((row, at) => (room -= row.length) < 0 && (definitions[at]?.start ?? 0) > start);
  const next = definitions[cut];
  if (next) rows.length = cut;
  if (rows === whole) reader.noteShown(path, definitions.flatMap(signatureLines));
  const files: ListedFile[] = rows.length > 0 ? [{ path, match: 'outline', rows }] : [];
  return { files, later: 0, rest: next && { start: next.start, end } };
}

/** The top-level names of each file. Only the files of the pages that are shown are parsed. */
export async function outlineFolder(reader: IndexReader, inside: IndexedFile[], range?: LineSpan): Promise<FileList> {
  const placed = inside
    .filter(({ language }) => language)
    .map((file) => ({ file, standing: standingOf(file.path, file.role), depth: file.path.split('/').length }))
    .sort((a, b) => a.standing - b.standing || a.depth - b.depth);
  const { shown, ...paging } = paged(placed, () => 1 / FILES_A_PAGE, range);
  await reader.parse(shown.map(({ file }) => file));
  const files: ListedFile[] = [];
  for (const { file } of shown) {
    const all = topLevelOf(file.outline?.definitions);
    const lines = all.length > 0 ? await reader.shownLines(file.path) : [];
    // Overloads share a name.
    const top = [...new Map(shownOf(all, lines).map((each) => [fullName(each), each])).values()];
    const kept = new Set(top.toSorted((a, b) => obscurityOf(a, lines) - obscurityOf(b, lines)).slice(0, NAMES_A_FILE));
    const names = top.filter((each) => kept.has(each)).map((each) => `${ownName(each)} ${each.line}`);
    if (top.length > kept.size) names.push(`${top.length - kept.size} more in its own @outline`);
    files.push({ path: file.path, match: 'outline', rows: names.length > 0 ? [names.join(', ')] : undefined });
  }
  return { files, ...paging };
}

/** Go and C++ define a method outside its type. */
const ownName = (definition: Definition) => (definition.depth === 0 ? fullName(definition) : definition.name);

/** What a file exports comes first, and of that its classes and functions. */
function obscurityOf({ name, kind, line }: Definition, lines: string[]): number {
  const visibility = /^[_#]/.test(name) ? 2 : /^\s*(export|pub|public)\b/.test(lines[line - 1] ?? '') ? 0 : 1;
  return 2 * visibility + Number(['constant', 'method', 'type', 'interface'].includes(kind));
}

/** Names come from the unredacted text, so one that redaction removed stays out. */
export const shownOf = (definitions: Definition[], lines: string[]): Definition[] =>
  definitions.filter(({ name, line }) => name && lines[line - 1]?.includes(name));

/** The grammar marks no signature in a definition without a body, such as an overload. */
const headLines = (definition: Definition) =>
  signatureLines(isCallable(definition) ? { ...definition, signatureEnd: definition.end } : definition);

/** Up to where the body or the value starts, which may be on the same line. */
function signatureOf(definition: Definition, lines: string[], endsAtColon: boolean): string {
  const written = (definition.signatureEnd > definition.line ? signatureLines : headLines)(definition);
  const text = written.map((line) => (lines[line - 1] ?? '').slice(0, 4 * LONGEST_SIGNATURE).trim()).join('\n');
  const afterName = Math.max(0, text.indexOf(definition.name)) + definition.name.length;
  let [depth, end, hasParameters] = [0, text.length, false];
  for (const { 0: mark, index } of text.slice(afterName).matchAll(MARKS)) {
    if ('([<'.includes(mark)) [depth, hasParameters] = [depth + 1, true];
    else if (')]>'.includes(mark)) depth = Math.max(0, depth - 1);
    else if (depth > 0 || (mark === ':' && !endsAtColon)) continue;
    else if (mark === '\n' && definition.signatureEnd > definition.line) continue;
    // In `const f = (a) => …` the parameters follow the equals sign.
    else if (mark !== ' = ' || hasParameters || !isCallable(definition)) {
      end = afterName + index;
      break;
    }
  }
  const signature = text
    .slice(0, end)
    .replace(/\(\n/g, '(')
    .replace(/,?\n\)/g, ')')
    .replaceAll('\n', ' ');
  return clipped(signature.trimEnd(), LONGEST_SIGNATURE);
}
