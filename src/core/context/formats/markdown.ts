/** A rule's Markdown, parsed once for the loader, the checks and the fixes. Lines and columns count from 0. */
import type MarkdownIt from 'markdown-it';
import { memoizeByText } from '../../base/memoizeByText';
import { matchAt } from '../../base/text';
import { codeSpanEnds } from '../../references/codeSpans';

/** Lines that belong together. `end` is the first line after them. */
export interface MarkdownBlock {
  /** A `key` is one of a header or a YAML file, with its value. */
  kind: 'key' | 'paragraph' | 'heading' | 'rule' | 'item' | 'quote' | 'table' | 'row' | 'fence' | 'indented';
  start: number;
  end: number;
  /** How many lists, items, quotes and tables hold it. */
  depth: number;
  /** Of a heading, from 1. */
  level?: number;
  /** A heading's words, or a fence's language. */
  label?: string;
}

/** Offsets in a text. */
export interface TextSpan {
  start: number;
  end: number;
}

export interface Markdown {
  lines: string[];
  /** In order, the outer before those in it. */
  blocks: MarkdownBlock[];
  isCode: boolean[];
  /** The lines with spaces in place of HTML comments. */
  uncommented: string[];
}

// The parser's tokens take a hundred times the room of short lines, so a long text is parsed a part at a time.
const PART_LINES = 20_000;
/** A longer line is data. */
export const MAX_PROSE_LINE = 4000;
// The parser is told of no HTML, and would join such a comment to the block below it.
const SILENCING_LINE = /<!--\s*hermes-disable-next-[^>]*-->\s*$/;
const KINDS: Record<string, MarkdownBlock['kind']> = {
  paragraph_open: 'paragraph',
  heading_open: 'heading',
  hr: 'rule',
  list_item_open: 'item',
  blockquote_open: 'quote',
  table_open: 'table',
  tr_open: 'row',
  fence: 'fence',
  code_block: 'indented',
};

let parser: MarkdownIt | undefined;

export const parseMarkdown = memoizeByText(async (text): Promise<Markdown> => {
  const lines = text.split('\n');
  const blocks = await blocksOf(lines);
  const isCode = new Array<boolean>(lines.length).fill(false);
  for (const { kind, start, end } of blocks) {
    // Includes may be indented, so an indented block is code only if it holds something else.
    const holdsCode = kind === 'indented' && lines.slice(start, end).some((line) => /^\s*[^@\s]/.test(line));
    if (kind === 'fence' || holdsCode) isCode.fill(true, start, end);
  }
  const isProse = (index: number): boolean => !isCode[index] && (lines[index]?.length ?? 0) <= MAX_PROSE_LINE;
  return { lines, blocks, isCode, uncommented: withoutComments(lines, isProse) };
});

/** The same with empty lines in place of the header, so that each line has its place in the file. */
export async function parseBody({ body, bodyLine }: { body: string; bodyLine: number }): Promise<Markdown> {
  const { lines, blocks, isCode, uncommented } = await parseMarkdown(body);
  const by = bodyLine - 1;
  const after = <T>(filler: T, items: T[]): T[] => new Array<T>(by).fill(filler).concat(items);
  return {
    lines: after('', lines),
    blocks: blocks.map((block) => ({ ...block, start: block.start + by, end: block.end + by })),
    isCode: after(false, isCode),
    uncommented: after('', uncommented),
  };
}

async function blocksOf(lines: string[]): Promise<MarkdownBlock[]> {
  parser ??= new (await import('markdown-it')).default().disable('inline');
  const blocks: MarkdownBlock[] = [];
  for (let first = 0, size = PART_LINES; ;) {
    const part = lines.slice(first, first + size).map((line) => line.replace(SILENCING_LINE, blank));
    const tokens = parser.parse(part.join('\n'), {});
    const isLast = first + size >= lines.length;
    // The last block may go on in the next part.
    const last = tokens.findLast(({ type, map, level }) => map && level === Number(type === 'list_item_open'));
    const taken = isLast ? Infinity : (last?.map?.[0] ?? 0);
    for (const [at, { type, map, level: depth, tag, info }] of tokens.entries()) {
      const kind = KINDS[type];
      if (!kind || !map || map[0] >= taken) continue;
      const own = kind === 'heading' ? { level: Number(tag[1]), label: tokens[at + 1]?.content } : undefined;
      blocks.push({ kind, start: first + map[0], end: first + map[1], depth, label: /\w+/.exec(info)?.[0], ...own });
    }
    if (isLast) return blocks;
    [first, size] = [first + taken, taken > 0 ? PART_LINES : size * 4];
  }
}

/** Keeps every offset. */
export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** The code spans of a line or a paragraph, with their backticks. `text` is what stands between those. */
export function codeSpansIn(text: string): (TextSpan & { text: string; textStart: number })[] {
  if (!text.includes('`')) return [];
  const endOf = codeSpanEnds(text);
  const spans = [];
  let done = 0;
  for (const { 0: ticks, index: start } of text.matchAll(/`+/g)) {
    const end = start < done || text[start - 1] === '\\' ? undefined : endOf(start, ticks.length);
    if (end === undefined) continue;
    const textStart = start + ticks.length;
    spans.push({ start, end: (done = end), textStart, text: text.slice(textStart, end - ticks.length) });
  }
  return spans;
}

/** Rewrites each of the spans, which are in order. */
export function rewriteSpans(text: string, spans: TextSpan[], change: (span: string) => string): string {
  const parts = spans.map(
    ({ start, end }, at) => text.slice(spans[at - 1]?.end ?? 0, start) + change(text.slice(start, end)),
  );
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

export const withoutCodeSpans = (text: string): string => rewriteSpans(text, codeSpansIn(text), blank);

/** With spaces in place of HTML comments. `isProse` tells the lines on which one can open. */
export function withoutComments(lines: string[], isProse: (index: number) => boolean): string[] {
  const text = lines.join('\n');
  if (!text.includes('<!--')) return lines;
  const prose = lines.map((line, index) => (isProse(index) ? withoutCodeSpans(line) : blank(line))).join('\n');
  const nextClosing = finder(text, /-->/g);
  const nextBlankLine = finder(text, /\n[ \t]*\n/g);

  let kept = '';
  for (const { index, 0: opening, 1: margin } of prose.matchAll(/(?:^([ \t>*+-]{0,40})<!--)|<!--/gm)) {
    const start = index + opening.length - '<!--'.length;
    if (start < kept.length) continue;
    const closing = nextClosing(start);
    // One that opens within a sentence must close in its paragraph.
    if (closing === Infinity || (margin === undefined && nextBlankLine(start) < closing)) continue;
    kept += text.slice(kept.length, start) + blank(text.slice(start, closing + '-->'.length));
  }
  return (kept + text.slice(kept.length)).split('\n');
}

/** The next match from offsets that only grow, in linear time for all of them. */
function finder(text: string, pattern: RegExp): (from: number) => number {
  let found = -1;
  return (from) => (found >= from ? found : (found = matchAt(pattern, text, from)?.index ?? Infinity));
}
