/** Finds the cells under a secret's name in CSV, in Markdown and in the tables that programs print. */

import { pauses } from '../base/pauses';
import { matchAt } from '../base/text';
import { kindOfName, mayNameASecret, spanKindOf, type NameKind } from './secretNames';
import type { SecretSpan } from './secretPatterns';
import { Threshold, isExpression, isPlaceholder, isSecret, namesASecret } from './secretValues';

interface Cell {
  text: string;
  start: number;
}

interface Row {
  cells: Cell[];
  /** Where the next line starts. */
  next: number;
}

interface Format {
  /** Must be in the header. */
  sign: RegExp;
  /** A cell, and what ends it. */
  cell: RegExp;
}

interface Table {
  format: Format;
  columns: (NameKind | undefined)[];
  /** Whether it is surely data. A table in a manual holds words, and a list in code holds names. */
  isData: boolean;
}

const separatedBy = (sign: string): Format => ({
  sign: new RegExp(sign),
  cell: new RegExp(String.raw`(?: ?"((?:[^"]|""){0,9000})"|([^${sign}\r\n]*))(${sign}|\r*\n|\r|$)`, 'y'),
});
const BARS: Format = { sign: /[|│]|^ [^ ]/, cell: /()((?:\\\||[^|│\n]){0,9000})([|│]|\n|$)/y };
const ALIGNED: Format = { sign: /\S {2}/, cell: /() *((?:[^ \n]| (?! )){0,9000})( *\r?\n| *$| {2,})/y };
const CSV = separatedBy(',');
const FORMATS = [CSV, separatedBy(';'), separatedBy('\t'), BARS, ALIGNED];

const LONGEST_HEADER = 4000;
const TITLE = /^(?:[\p{L}\p{N}_#][\p{L}\p{N} _.()/#?*'%&+-]{0,60}:?)?$/u;
const RULE = /[ |+:├┼┤╞╪╡]{0,4}[-=─═]{2}[-=─═ |+:├┼┤╞╪╡]*\r?(?:\n|$)/y;
const PAIR = /^"?([\w .-]{1,60})"?[,;]"?([^\s",;]{4,500})(?="?(?:[,;]|\s*$))/;
const PROMPT_OR_FENCE = /[$%>=`]/;
const PADDING = /^[\s\ufeff]*(?:`|\*\*|'(?=.*'\s*$))?/;

function unpadded(text: string, start: number): Cell {
  const padding = PADDING.exec(text)?.[0] ?? '';
  const [mark, rest] = [padding.trim(), text.slice(padding.length).trimEnd()];
  if (mark && !rest.endsWith(mark)) return { text: mark + rest, start: start + padding.length - mark.length };
  return { text: rest.slice(0, rest.length - mark.length), start: start + padding.length };
}

function rowAt(text: string, from: number, { cell }: Format): Row | undefined {
  const cells: Cell[] = [];
  for (let at = from, match; (match = matchAt(cell, text, at));) {
    const [whole, quoted, bare, end = ''] = match;
    at += whole.length;
    if (bare === undefined) cells.push({ text: quoted ?? '', start: match.index + whole.indexOf('"') + 1 });
    else cells.push(unpadded(bare, at - end.length - bare.length));
    if (/[\r\n]$/.test(end) || (at === text.length && !end.trim())) return { cells, next: at };
  }
  return undefined;
}

/** A row that says "password" is no header. But a spreadsheet pads a title above its header with empty cells. */
function mayPrecede(above: Row | undefined, { cells }: Row): boolean {
  if (above?.cells.length !== cells.length) return true;
  const isTitle = above.cells.filter(({ text }) => text).length <= cells.length / 2;
  return isTitle && new Set(cells.map(({ text }) => text.toLowerCase())).size === cells.length;
}

