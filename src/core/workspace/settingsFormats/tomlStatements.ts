import * as toml from 'smol-toml';
import { isTable } from './format';

/** A table's header, or a key with its value. `keys` is the whole path from the top of the file. */
export interface Statement {
  keys: string[];
  start: number;
  end: number;
  /** Undefined for a header. */
  valueStart?: number;
  isInBraces: boolean;
}

/** A string of any of the four kinds, a comment, a mark, or a run of anything else. */
const TOKEN = /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#.*|[[\]{}=,\n]|[^\s"'#[\]{}=,]+/g;

function keysOf(dottedKey: string): string[] {
  const descend = (value: unknown): string[] =>
    isTable(value) ? Object.entries(value).flatMap(([key, inner]) => [key, ...descend(inner)]) : [];
  return descend(toml.parse(`${dottedKey} = 0`));
}

/** Where everything stands in a valid TOML text, in order. The parser gives values, but no positions. */
export function statementsOf(text: string): Statement[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith('#'));
  const statements: Statement[] = [];
  let at = 0;
  const isAt = (...marks: string[]): boolean => marks.includes(tokens[at]?.[0] ?? '');
  const start = (): number => tokens[at]?.index ?? text.length;
  const previousEnd = (): number => (tokens[at - 1]?.index ?? 0) + (tokens[at - 1]?.[0].length ?? 0);
  const skipTo = (...marks: string[]): void => {
    for (let depth = 0; at < tokens.length && (depth > 0 || !isAt(...marks)); at++)
      depth += isAt('[', '{') ? 1 : isAt(']', '}') ? -1 : 0;
  };

  function readPair(table: string[], isInBraces: boolean): void {
    const first = start();
    skipTo('=');
    const keys = [...table, ...keysOf(text.slice(first, start()))];
    at++;
    const statement = { keys, start: first, end: first, valueStart: start(), isInBraces };
    statements.push(statement);
    if (isAt('{')) {
      for (at++; at < tokens.length && !isAt('}');) {
        if (isAt(',', '\n')) at++;
        else readPair(keys, true);
      }
      at++;
    } else skipTo('\n', ',', '}');
    statement.end = previousEnd();
  }

  let table: string[] = [];
  while (at < tokens.length) {
    if (isAt('\n')) at++;
    else if (isAt('[')) {
      const first = start();
      skipTo('\n');
      table = keysOf(text.slice(first, previousEnd()).replace(/^\[+|\]+$/g, ''));
      statements.push({ keys: table, start: first, end: previousEnd(), isInBraces: false });
    } else readPair(table, false);
  }
  return statements;
}
