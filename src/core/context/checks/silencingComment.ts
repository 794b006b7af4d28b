import type { Fix, Problem } from '../../base/problems';
import { withoutCodeSpans, withoutComments, type MarkdownBlock } from '../formats/markdown';
import { blockAt, type RuleLayout } from './ruleLayout';

const SHELL = /^((ba|z|fi)?sh|shell|powershell|pwsh)$/i;
/** Indentation, and the marks of lists and quotes. */
const MARGIN = /^(?:[\s>]|[-*+]\s|\d+[.)]\s)*/;
const QUOTED_OR_COMMENT = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|(?<!\S)#.*/g;

/** A shell reads the next line as part of this one. PowerShell's mark is the backtick. */
export const isContinued = (line = ''): boolean => /(\\|\s`)$/.test(line);

type Insertion = { line: number; column: number; text: string };

const insert = (index: number, column: number, text: string): Insertion => ({ line: index + 1, column, text });

/** The comment that silences a finding, as near to it as it can stand without changing what the file means. */
export function silencingFixes(found: Problem, file: string, layout: RuleLayout): Fix[] {
  const comment = commentFor(found, layout);
  if (!comment) return [];
  const { line, column, text } = comment;
  const title = `Silence ${found.code} with a comment`;
  return [{ kind: 'edit', title, edits: [{ at: { file, line, columns: [column, column] }, text }] }];
}

function commentFor({ code, line = 1 }: Problem, layout: RuleLayout): Insertion | undefined {
  const index = line - 1;
  const block = blockAt(layout, index);
  // A finding about the whole file stands on its first line.
  if ((line === 1 && !code.endsWith('.stale')) || !(block || layout.markdown[index])) return forFile(layout, code);
  // Only the definition of a link lies in no block, and nothing may follow it on its line.
  if (!block) return above(layout, index, `<!-- hermes-disable-next-line ${code} -->`);
  if (block.kind === 'key') return inHeader(layout, block, index, code);
  const near = block.kind === 'fence' ? inShell : block.kind === 'indented' ? undefined : inProse;
  const forBlock = `<!-- hermes-disable-next-block ${code} -->`;
  return near?.(layout, block, index, code) ?? above(layout, block.start, forBlock, block.kind === 'indented');
}

function forFile(layout: RuleLayout, code: string): Insertion | undefined {
  const { written, syntax, blocks } = layout;
  if (!syntax) return undefined;
  const comment = syntax === 'hash' ? `# hermes-disable-file ${code}` : `<!-- hermes-disable-file ${code} -->`;
  const block = blocks.at(-1);
  const isFenceOpen = block?.kind === 'fence' && !/^[\s>]*(```+|~~~+)\s*$/.test(written[block.end - 1] ?? '');
  if (syntax === 'html' && isFenceOpen) return above(layout, block.start, comment);
  const last = written.at(-1) ?? '';
  return insert(written.length - 1, last.length, `${last && '\n'}${comment}\n`);
}

/** On a line of its own, in the same list item or quote as the line that it precedes. */
function above({ markdown }: RuleLayout, index: number, comment: string, isIndentedCode = false): Insertion {
  const line = markdown[index] ?? '';
  const margin = isIndentedCode
    ? (/^[\s>]*/.exec(line)?.[0] ?? '').replace(/( {4}|\t)$/, '')
    : (MARGIN.exec(line)?.[0] ?? '');
  const nextMargin = margin.replace(/[^\s>]/g, ' ');
  return insert(index, margin.length, `${comment}\n${isIndentedCode ? `${nextMargin.trimEnd()}\n` : ''}${nextMargin}`);
}

/** Above the line, since Cursor would take a comment after a glob for a part of it. */
function inHeader({ written }: RuleLayout, { start }: MarkdownBlock, index: number, code: string): Insertion {
  const isItem = /^\s*-\s/.test(written[index] ?? '') && /:\s*(#.*)?$/.test(written[start] ?? '');
  // Within any other value of several lines, a comment could become text.
  const at = isItem ? index : start;
  const indent = /^\s*/.exec(written[at] ?? '')?.[0];
  return insert(at, 0, `${indent}# hermes-disable-next-${at === index ? 'line' : 'block'} ${code}\n`);
}

/** Above the command. Undefined in another language, and in what may be a here-document or a string. */
function inShell(
  { markdown }: RuleLayout,
  { start, label: language = '' }: MarkdownBlock,
  index: number,
  code: string,
): Insertion | undefined {
  let first = index;
  while (first > start + 1 && isContinued(markdown[first - 1])) first--;
  const before = markdown.slice(start + 1, first).join('\n');
  if (!SHELL.test(language) || index === start || /['"`]|<</.test(before.replace(QUOTED_OR_COMMENT, '')))
    return undefined;
  const indent = (markdown[start]?.includes('>') ? /^[\s>]*/ : /^\s*/).exec(markdown[first] ?? '')?.[0];
  return insert(first, 0, `${indent}# hermes-disable-next-line ${code}\n`);
}

/** After the line's text. Undefined where a code span, a link's target or a tag goes on into the next line. */
function inProse(
  { markdown, isCode }: RuleLayout,
  { kind, start, end }: MarkdownBlock,
  index: number,
  code: string,
): Insertion | undefined {
  const line = markdown[index] ?? '';
  // What closes a table's row or a heading, or breaks the line, has to stay last.
  const closing = kind === 'row' ? /(?<!\\)\|$/ : kind === 'heading' ? /(?<=\s)#+$/ : /(?<!\\)\\$/;
  const column = line.trimEnd().replace(closing, '').trimEnd().length;
  // A second `-->` would end a comment that is open here.
  const probed = markdown.with(index, `${line.slice(0, column)}x`);
  const isProse = (at: number) => at <= index && !isCode[at];
  if (withoutComments(probed, isProse)[index]?.endsWith(' '))
    return insert(index, column, ` # hermes-disable-line ${code}`);

  const soFar = withoutCodeSpans(markdown.slice(start, index + 1).join(' '));
  if (index + 1 < end && /`|\]\([^)]*$|<[a-z][^>]*$/i.test(soFar)) return undefined;
  return insert(index, column, ` <!-- hermes-disable-line ${code} -->`);
}
