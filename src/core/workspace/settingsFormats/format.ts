export type Keys = (string | number)[];

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/**
 * Edits one kind of settings file by splices, so that nothing of the user's is printed again. `remove` takes out exactly
 * the characters that `insert` put in. Texts have `\n` line ends and no byte order mark.
 */
export interface SettingsFormat {
  /** Throws, with the line, if the text is not valid. */
  parse(text: string): unknown;
  /** A value on one line. */
  print(value: unknown): string;
  /** A value as it is written. Undefined if it is absent, or not written in one place. */
  sourceOf(text: string, keys: Keys): string | undefined;
  replace(text: string, keys: Keys, source: string): Splice[];
  /** The last key is new, and what holds it exists. */
  insert(text: string, keys: Keys, value: unknown): Splice[];
  remove(text: string, keys: Keys): Splice[];
  /** Whether a key stands where `insert` would have put it. */
  standsAsInserted(text: string, keys: Keys): boolean;
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (tree: unknown, keys: Keys): unknown =>
  keys.reduce<unknown>((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], tree);

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

export const cut = (start: number, end: number): Splice => ({ start, end, text: '' });

export const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf('\n') + 1;

/** Where the line after the one at `at` starts, or the end of the text. */
export const nextLineStart = (text: string, at: number): number => text.indexOf('\n', at) + 1 || text.length;

/** `at` is the start of a line or the end of the text. A text without a last line end stays without one. */
export const insertLines = (text: string, at: number, lines: string): Splice =>
  insertion(at, at === 0 || text[at - 1] === '\n' ? `${lines}\n` : `\n${lines}`);

/** Takes out the whole lines of each range. The reverse of `insertLines`. */
export function removeLines(text: string, ranges: { start: number; end: number }[]): Splice[] {
  const cuts: Splice[] = [];
  for (const range of ranges) {
    const [start, end] = [lineStart(text, range.start), nextLineStart(text, range.end)];
    const last = cuts.at(-1);
    if (last && last.end >= start) last.end = end;
    else cuts.push(cut(start, end));
  }
  const last = cuts.at(-1);
  if (last?.end === text.length && !text.endsWith('\n')) last.start = Math.max(0, last.start - 1);
  return cuts;
}

/** Makes `item` the first within the braces that open at `brace`. */
export const insertInBraces = (brace: number, item: string, isEmpty: boolean): Splice =>
  insertion(brace + 1, isEmpty ? item : `${item}, `);

/** Takes out an item and one comma. The reverse of `insertInBraces`. */
export function removeFromBraces(text: string, start: number, end: number): Splice {
  const after = /^\s*, ?/.exec(text.slice(end))?.[0];
  const before = text.slice(0, start).trimEnd();
  if (after) return cut(start, end + after.length);
  return cut(before.endsWith(',') ? before.length - 1 : start, end);
}
