/** Finds the lines of files that output quotes, as `grep`, `head`, `cat -n` and diffs do, without what was put before them. */

import { remember } from '../base/memoize';
import { linesAt, type Line } from './secretLines';
import { syntaxOf, type Syntax } from './secretFileKinds';

export interface SecretExcerpt {
  syntax: Syntax;
  lines: Line[];
  /** Without this, the last lines may be other output. */
  isExact: boolean;
}

const PATH = String.raw`(?:[A-Za-z]:)?[^\s:"'\x60=<>|,;][^:"'\x60=<>|,;\t]{0,250}`;
/** `path:`, the same after a revision, and `path-12-`. */
const PATH_PREFIXES = [
  new RegExp(`^${PATH}(?=:)`),
  new RegExp(String.raw`^[\w./~^-]{1,80}:${PATH}(?=:)`),
  /^[^\s:=]{0,250}?\.\w{1,12}(?=-\d+-)/,
];
const LONGEST_PREFIX = 340;
const ONLY_PATH = new RegExp(`^${PATH}$`);
const HEAD_TITLE = /^==> (.{1,250}) <==$/;
/** A line's number, and its column after that. */
const GREP_NUMBER = /^\d+(?::\d+:|[:-])/;
const NUMBER = /^(?: {0,8}\d+(?:\t|→| \| )|\d+[:-](?!\d\d[:-]))/;
const DIFF_TITLE = /^(?:---|\+\+\+) "?([^\t"]{1,250})/;

const withoutFirst = (count: number, { text, start }: Line): Line => ({
  text: text.slice(count),
  start: start + count,
});
const without = (prefix: RegExp, line: Line): Line => withoutFirst(prefix.exec(line.text)?.[0].length ?? 0, line);

/** The syntax of a name that reads as a file's. */
function syntaxOfFile(name: string): Syntax | undefined {
  const path = name.slice(name.lastIndexOf(':') + 1).replaceAll('\\', '/');
  const syntax = syntaxOf(path);
  return syntax.kind !== 'text' || /\.[a-z]\w{0,11}$|^[\w./-]+\/[\w.-]+$/.test(path) ? syntax : undefined;
}

function* afterPaths(lines: Line[], fileNamed: typeof syntaxOfFile): Generator<SecretExcerpt> {
  const paths = new Set<string>();
  for (const { text } of lines)
    for (const prefix of PATH_PREFIXES) {
      const path = prefix.exec(text)?.[0];
      if (path && fileNamed(path)) paths.add(path);
    }
  const lengths = new Set([...paths].map(({ length }) => length));
  // Only the other lines tell which dash of a context line ends its path.
  const pathOf = (text: string): string | undefined => {
    for (let end = 1; end < Math.min(text.length, LONGEST_PREFIX); end++)
      if ((text[end] === ':' || text[end] === '-') && lengths.has(end) && paths.has(text.slice(0, end))) {
        // `origin/main:` only looks like a path.
        const longer = text[end] === ':' && PATH_PREFIXES[1]?.exec(text)?.[0];
        return longer && paths.has(longer) && !/\.\w+$/.test(text.slice(0, end)) ? longer : text.slice(0, end);
      }
    return undefined;
  };
  const files = new Map<string, SecretExcerpt>();
  for (const line of paths.size > 0 ? lines : []) {
    const path = pathOf(line.text);
    const syntax = path && fileNamed(path);
    if (!syntax) continue;
    const quoted = without(GREP_NUMBER, withoutFirst(path.length + 1, line));
    // "main.go:12: connecting" is a program's message.
    if (syntax.kind === 'code' && /^ \S/.test(quoted.text)) continue;
    remember(files, path, () => ({ syntax, lines: [], isExact: true })).lines.push(quoted);
  }
  yield* files.values();
}

/** Under `head`'s title up to the next, under ripgrep's up to an empty line, and numbered lines under none. */
function* underTitles(lines: Line[], fileNamed: typeof syntaxOfFile): Generator<SecretExcerpt> {
  const untitled: SecretExcerpt = { syntax: syntaxOf(), lines: [], isExact: false };
  let open: SecretExcerpt | undefined;
  let isHead = false;
  for (const [at, line] of lines.entries()) {
    const title = HEAD_TITLE.exec(line.text)?.[1];
    const isNumbered = NUMBER.test(line.text);
    const mayBePath: boolean = !isHead && !isNumbered && ONLY_PATH.test(line.text);
    const opensNumbers: boolean = mayBePath && NUMBER.test(lines[at + 1]?.text ?? '');
    const opensBlock: boolean = mayBePath && !lines[at - 1]?.text && !line.text.includes(' ');
    const syntax: Syntax | false | undefined = title
      ? (fileNamed(title) ?? syntaxOf())
      : (opensNumbers || opensBlock) && fileNamed(line.text);
    if (open && (syntax || (!isHead && (open.isExact ? !isNumbered && line.text !== '--' : !line.text)))) {
      yield open;
      open = undefined;
    }
    if (syntax) [open, isHead] = [{ syntax, lines: [], isExact: opensNumbers }, title !== undefined];
    else if (open) open.lines.push(without(NUMBER, line));
    else if (isNumbered) untitled.lines.push(without(NUMBER, line));
  }
  if (open) yield open;
  yield untitled;
}

/** Each file's old and new version. */
function* inDiffs(lines: Line[]): Generator<SecretExcerpt> {
  let versions: SecretExcerpt[] = [];
  for (const [at, line] of lines.entries()) {
    const opensFile = line.text.startsWith('--- ') && lines[at + 1]?.text.startsWith('+++ ');
    if (opensFile) {
      yield* versions;
      versions = [line, lines[at + 1]].map((title) => {
        const path = DIFF_TITLE.exec(title?.text ?? '')?.[1];
        return { syntax: syntaxOf(path), lines: [], isExact: true };
      });
    } else if (/^[-+ ]/.test(line.text)) {
      if (line.text[0] !== '+') versions[0]?.lines.push(withoutFirst(1, line));
      if (line.text[0] !== '-' && !line.text.startsWith('+++ ')) versions[1]?.lines.push(withoutFirst(1, line));
    } else if (/^[^@\\]/.test(line.text)) {
      yield* versions;
      versions = [];
    }
  }
  yield* versions;
}

export function* excerptsIn(text: string): Generator<SecretExcerpt> {
  const lines = linesAt(text);
  const syntaxes = new Map<string, Syntax | undefined>();
  const fileNamed: typeof syntaxOfFile = (name) => remember(syntaxes, name, () => syntaxOfFile(name));
  yield* afterPaths(lines, fileNamed);
  yield* underTitles(lines, fileNamed);
  yield* inDiffs(lines);
}
