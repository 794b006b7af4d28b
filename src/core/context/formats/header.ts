export interface HeaderValue {
  text: string;
  line: number;
}

export interface HeaderEntry extends HeaderValue {
  /** Set for a list in either YAML form. */
  items?: HeaderValue[];
}

export interface HeaderFault {
  line: number;
  message: string;
}

const FLAG = /^(?:(true|yes|on)|false|no|off)$/i;

/** A file's frontmatter. The reader of a key decides its type, since real headers are rarely valid YAML. */
export class Header {
  constructor(
    private readonly entries = new Map<string, HeaderEntry>(),
    readonly faults: HeaderFault[] = [],
    /** As they are written. */
    private readonly lines: HeaderValue[] = [],
  ) {}

  /** Where an item of a list stands. Undefined if it is written with escapes. */
  placeOf(item: string): { line: number; columns: [number, number] } | undefined {
    const found = this.lines.findLast(({ text }) => !/^\s*(#|description:)/.test(text) && text.includes(item));
    const start = found?.text.lastIndexOf(item) ?? 0;
    return found && { line: found.line, columns: [start, start + item.length] };
  }

  entry(key: string): HeaderEntry | undefined {
    return this.entries.get(key.toLowerCase());
  }

  text(key: string): string | undefined {
    return this.entry(key)?.text.replace(/\s+/g, ' ').trim() || undefined;
  }

  /** Text that cannot hold a `#` of its own, so one starts a comment. */
  word(key: string): string | undefined {
    return unquoted(withoutComment(this.text(key) ?? '')) || undefined;
  }

  flag(key: string): boolean | undefined {
    const match = FLAG.exec(this.word(key) ?? '');
    return match ? match[1] !== undefined : undefined;
  }

  /** The items of a list. A plain value is split at commas outside braces. */
  values(key: string): HeaderValue[] | undefined {
    const entry = this.entry(key);
    if (!entry) return undefined;
    const items = entry.items ?? splitItems(entry.text).map((text) => ({ text, line: entry.line }));
    return items.filter(({ text }) => !/^(|null|~)$/.test(text));
  }

  /** Like `values`, but an item that holds commas is split too, as in `["*.ts, *.tsx"]`. */
  list(key: string): string[] | undefined {
    return this.values(key)?.flatMap(({ text }) => splitItems(text));
  }
}

export const withoutComment = (text: string): string => text.replace(/(^|\s)#.*/, '').trim();

export const unquoted = (text: string): string => /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;

export function splitItems(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/(?<=^|[\s,])(?:"[^"\n]*"|'[^'\n]*'|#.*)|[^]/g)) {
    if ('{('.includes(token)) depth++;
    if ('})'.includes(token)) depth--;
    if (depth <= 0 && ',\n'.includes(token)) items.push('');
    else if (!token.startsWith('#')) items[items.length - 1] += token;
  }
  return items.map((item) => unquoted(item.trim())).filter(Boolean);
}
