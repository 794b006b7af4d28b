import { listOf, positionsIn } from '../base/text';
import { REDACTION_MARKER } from '../workspace/secrets';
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

interface Splice {
  start: number;
  end: number;
  text: string;
}

const BLANK = '\0';
// Ours is the first. Models also write those of other tools.
const AFTER_LINE_NUMBER = ['\t', ': ?', '\\| ?', '→ ?'];

/** No match can reach into a secret, so an edit neither changes one nor tells the model about it. */
export function editable(text: string, redacted: string): Editable {
  const shown = redacted.split('\n');
  const masked = text.split('\n').map((line, at) => {
    const seen = shown[at] ?? '';
    if (seen === line) return line;
    const head = seen.slice(0, Math.max(0, seen.indexOf(REDACTION_MARKER)));
    const tail = seen.slice(seen.indexOf(']', seen.lastIndexOf(REDACTION_MARKER)) + 1);
    return head + BLANK.repeat(Math.max(0, line.length - head.length - tail.length)) + tail;
  });
  return { text, masked: masked.join('\n') };
}

/** `slip` tells the model what was forgiven. Throws a `ToolError` unless it is certain which passage is meant. */
export function replacePassage(file: Editable, wanted: Replacement, name: string): Editable & { slip?: string } {
  if (wanted.oldText.includes(BLANK)) throw new ToolError('old_text holds a NUL character.');
  const unnumbered = withoutLineNumbers(wanted);
  const readings = [
    { find: exactMatches, edit: wanted },
    { find: exactMatches, edit: unnumbered, slip: 'line numbers were taken off' },
    { find: looseMatches, edit: wanted, slip: 'its whitespace differed' },
    { find: looseMatches, edit: unnumbered, slip: 'line numbers were taken off, and its whitespace differed' },
  ];
  for (const { find, edit, slip } of readings) {
    const splices = edit ? find(file.masked, edit) : [];
    if (splices.length === 0) continue;
    if (splices.length > 1 && !(wanted.all && find === exactMatches)) {
      const positionOf = positionsIn(file.masked);
      const lines = listOf([...new Set(splices.map(({ start }) => String(positionOf(start).line)))]);
      const remedy = find === exactMatches ? 'or set replace_all' : 'and copy its whitespace exactly';
      throw new ToolError(
        `old_text stands ${splices.length} times in ${name} (line ${lines}). Add lines around it until it is unique, ${remedy}.`,
      );
    }
    return { text: spliced(file.text, splices), masked: spliced(file.masked, splices), slip };
  }
  const isThere = wanted.newText.trim() !== '' && file.masked.includes(wanted.newText);
  throw new ToolError(
    `old_text is not in ${name}${isThere ? ', but new_text is' : ''}. Read the file again and copy the passage exactly.`,
  );
}

function withoutLineNumbers({ oldText, newText, all }: Replacement): Replacement | undefined {
  const lines = oldText.split('\n').filter(Boolean);
  // A passage often begins after its first line's number.
  const numbered = lines.length > 1 ? lines.slice(1) : lines;
  for (const separator of AFTER_LINE_NUMBER) {
    // An empty line's number may have lost its separator.
    const number = new RegExp(`^ *\\d+(?:${separator}|$)`, 'gm');
    if (!numbered.every((line) => line.match(number))) continue;
    const rest = oldText.replace(number, '');
    // The replacement often has no numbers, and then a line such as `404:` is its own text.
    const hasNumbers = new RegExp(`^ *\\d+${separator}`, 'm').test(newText);
    if (rest.trim()) return { oldText: rest, newText: hasNumbers ? newText.replace(number, '') : newText, all };
  }
  return undefined;
}

/** Those that overlap count too, unless all are to be replaced. */
function exactMatches(text: string, { oldText, newText, all }: Replacement): Splice[] {
  const found: Splice[] = [];
  for (let at = text.indexOf(oldText); at >= 0; at = text.indexOf(oldText, at + (all ? oldText.length : 1)))
    found.push({ start: at, end: at + oldText.length, text: newText });
  return found;
}

/** Runs of whole lines that differ from the passage in whitespace and blank lines alone. */
function looseMatches(text: string, { oldText, newText }: Replacement): Splice[] {
  const filled = (whole: string) =>
    [...whole.matchAll(/[^\n]+/g)]
      .map(({ 0: line, index: start }) => ({ line, start, key: line.replace(/\s+/g, '') }))
      .filter(({ key }) => key);
  const [lines, wanted] = [filled(text), filled(oldText)];
  return lines.flatMap(({ start }, first) => {
    if (!wanted.every(({ key }, at) => lines[first + at]?.key === key)) return [];
    const real = lines.slice(first, first + wanted.length);
    const last = real.at(-1);
    if (!last) return [];
    const end = last.start + last.line.length;
    const pairs = wanted.map(({ line }, at) => ({ written: line, real: real[at]?.line ?? line }));
    const fitted = fittedTo(pairs, withoutSharedMargins(newText, oldText));
    return { start, end: fitted || end === text.length ? end : end + 1, text: fitted };
  });
}

/** A loose match leaves out the blank lines around the passage, so its replacement does without them too. */
function withoutSharedMargins(newText: string, oldText: string): string[] {
  const [lines, old] = [newText.split('\n'), oldText.split('\n')];
  const isBlank = (line?: string) => line?.trim() === '';
  for (let at = 0; isBlank(old[at]) && isBlank(lines[0]); at++) lines.shift();
  for (let at = -1; isBlank(old.at(at)) && isBlank(lines.at(-1)); at--) lines.pop();
  return lines;
}

const indentOf = (line: string) => line.slice(0, line.length - line.trimStart().length);

/** The lines that the model repeated stay as the file has them, and the others get the file's indentation. */
function fittedTo(pairs: { written: string; real: string }[], lines: string[]): string {
  const indents = pairs.map(({ written, real }) => ({ written: indentOf(written), real: indentOf(real) }));
  // Four spaces for each tab, say. It serves for levels that the passage does not have.
  const tabbed = indents.find(({ written, real }) => /^ +$/.test(written) && /^\t+$/.test(real));
  const tab = tabbed && ' '.repeat(Math.ceil(tabbed.written.length / tabbed.real.length));
  let next = 0;
  const fitted = lines.map((line) => {
    if (!line.trim()) return '';
    const same = pairs.findIndex(({ written }, at) => at >= next && written === line);
    if (same >= 0) return pairs[(next = same + 1) - 1]?.real;
    const [nearest = { written: '', real: '' }] = [...indents.slice(next), ...indents.slice(0, next).reverse()]
      .filter(({ written }) => line.startsWith(written))
      .sort((a, b) => b.written.length - a.written.length);
    const more = indentOf(line).slice(nearest.written.length);
    return nearest.real + (tab ? more.replaceAll(tab, '\t') : more) + line.trimStart();
  });
  return fitted.join('\n');
}

function spliced(text: string, splices: Splice[]): string {
  const pieces = splices.map((splice, at) => text.slice(splices[at - 1]?.end, splice.start) + splice.text);
  return pieces.join('') + text.slice(splices.at(-1)?.end);
}
