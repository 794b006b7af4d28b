import { ToolError } from './tool';

/** A passage that may have been copied with its line numbers. Only the file can tell whether they are real. */
export interface NumberedPassage {
  text: string;
  firstLine: number;
  /** False where it begins after its first line's number, perhaps in the middle of that line. */
  startsLine: boolean;
  /** What stood before each line. */
  prefixes: string[];
  separator: string;
}

const COLON = ': ?';
// Ours is the first. Models also write those of other tools.
const SEPARATORS = ['\t', COLON, '\\| ?', '→ ?'];

/** An empty line's number may have lost its separator. */
const prefixOf = (line: string, separator: string): string =>
  new RegExp(`^ *\\d+(?:${separator}|$)`).exec(line)?.[0] ?? '';

/** Undefined unless its lines begin with numbers that count up by one. */
export function asNumbered(oldText: string): NumberedPassage | undefined {
  const lines = oldText.split('\n');
  for (const separator of SEPARATORS) {
    const prefixes = lines.map((line) => prefixOf(line, separator));
    const at = prefixes.findIndex(Boolean);
    const firstLine = parseInt(prefixes[at] ?? '') - at;
    const counts = prefixes.every((prefix, index) =>
      prefix ? parseInt(prefix) === firstLine + index : index === 0 || !lines[index],
    );
    const text = lines.map((line, index) => line.slice(prefixes[index]?.length)).join('\n');
    if (counts && firstLine > 0 && text.trim()) return { text, firstLine, startsLine: at === 0, prefixes, separator };
  }
  return undefined;
}

/** The replacement of a numbered passage, without the numbers that are its lines' real ones. Throws when in doubt. */
export function withoutRealNumbers(newText: string, passage: NumberedPassage): string {
  const { firstLine, prefixes, separator } = passage;
  const [lines, oldLines] = [newText.split('\n'), passage.text.split('\n')];
  const hasNumber = (line: string): boolean => new RegExp(`^ *\\d+${separator}`).test(line);
  if (!lines.some(hasNumber)) return newText;
  const hasNumericKeys = oldLines.some(hasNumber);
  const widths = prefixes.map((prefix) => prefix.search(/\d(?!\d)/));

  const stripped = lines.map((line, index) => {
    const prefix = prefixOf(line, separator);
    if (!prefix) return line;
    const rest = line.slice(prefix.length);
    const offset = parseInt(prefix) - firstLine;
    // A line has the number that it had, or the one that it will have.
    const isReal = offset === index || Boolean(prefixes[offset]);
    const isAligned = !prefix.startsWith(' ') || widths.includes(prefix.search(/\d(?!\d)/));
    const mayBeKey = hasNumericKeys && !hasNumber(rest) && !oldLines.includes(rest);
    if (isReal && isAligned && !mayBeKey) return rest;
    const isFar = offset < -1 || offset > lines.length + oldLines.length;
    if (isFar && (separator === COLON || hasNumericKeys)) return line;
    throw new ToolError(
      `old_text has line numbers, and it is unclear whether ${parseInt(prefix)} in new_text is one. Send both without line numbers.`,
    );
  });
  return stripped.join('\n');
}
