import { listOf, positionsIn } from '../base/text';
import { withoutEscapes } from '../workspace/plainText';
import { REDACTION_MARKER } from '../workspace/secrets';
import { keepsDepth, reindented } from './indentation';
import { asNumbered, withoutRealNumbers, type NumberedPassage } from './lineNumbers';
import { ToolError } from './tool';

/** A file's text, and one of the same length with its secrets blanked, in which passages are looked for. */
export interface Editable {
  text: string;
  masked: string;
}

export interface Replacement {
  oldText: string;
  newText: string;
  all?: boolean;
}

interface Match {
  start: number;
  end: number;
  /** What replaces it. Absent where the depth of the new lines is in doubt. */
  text?: string;
  isLoose?: boolean;
}

const BLANK = '\0';

/** No match can reach into a secret, so an edit neither changes one nor tells the model about it. */
export function editable(text: string, redacted: string): Editable {
  const shown = redacted.split('\n');
  const masked = text.split('\n').map((line, at) => {
    const seen = shown[at] ?? '';
    if (seen === line) return line;
    // The model saw it without its escape codes, which an edit would lose.
    if (withoutEscapes(line) !== line) return BLANK.repeat(line.length);
    const head = seen.slice(0, Math.max(0, seen.indexOf(REDACTION_MARKER)));
    const tail = seen.slice(seen.indexOf(']', seen.lastIndexOf(REDACTION_MARKER)) + 1);
    return head + BLANK.repeat(Math.max(0, line.length - head.length - tail.length)) + tail;
  });
  return { text, masked: masked.join('\n') };
}

/**
 * `slip` tells the model what was forgiven. Throws a `ToolError` unless both the passage and its replacement are certain.
 * `asRead` is the file before the call's other edits, whose line numbers the model saw.
 */
export function replacePassage(
  file: Editable,
  wanted: Replacement,
  name: string,
  asRead: Editable = file,
): Editable & { slip?: string } {
  if (wanted.oldText.includes(BLANK)) throw new ToolError('old_text holds a NUL character.');
  let matches = matchesOf(file.masked, wanted);
  const slips: string[] = [];
  const numbered = matches.length === 0 ? asNumbered(wanted.oldText) : undefined;
  if (numbered && [file, asRead].some(({ masked }) => standsAtItsNumbers(masked, numbered))) {
    const newText = withoutRealNumbers(wanted.newText, numbered);
    matches = matchesOf(file.masked, { ...wanted, oldText: numbered.text, newText });
    slips.push('line numbers were taken off');
  }
  if (matches.length === 0) throw new ToolError(whyNotFound(file.masked, wanted, name));

  const isLoose = matches.some((match) => match.isLoose);
  if (matches.length > 1 && (isLoose || !wanted.all)) {
    const remedy = isLoose ? 'and copy its whitespace exactly' : 'or set replace_all';
    throw new ToolError(
      `old_text stands ${matches.length} times in ${name} (line ${linesAt(file.masked, matches)}). Add lines around it until it is unique, ${remedy}.`,
    );
  }
  const doubtful = matches.filter(({ text }) => text === undefined);
  if (doubtful.length > 0)
    throw new ToolError(
      `old_text is indented otherwise in ${name} (line ${linesAt(file.masked, doubtful)}), so the depth of new_text is unclear. Send both as whole lines, with the file's indentation.`,
    );
  if (isLoose) slips.push("its whitespace differed, and the file's indentation was kept");
  return {
    text: spliced(file.text, matches),
    masked: spliced(file.masked, matches),
    slip: slips.join(', and ') || undefined,
  };
}

function matchesOf(text: string, wanted: Replacement): Match[] {
  const exact = exactMatches(text, wanted);
  const [only] = exact;
  if (!only) return looseMatches(text, wanted);
  if (exact.length > 1 || only.text !== undefined) return exact;
  // It begins inside its line's indentation, so it is read as whole lines.
  return [looseMatches(text, wanted).find(({ start, end }) => start <= only.start && only.start < end) ?? only];
}

