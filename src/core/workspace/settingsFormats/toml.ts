import * as toml from 'smol-toml';
import {
  insertInBraces,
  insertLines,
  isTable,
  lineStart,
  nextLineStart,
  removeFromBraces,
  removeLines,
  type Keys,
  type SettingsFormat,
} from './format';
import { statementsOf, type Statement } from './tomlStatements';

const statementsUnder = (text: string, keys: Keys): Statement[] =>
  statementsOf(text).filter((statement) => keys.every((key, n) => statement.keys[n] === key));

const statementAt = (text: string, keys: Keys): Statement | undefined =>
  statementsUnder(text, keys).find((statement) => statement.keys.length === keys.length);

function print(value: unknown): string {
  if (Array.isArray(value)) return `[ ${value.map(print).join(', ')} ]`;
  if (!isTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${key} = ${print(inner)}`);
  return `{ ${pairs.join(', ')} }`;
}

/** A new table goes last, after a blank line. */
export const TOML_FORMAT: SettingsFormat = {
  parse(text) {
    try {
      return toml.parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof toml.TomlError)) throw error;
      throw new Error(`${error.message.split('\n')[0]} at line ${error.line}`, { cause: error });
    }
  },
  print,

  sourceOf(text, keys) {
    const found = statementAt(text, keys);
    return found?.valueStart === undefined ? undefined : text.slice(found.valueStart, found.end);
  },

  replace(text, keys, source) {
    const found = statementAt(text, keys);
    return found?.valueStart === undefined ? [] : [{ start: found.valueStart, end: found.end, text: source }];
  },

  insert(text, keys, value) {
    const outer = keys.slice(0, -1);
    const parent = statementAt(text, outer);
    const pair = `${keys.at(-1)} = ${print(value)}`;
    if (parent?.valueStart !== undefined)
      return [insertInBraces(parent.valueStart, pair, statementsUnder(text, outer).length === 1)];
    if (parent && !isTable(value)) return [insertLines(text, nextLineStart(text, parent.end), pair)];
    const table = toml.stringify(keys.reduceRight((inner, key) => ({ [key]: inner }), value)).trim();
    return [insertLines(text, text.length, text ? `\n${table}` : table)];
  },

  remove(text, keys) {
    const statements = statementsUnder(text, keys);
    const [first] = statements;
    if (first?.isInBraces) return [removeFromBraces(text, first.start, first.end)];
    const ranges = statements.flatMap(({ start, end, valueStart, isInBraces }) => {
      const line = lineStart(text, start);
      const followsBlankLine = valueStart === undefined && line > 0 && lineStart(text, line - 1) === line - 1;
      return isInBraces ? [] : { start: followsBlankLine ? line - 1 : start, end };
    });
    return removeLines(text, ranges);
  },

  // A table that `insert` adds has no header but its entry's, so it goes when that does.
  standsAsInserted: () => false,
};
