import type MarkdownIt from 'markdown-it';
import { extname } from 'pathe';
import { blank, rewriteSpans, withoutCodeSpans } from '../formats/markdown';
import type { ImportStyle, Mention } from './assistant';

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
function mentionsIn(text: string, pattern: RegExp, pathOf = (written: string) => written): Mention[] {
  return Array.from(text.matchAll(pattern), ({ 0: written, index }) => ({
    start: index,
    end: index + written.length,
    path: pathOf(written.slice(1)),
  })).filter(({ path }) => path);
}

const withoutEndPunctuation = (path: string): string => path.replace(/[.,;:!?)\]}]{1,20}$/, '');

const PUNCTUATION_AFTER_MD = /(?<=\.md)[.,;:!?)\]}]+$/i;

/** Those that Claude Code was seen to import. It leaves `.mdc`, `.mdx` and `.markdown` as text. */
const CLAUDE_EXTENSIONS = new Set(
  `adoc asciidoc astro bash bat c cc cfg cjs clj cljs cmake cmd conf config cpp cs css csv cts cxx dart diff edn
  ejs elm env erb erl ex exs f90 fish go gql gradle graphql h hbs hpp hrl hs htm html hxx ini java js json jsx kt
  kts latex less lock log lua make makefile md mjs ml mts org patch php pl pm properties proto ps1 pug py pyi pyw
  r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh`.split(/\s+/),
);

/** Claude Code looks in the text of parsed Markdown, so emphasis and links around a mention do not hide it. */
export const CLAUDE_IMPORTS: ImportStyle = {
  async find(text) {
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
    return mentionsIn(prose, /(?<!\S)@(?=[\w.~/-])(?:\\ |[^\s\\])+/g, (written) =>
      written.replace(/#.*/, '').replaceAll('\\ ', ' ').replace(PUNCTUATION_AFTER_MD, ''),
    );
  },
  spell: (path) => (/[#`]|[^\S ]/.test(path) ? undefined : path.replace(/^[^\w.~/$%-]/, './$&').replaceAll(' ', '\\ ')),
  depth: 4,
  within: 'start',
  goes: 'afterFile',
  scopesEachFile: true,
  refuses(path) {
    const extension = extname(path).slice(1).toLowerCase();
    return !extension || CLAUDE_EXTENSIONS.has(extension) ? undefined : `It imports no .${extension} file`;
  },
};

/** Gemini CLI takes all up to the next space for the path, and all between backticks for code. */
export const GEMINI_IMPORTS: ImportStyle = {
  find: (text) =>
    mentionsIn(
      text.replace(/(`{1,20})[^]*?\1/g, (code) => code.replaceAll('@', '_')),
      /(?<![^ \t\n])@[./A-Za-z][^ \t\n]*/g,
    ),
  spell: (path) => (/\s/.test(path) ? undefined : path.replace(/^[^./A-Za-z~$%]/, './$&')),
  depth: 5,
  within: 'root',
  goes: 'inPlace',
  countsFromLink: 'all',
};

/** Copilot CLI goes line by line, and any fence opens or closes a block. */
export const COPILOT_IMPORTS: ImportStyle = {
  find(text) {
    let isCode = false;
    const prose = text.replace(/.+/g, (line) => {
      const isFence = /^\s*(```|~~~)/.test(line);
      if (isFence) isCode = !isCode;
      return isFence || isCode ? blank(line) : withoutCodeSpans(line);
    });
    return mentionsIn(prose, /(?<![\w@.-])@[^\s"'`<>]+/g, withoutEndPunctuation);
  },
  depth: 8,
  most: 64,
  countsFromLink: 'ruleFile',
  within: 'root',
  goes: 'afterMention',
  refuses: (path) =>
    /^[/~]/.test(path) ? 'It imports relative paths only' : extname(path) ? undefined : 'It needs a file extension',
};

/** VS Code has no `@` imports, but follows Markdown links to other instruction files. */
export const LINKED_INSTRUCTIONS: ImportStyle = {
  async find(text) {
    const prose = withoutSpansInParagraphs(rewriteSpans(text, await blocksOf(text, 'fence', 'code_block'), blank));
    return mentionsIn(prose, /(?<=\])\([^\s():]{1,500}[.-]instructions\.md(?=[)#])/g);
  },
  depth: 20,
  within: 'root',
  goes: 'afterFile',
};

/** What a reader would take for an import, in a file whose assistant expands none. */
export const anyMentions = CLAUDE_IMPORTS.find;

export const CURSOR_MENTIONS: ImportStyle = {
  find: anyMentions,
  depth: 1,
  within: 'root',
  goes: 'afterFile',
  refuses: () => "Cursor's documents do not say whether it loads the file or only points to it",
};
