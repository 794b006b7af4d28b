import { memoizeByText } from '../../base/memoizeByText';
import { startsWithVariable } from '../../workspace/writtenPath';
import { MAX_PROSE_LINE, parseMarkdown, withoutCodeSpans } from '../formats/markdown';
import { MAX_MENTIONS } from '../limits';

/** An `@path` that may turn out to be an include. */
export interface AtPath {
  /** Without quotes. */
  written: string;
  /** From the `@` to the end of the path. */
  columns: [number, number];
  /** It is an include even when no such file exists. */
  looksLikePath: boolean;
}

export interface AtPathLine {
  /** 0-based, in the text that was parsed. */
  index: number;
  /** The offsets of what an include replaces: the line, without its line end. */
  start: number;
  end: number;
  /** Set when the line could be one path and nothing else. */
  whole?: AtPath;
  inline: AtPath[];
}

const KNOWN_EXTENSION =
  /[^/\\.]\.(mdc?|mdx|markdown|txt|rst|adoc|org|jsonc?|ya?ml|toml|ini|cfg|conf|xml|csv|html?|s?css|[cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|ps1|sql|graphql|proto|prisma|tf|pdf|png|jpe?g|svg)$/i;
const INLINE = /(?<![\w@/\\.+-])@(?:"([^"]+)"|'([^']+)'|((?:\\ |[^\s`"'<>，。；：、）])+))/g;

/** The lines outside code blocks and HTML comments that hold an `@path`, up to the first that is past the limit. */
export const findAtPaths = memoizeByText(async (text): Promise<AtPathLine[]> => {
  if (!text.includes('@')) return [];
  const { lines, isCode, uncommented } = await parseMarkdown(text);
  const found: AtPathLine[] = [];
  let start = 0;
  for (const [index, line] of uncommented.entries()) {
    if (!isCode[index] && line.length <= MAX_PROSE_LINE && line.includes('@')) {
      const [whole, inline] = [wholeLine(line), inlineMentions(line)];
      // A comment beside an include stays.
      const [from, to] = whole && line !== lines[index] ? whole.columns : [0, line.length];
      if (whole || inline.length > 0) found.push({ index, start: start + from, end: start + to, whole, inline });
      if (found.length > MAX_MENTIONS) break;
    }
    start += line.length + 1;
  }
  return found;
});

function wholeLine(line: string): AtPath | undefined {
  const trimmed = line.trim();
  if (!/^@\S/.test(trimmed)) return undefined;
  const quoted = /^@(["'`])(.+)\1$/.exec(trimmed)?.[2];
  const column = line.indexOf('@');
  return mention(quoted ?? trimmed.slice(1), [column, column + trimmed.length], quoted !== undefined);
}

function inlineMentions(line: string): AtPath[] {
  return [...withoutCodeSpans(line).matchAll(INLINE)].flatMap(
    ({ index, 0: all, 1: double, 2: single, 3: bare = '' }) => {
      const quoted = double ?? single;
      if (quoted) return [mention(quoted, [index, index + all.length], true)];
      const written = bare.replace(/\]\(.*/, '').replace(/[.,;:!?)\]}*_]{1,8}$/, '');
      return written ? [mention(written, [index, index + 1 + written.length], false)] : [];
    },
  );
}

function mention(written: string, columns: [number, number], isQuoted: boolean): AtPath {
  const startsLikePath = /^(~|\.\.?[/\\])/.test(written) || startsWithVariable(written);
  const isOneWord = isQuoted || !hasBareSpace(written);
  return { written, columns, looksLikePath: startsLikePath || (isOneWord && endsLikeFile(written)) };
}

export const hasBareSpace = (written: string): boolean => /(?<!\\)\s/.test(written);

export const endsLikeFile = (written: string): boolean => KNOWN_EXTENSION.test(written) && !written.includes('://');
