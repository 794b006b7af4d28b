import { cellsOf, isNotebook } from './notebook';

// Operating system commands and other strings, control sequences, then short escapes. None takes a line end with it.
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[ -/]*[0-~]?/g;

/** Without a terminal's colours and other escape codes, which would keep a secret from being recognized. */
export const withoutEscapes = (text: string): string =>
  text.includes('\x1b') || text.includes('\x9b') ? text.replace(ESCAPES, '') : text;

/**
 * The one text that a file gives on every route, before secrets are hidden: a notebook's cells, and no escape codes.
 * `paths` are all the names that the file goes by. Undefined for a notebook that is not valid.
 */
export function plainTextOf(stored: string, ...paths: string[]): string | undefined {
  const text = paths.some(isNotebook) && stored.trim() ? cellsOf(stored) : stored;
  return text && withoutEscapes(text);
}