/** The table whose header is `line`. */
function tableAt(text: string, from: number, line: string, previous: number): Table | undefined {
  for (const format of FORMATS) {
    const header = format.sign.test(line) && rowAt(text, from + (line.startsWith('\ufeff') ? 1 : 0), format);
    if (!header || !header.cells.every(({ text }) => TITLE.test(text))) continue;
    const columns = header.cells.map(({ text }) => kindOfName(text));
    if (!columns.some(Boolean)) continue;
    const rule = matchAt(RULE, text, header.next)?.[0];
    if (format === BARS && rule) return { format, columns, isData: /[+┼]|^-+\s*$/.test(rule) };
    const isFirst = from === 0 || mayPrecede(rowAt(text, previous, format), header);
    if (columns.length < 2 || !(isFirst || rule)) continue;
    if (format !== ALIGNED) return { format, columns, isData: !/[,;|] |^[ \t]/.test(line) };
    if (rule || line === line.toUpperCase()) return { format, columns, isData: false };
  }
  // A file of one column has no separator.
  const kind = from === 0 && TITLE.test(line.trim()) && !/ /.test(line) && kindOfName(line);
  return kind ? { format: CSV, columns: [kind], isData: false } : undefined;
}

/** In a row such as `api_key,value`, the name is beside its cell. */
function secretInPair(line: string, offset: number): SecretSpan[] {
  const [pair, name = '', value = ''] = PAIR.exec(line) ?? [];
  const kind = kindOfName(name);
  if (!pair || !kind || !isSecretCell(value, kind, false)) return [];
  return [{ start: offset + pair.length - value.length, end: offset + pair.length, kind: spanKindOf(kind) }];
}

function isSecretCell(cell: string, kind: NameKind, isData: boolean): boolean {
  const value = cell.slice(0, 120);
  if (kind === 'password' && isData) return value.length >= 4 && !isPlaceholder(value);
  if (namesASecret(value)) return false;
  if (kind === 'password') return !isExpression(value) && isSecret(value, Threshold.notJustWords);
  return isSecret(value, kind === 'key' && isData ? Threshold.notJustWords : Threshold.generated);
}

/** Whether a row that does not fit is past the table. One stray line in a file of data is not. */
function endsTable({ format, isData }: Table, row: Row | undefined, isAfterGap: boolean, first: string): boolean {
  if (isAfterGap) return true;
  if (format === ALIGNED) return (row?.cells.length ?? 0) < 2;
  return format === BARS || !isData || PROMPT_OR_FENCE.test(first);
}

export async function findSecretColumns(text: string): Promise<SecretSpan[]> {
  const spans: SecretSpan[] = [];
  const pause = pauses();
  let table: Table | undefined;
  let [previous, isAfterGap, count] = [0, false, 0];
  for (let at = 0; at < text.length;) {
    if (++count % 256 === 0) await pause();
    let next = text.indexOf('\n', at) + 1 || text.length;
    const line = text.slice(at, next);
    const isGap = !line.trim();
    if (!isGap && !(table && matchAt(RULE, text, at))) {
      const row = table && rowAt(text, at, table.format);
      const fits = row?.cells.length === table?.columns.length && !(isAfterGap && table?.columns.length === 1);
      const mayBeHeader = (!table || !fits || isAfterGap) && line.length < LONGEST_HEADER && mayNameASecret(line);
      const opened = mayBeHeader && tableAt(text, at, line, previous);
      // Programs leave out a row's last cells when they are empty.
      const isRagged = table?.isData && !isAfterGap && (row?.cells.length ?? 0) > 1;
      if (!opened && mayNameASecret(line)) spans.push(...secretInPair(line, at));
      if (opened) table = opened;
      else if (table && row && ((fits && (table.isData || !isAfterGap)) || isRagged)) {
        next = row.next;
        for (const [column, { text: cell, start }] of row.cells.entries()) {
          const kind = table.columns[column];
          if (kind && isSecretCell(cell, kind, table.isData))
            spans.push({ start, end: start + cell.length, kind: spanKindOf(kind) });
        }
      } else if (table && endsTable(table, row, isAfterGap, text.charAt(at))) table = undefined;
    }
    [previous, at, isAfterGap] = [at, next, isGap];
  }
  return spans;
}
