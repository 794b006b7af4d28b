import { escapeRegExp } from '../../base/text';
import { isSecondary, type Definition } from '../outline';
import type { FileLines } from '../passages/passage';

const LETTER = String.raw`[\p{L}\p{N}_$]`;

/** Matches any of `names` as a whole word, after the pattern `before`. */
export function wordPattern(names: string[], before = ''): RegExp {
  const any = names.map(escapeRegExp).join('|') || '(?!)';
  return new RegExp(`${before || `(?<!${LETTER})`}(?:${any})(?!${LETTER})`, 'u');
}

/** The lines that match and are no comment, from 1. */
export function linesMatching({ lines, isComment }: FileLines, matches: (line: string) => boolean): number[] {
  const found: number[] = [];
  lines.forEach((line, at) => !isComment[at + 1] && matches(line) && found.push(at + 1));
  return found;
}

const IMPORT_START =
  /^\s*(?:import [^(=]|import \(|from \S+ import\b|(?:pub\S* )?use [\w\\]+(?:::|\\)|using [\w. ]+;|export (?:type )?\{|#\s*include)/;

/** The lines of a file's import statements, which may hold a list of several lines. */
export function importLinesIn(lines: string[]): Set<number> {
  const found = new Set<number>();
  let open = 0;
  lines.forEach((line, at) => {
    if (open === 0 && !IMPORT_START.test(line)) return;
    found.add(at + 1);
    open = Math.max(0, open + line.split(/[({]/).length - line.split(/[)}]/).length);
  });
  return found;
}

/** The named definitions that nothing but a namespace encloses. */
export function topLevelOf(definitions: Definition[] = []): Definition[] {
  const open: Definition[] = [];
  return definitions.filter((definition) => {
    open.length = definition.depth;
    const isTop = open.every(({ kind }) => kind === 'module');
    open.push(definition);
    return isTop && definition.name !== '' && !isSecondary(definition);
  });
}