function standsAtItsNumbers(text: string, { text: oldText, firstLine, startsLine }: NumberedPassage): boolean {
  const lines = text.split('\n').slice(firstLine - 1);
  return oldText.split('\n').every((line, at, { length }) => {
    const [written, real] = [line.trim(), lines[at]?.trim() ?? ''];
    if (at === 0 && !startsLine) return real.endsWith(written);
    return at === length - 1 ? real.startsWith(written) : real === written;
  });
}

function whyNotFound(text: string, { oldText, newText }: Replacement, name: string): string {
  const missing = `old_text is not in ${name}`;
  const remedy = 'Read the file again and copy the passage exactly';
  if (newText.trim() && text.includes(newText)) return `${missing}, but new_text is. ${remedy}.`;
  const squeezed = (whole: string): string => whole.replace(/\s+/g, '');
  if (oldText.trim() && squeezed(text).includes(squeezed(oldText)))
    return `${missing}, though a passage differs only in spaces or blank lines. ${remedy}.`;
  return `${missing}. ${remedy}${asNumbered(oldText) ? ', without line numbers' : ''}.`;
}

function linesAt(text: string, matches: Match[]): string {
  const positionOf = positionsIn(text);
  return listOf([...new Set(matches.map(({ start }) => String(positionOf(start).line)))]);
}

/** Those that overlap count too, unless all are to be replaced. */
function exactMatches(text: string, { oldText, newText, all }: Replacement): Match[] {
  const found: Match[] = [];
  for (let at = text.indexOf(oldText); at >= 0; at = text.indexOf(oldText, at + (all ? oldText.length : 1))) {
    const skipped = oldText.trim() && indentBefore(text, at);
    const isCertain = !skipped || keepsDepth(skipped, oldText, newText);
    found.push({ start: at, end: at + oldText.length, text: isCertain ? newText : undefined });
  }
  return found;
}

/** Empty unless only indentation stands before `offset` in its line. */
function indentBefore(text: string, offset: number): string {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || text[start - 1] === '\n' ? text.slice(start, offset) : '';
}

/** Runs of whole lines that differ from the passage only at their ends. Spaces within a line may be data. */
function looseMatches(text: string, { oldText, newText }: Replacement): Match[] {
  const written = withoutSharedMargins(oldText, oldText);
  if (written.length === 0) return [];
  const replacement = withoutSharedMargins(newText, oldText);
  const lines = text.split('\n');
  const matches: Match[] = [];
  let start = 0;
  for (const [first, { length }] of lines.entries()) {
    if (written.every((line, at) => lines[first + at]?.trim() === line.trim())) {
      const real = lines.slice(first, first + written.length);
      const end = start + real.join('\n').length;
      const pairs = written.map((line, at) => ({ written: line, real: real[at] ?? line }));
      const fitted = reindented(pairs, replacement)?.join('\n');
      matches.push({ start, end: fitted || end === text.length ? end : end + 1, text: fitted, isLoose: true });
    }
    start += length + 1;
  }
  return matches;
}

/** A loose match leaves out the blank lines around the passage, so its replacement does without them too. */
function withoutSharedMargins(newText: string, oldText: string): string[] {
  const [lines, old] = [newText.split('\n'), oldText.split('\n')];
  const isBlank = (line?: string) => line?.trim() === '';
  for (let at = 0; isBlank(old[at]) && isBlank(lines[0]); at++) lines.shift();
  for (let at = -1; isBlank(old.at(at)) && isBlank(lines.at(-1)); at--) lines.pop();
  return lines;
}

function spliced(text: string, matches: Match[]): string {
  const pieces = matches.map((match, at) => text.slice(matches[at - 1]?.end, match.start) + (match.text ?? ''));
  return pieces.join('') + text.slice(matches.at(-1)?.end);
}
