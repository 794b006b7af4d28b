import { memoizeByText } from '../../base/memoizeByText';
import { RULE_FORMATS } from './formats';
import {
  Header,
  splitItems,
  unquoted,
  withoutComment,
  type HeaderEntry,
  type HeaderFault,
  type HeaderValue,
} from './header';

export interface SplitText {
  header: Header;
  body: string;
  /** The 1-based line of the file where the body starts. */
  bodyLine: number;
}

const OPENING = /^(?:---[ \t]*(\w*)[ \t]*\n|\s{1,20}---[ \t]*\n(?=[\w-]+:))/;
const CLOSING = /\n(---[ \t]*)(?:\n|$)/;
const KEY = /^["']?([\w.-]+)["']?[ \t]*:(.*)$/;
const ITEM = /^\s*-(?:\s+(.*))?$/;

const KNOWN_KEYS = RULE_FORMATS.flatMap(({ keys = {} }) => Object.keys(keys)).join('|');
const HAS_KNOWN_KEY = new RegExp(`^\\s*["']?(${KNOWN_KEYS})["']?\\s*:`);
const STARTS_WITH_KNOWN_KEY = new RegExp(`^\\s*((${KNOWN_KEYS})\\s*[:=]|alwaysApply|applyTo|globs)`, 'i');
const STARTS_WITH_KEY = /^\s*["']?[a-z_][\w.-]*["']?\s*:(?!\/\/)/;

/** Reads a header one key at a time, so that a slip costs that key alone. Nothing in it is ever run. */
export const splitFrontmatter = memoizeByText(async (text): Promise<SplitText> => {
  const split = await splitAtDashes(text);
  const [opening = '', ...lines] = text.split('\n', Math.max(0, split.bodyLine - 2)).filter((line) => line.trim());
  return /\w/.test(opening) || isHeader(lines) ? split : allBody(text);
});

const allBody = (text: string): SplitText => ({ header: new Header(), body: text, bodyLine: 1 });

/** Tells keys from text between two horizontal rules, where `# Title` is no comment and `Note: …` no key. */
function isHeader(lines: string[]): boolean {
  const first = lines.find(withoutComment);
  if (first === undefined)
    return lines.length === 0 || lines.some((line) => STARTS_WITH_KEY.test(line.replace('#', '')));
  return (
    STARTS_WITH_KEY.test(first) || STARTS_WITH_KNOWN_KEY.test(first) || lines.some((line) => HAS_KNOWN_KEY.test(line))
  );
}

async function splitAtDashes(text: string): Promise<SplitText> {
  // Left to itself, gray-matter closes a header at `----` too, and takes a whole file for one that never closes.
  const opening = OPENING.exec(text);
  const closing = opening && CLOSING.exec(text.slice(opening[0].length - 1))?.[1];
  if (!opening || !closing) return allBody(text);

  const language = opening[1] ?? '';
  const isYaml = /^(ya?ml)?$/i.test(language);
  const firstLine = opening[0].split('\n').length;
  const linesOf = (block: string) => block.split('\n').slice(1);
  const readKeys = (block: string) => ({
    header: readHeader(linesOf(block).map((line, index) => ({ text: line.trimEnd(), line: firstLine + index }))),
  });
  const readNothing = () => ({});
  const { default: matter } = await import('gray-matter');
  // It throws for a language that it does not know, so it is shown none. Its own `javascript` engine runs the header.
  const file = matter(`---\n${text.slice(opening[0].length)}\n`, {
    delimiters: ['---', `${closing}\n`],
    engines: { yaml: isYaml ? readKeys : readNothing, javascript: readNothing },
  });

  const faults = isYaml ? [] : [{ line: 1, message: `A "${language}" header is never run or read. Write it as YAML.` }];
  const header = (await (file.data.header as Promise<Header> | undefined)) ?? new Header(undefined, faults);
  const bodyLine = firstLine + linesOf(file.matter).length + 1;
  // `file.content` lacks a blank first line, which line numbers need.
  return {
    header,
    body: text
      .split('\n')
      .slice(bodyLine - 1)
      .join('\n'),
    bodyLine,
  };
}

/** The header that holds the 1-based `line`, even while it is being typed and does not close yet. */
export async function headerAround(text: string, line: number): Promise<Header | undefined> {
  const { header, bodyLine } = await splitAtDashes(`${text}\n---`);
  const openingLine = text.slice(0, text.indexOf('---')).split('\n').length;
  return line > openingLine && line < bodyLine ? header : undefined;
}

async function readHeader(lines: HeaderValue[]): Promise<Header> {
  const margin = lines.find(({ text }) => withoutComment(text))?.text.search(/\S/) ?? 0;
  const groups: { key: string; first: HeaderValue; rest: HeaderValue[] }[] = [];
  const faults: HeaderFault[] = [];
  for (const { text: indented, line } of lines) {
    const text = indented.slice(Math.min(margin, Math.max(0, indented.search(/\S/))));
    const [, key, value = ''] = KEY.exec(text) ?? [];
    const open = groups.at(-1);
    if (key) groups.push({ key, first: { text: value.trim(), line }, rest: [] });
    else if (open && (/^(\s|-|\]|$)/.test(text) || /^["'[]/.test(open.first.text))) open.rest.push({ text, line });
    else if (withoutComment(text) && faults.length === 0) {
      faults.push({
        line,
        message: 'This header line is not "key: value", and is not sent. Mend it or move it below the header.',
      });
    }
  }

  const entries = new Map<string, HeaderEntry>();
  for (const { key, first, rest } of groups) {
    const entry = await readValue(first, rest);
    if (entry) entries.set(key.toLowerCase(), entry);
    else
      faults.push({ line: first.line, message: `A bracket in "${key}" never closes. Close it, or quote the value.` });
  }
  return new Header(entries, faults, lines);
}

async function readValue(first: HeaderValue, rest: HeaderValue[]): Promise<HeaderEntry | undefined> {
  const { line } = first;
  const filled = [first, ...rest].filter(({ text }) => withoutComment(text));
  const text = filled.map((part) => part.text.trim()).join('\n');

  if (filled[0] && filled[0] !== first && ITEM.test(filled[0].text)) {
    const items = filled.map((item) => ({ text: itemText(ITEM.exec(item.text)?.[1] ?? ''), line: item.line }));
    return { text, line, items };
  }
  if (text.startsWith('[')) {
    const inside = /^\[(.*)\](?:\s+#.*)?$/s.exec(text)?.[1];
    if (inside !== undefined) return { text, line, items: splitItems(inside).map((item) => ({ text: item, line })) };
    if (!text.includes(']')) return undefined;
  }
  if (text.startsWith('{') && !text.includes('}')) return undefined;
  if (/^["'|>]/.test(text)) {
    const source = [first.text, ...rest.map((part) => ` ${part.text}`)].join('\n');
    return { text: (await readScalar(source)) ?? (splitItems(text).length > 1 ? text : unquoted(text)), line };
  }
  return { text, line };
}

function itemText(written: string): string {
  return /^(["'])(.*?)\1\s*(?:#.*)?$/.exec(written)?.[2] ?? withoutComment(written);
}

async function readScalar(source: string): Promise<string | undefined> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(`key: ${source}`, { schema: 'failsafe' });
  const value: unknown = document.errors.length === 0 ? document.get('key') : undefined;
  return typeof value === 'string' ? value : undefined;
}
