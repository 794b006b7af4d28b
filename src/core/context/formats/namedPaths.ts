import { withoutCodeSpans } from './markdown';

/** Where something stands in a rule. The line counts from 1. */
export interface LinePlace {
  line: number;
  columns: [number, number];
}

export interface NamedPath extends LinePlace {
  /** Without a leading `./`, a closing `/` or a line number. */
  path: string;
  /** Where `path` itself stands. */
  pathColumns: [number, number];
}

export interface Link extends NamedPath {
  /** Cursor's `mdc:` and a leading `/` do not start at the file's own folder. */
  isFromRoot: boolean;
}

// What stands between two spans ends in a space, and must not take the second one's backtick.
const IN_BACKTICKS =
  /`(?:\.\/)?([\p{L}\p{N}_.@()[\]+-][\p{L}\p{N}_.@()[\]+/ -]{0,200}?)(?<! )\/?(?::\d+(?:-\d+)?)?`/dgu;
const NAME = String.raw`[\p{L}\p{N}_.][\p{L}\p{N}_.$+-]{0,100}`;
// Web frameworks put a folder's name in brackets.
const FOLDER = String.raw`(?:${NAME}|(?<=/)(?:\([\w.-]{1,50}\)|\[{1,2}[\w.-]{1,50}\]{1,2}))`;
const WORD_START = /(?<=^|[\s"'`([|=>,]|(?<![/\w*])\*{1,2})(?:\.?\/)?/.source;
const WORD_END = /\.{0,3}(?:$|[\s"'`)\]|,;:!?#]|<\/|\*\*(?!\/))/.source;
// A word with a slash in it. It may go on as a glob, as in `src/old/*.ts`, but not as a longer name.
const IN_TEXT = new RegExp(`${WORD_START}((?:${FOLDER}/){1,20}${NAME}(?<!\\.))(?=${WORD_END}|/(?!${FOLDER}))`, 'dgu');
const BARE_DOCUMENT = /(?<=^|[\s(*])([A-Z][A-Z_-]{2,50}\.md)(?=$|[\s),:*]|\.(?!\w))/dg;
const GLOB_IN_BACKTICKS = /`(?:\.\/)?([\w.-]{1,100}\/[\w./-]{0,200}\*[\w./*-]{0,100}?)\/?`/dg;
const LINK =
  /(?:\]\((?<=(?<!\\)\[(?:[^[\]]|\[[^[\]]{0,100}\]){0,300}\]\()\s?|^ {0,3}\[[^\]^]{1,100}\]:\s+)(?:<([^<>]{1,300})>|((?:[^\s()<>]|\([^\s()]{0,50}\)){1,300}))(?=\s?\)|\s+["']|\s*$)/dg;
// An HTML tag's target, or Copilot's `#file:`.
const OTHER_LINK =
  /<\w+\s[^<>]{0,300}?\b(?:href|src)=["']([^"'<>]{1,300})["']|(?<!\S)#file:(\S{1,300}?)(?=[.,;]?(?:\s|$))/dg;

function matchesOf(pattern: RegExp, lines: string[]): NamedPath[] {
  return lines.flatMap((text, index) =>
    Array.from(text.matchAll(pattern), (match): NamedPath => {
      const path = match[1] ?? match[2] ?? '';
      const pathColumns = match.indices?.[1] ?? match.indices?.[2] ?? [0, 0];
      return { path, line: index + 1, columns: [match.index, match.index + match[0].length], pathColumns };
    }),
  );
}

const staysBelow = ({ path }: NamedPath) => !/(^|\/)\.{0,2}(\/|$)/.test(path);

/** Whatever stands alone in backticks and could be a path. */
export const quotedPaths = (lines: string[]): NamedPath[] => matchesOf(IN_BACKTICKS, lines).filter(staysBelow);

/** Globs that stand alone in backticks and start with a folder's name. */
export const quotedGlobs = (lines: string[]): NamedPath[] => matchesOf(GLOB_IN_BACKTICKS, lines).filter(staysBelow);

/** Whatever has a slash or is named like `PLANS.md`, in a sentence, a command or a code block. */
export const unquotedPaths = (lines: string[]): NamedPath[] =>
  [IN_TEXT, BARE_DOCUMENT].flatMap((pattern) => matchesOf(pattern, lines)).filter(staysBelow);

/** The Markdown links to files, outside code. */
export const fileLinks = (lines: string[], isCode: boolean[]): Link[] => linksOf(LINK, lines, isCode);

/** Those, and the links that are not written in Markdown. */
export const allFileLinks = (lines: string[], isCode: boolean[]): Link[] =>
  [LINK, OTHER_LINK].flatMap((pattern) => linksOf(pattern, lines, isCode));

function linksOf(pattern: RegExp, lines: string[], isCode: boolean[]): Link[] {
  const prose = lines.map((line, index) => (isCode[index] ? '' : withoutCodeSpans(line)));
  return matchesOf(pattern, prose).flatMap(({ path: target, line, pathColumns: [column] }) => {
    const [, prefix = '', written = ''] =
      /^((?:mdc:)?(?:\.?\/)?)(.*?)\/?(?::\d+(?:-\d+)?)?(?:[#?].*)?$/.exec(target) ?? [];
    // An address, a home folder or a placeholder.
    if (!written || /^[/~@]|^www\.|[:{}$*\\…]|\.{3}/.test(written)) return [];
    const start = column + prefix.length;
    const columns: [number, number] = [start, start + written.length];
    return { path: decoded(written), line, columns, pathColumns: columns, isFromRoot: /^mdc:|^\//.test(prefix) };
  });
}

export const asLinkTarget = (path: string): string =>
  path.replace(/[ ()#?%]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}
