import type MarkdownIt from 'markdown-it';
import { blank, rewriteSpans, withoutCodeSpans } from '../formats/markdown';
import type { WrittenImport } from './assistant';

let parser: MarkdownIt | undefined;

/** The offsets of a Markdown text's blocks of these types. */
async function blocksOf(text: string, ...types: string[]): Promise<{ start: number; end: number; level: number }[]> {
  parser ??= new (await import('markdown-it')).default({ html: true }).disable('inline');
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return parser
    .parse(text, {})
    .flatMap(({ type, map, level }) =>
      map && types.includes(type) ? [{ start: starts[map[0]] ?? 0, end: starts[map[1]] ?? text.length, level }] : [],
    );
}

const COMMENT = /<!--[^]*?(?:-->|$)/g;
/** A code span may run over the lines of its paragraph. */
const withoutSpansInParagraphs = (text: string): string =>
  text
    .split(/(?=\n[ \t]*\n)/)
    .map(withoutCodeSpans)
    .join('');
const isClosed = (comment: string) => comment.endsWith('-->');

/** Removes the comments that stand as blocks of their own. One in a sentence, a list or code stays. */
export async function withoutCommentBlocks(text: string): Promise<string> {
  if (!text.includes('<!--')) return text;
  const blocks = (await blocksOf(text, 'html_block')).filter(({ level }) => level === 0);
  return rewriteSpans(text, blocks, (block) => {
    const rest = /^\s*<!--/.test(block) ? block.replace(COMMENT, (found) => (isClosed(found) ? '' : found)) : block;
    return rest.trim() ? rest : '';
  });
}

/** `pattern` matches from the `@`. */
export function importsMatching(text: string, pattern: RegExp, pathOf = (written: string) => written): WrittenImport[] {
  return Array.from(text.matchAll(pattern), ({ 0: written, index }) => ({
    start: index,
    end: index + written.length,
    path: pathOf(written.slice(1)),
  })).filter(({ path }) => path);
}

const PUNCTUATION_AFTER_MD = /(?<=\.md)[.,;:!?)\]}]+$/i;

/** The `@path`s in the text of parsed Markdown, so emphasis and links around one do not hide it. */
export async function importsInProse(text: string): Promise<WrittenImport[]> {
  const code = await blocksOf(text, 'fence', 'code_block', 'html_block');
  const prose = withoutSpansInParagraphs(
    rewriteSpans(text, code, (block) => (/^\s*<!--/.test(block) ? block : blank(block))),
  )
    .replace(COMMENT, (found) => (isClosed(found) ? blank(found) : found))
    .replace(/<\/?[a-z][^<>\n]{0,200}>/gi, blank)
    .replace(/(?<![\w*])(\*{1,3}|_{1,3}|~~)(?=\S)(.{1,500}?)(?<=\S)\1(?![\w*])/g, (_, mark: string, inner: string) =>
      [blank(mark), inner, blank(mark)].join(''),
    )
    .replace(
      /\[([^[\]\n]{1,500})(\]\([^()\n]{0,500}\))/g,
      (_, label: string, rest: string) => ` ${label}${blank(rest)}`,
    );
  return importsMatching(prose, /(?<!\S)@(?=[\w.~/-])(?:\\ |[^\s\\])+/g, (written) =>
    written.replace(/#.*/, '').replaceAll('\\ ', ' ').replace(PUNCTUATION_AFTER_MD, ''),
  );
}

/** The text with its code blanked out. */
export const withoutCode = async (text: string): Promise<string> =>
  withoutSpansInParagraphs(rewriteSpans(text, await blocksOf(text, 'fence', 'code_block'), blank));
