import { matchAt } from '../base/text';
import type { LineRange } from './reference';

export const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
export const WIDE_PUNCTUATION = '、。〈-】〔-〟！-／：-＠［-｀｛-･“”‘’«»…—';
/** An `@` that can start a reference. */
export const OPENING_AT = String.raw`(?<![^\s(\[{<"'*,;${CJK}${WIDE_PUNCTUATION}])@`;

// A space after a backslash belongs to the value, as in a shell.
const VALUE_END = new RegExp(`(?!(?<=\\\\) [^\\s@"\`])[\\s"\`${WIDE_PUNCTUATION}]|${OPENING_AT}`, 'gu');
const QUOTED = /"([^"\r\n]*)"|'([^'\r\n]*)'|`([^`\r\n]*)`/y;
// A JSON string, for a value with a line end or all three quotes.
const ESCAPED = /\$("(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4}){0,32768}")/y;
const RANGE = String.raw`:L?(\d+)(?::\d+)?(?:[-–]L?(\d+)(?::\d+)?)?|#L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?`;
const RANGE_HERE = new RegExp(RANGE, 'y');
const FINAL_RANGE = new RegExp(`(?:${RANGE})(?=$|[${CJK}])`, 'u');
const TRAILING = `.,;:!?'*([{<`;
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{', '>': '<' };

export interface Value {
  value: string;
  range?: LineRange;
  /** The offset after it. */
  end: number;
}

/** The value that starts at `start`. It is empty when there is none. */
export function readValue(text: string, start: number, takesRange: boolean): Value {
  const quoted = readQuoted(text, start);
  if (quoted) {
    const range = takesRange ? matchAt(RANGE_HERE, text, quoted.end) : null;
    return range ? { ...quoted, range: rangeOf(range), end: quoted.end + range[0].length } : quoted;
  }
  const word = withoutTrailingMarks(text.slice(start, matchAt(VALUE_END, text, start)?.index));
  const range = takesRange ? FINAL_RANGE.exec(word) : null;
  if (!range) return { value: word, end: start + word.length };
  return { value: word.slice(0, range.index), range: rangeOf(range), end: start + range.index + range[0].length };
}

function readQuoted(text: string, start: number): Value | undefined {
  const plain = matchAt(QUOTED, text, start);
  if (plain) return { value: plain[1] ?? plain[2] ?? plain[3] ?? '', end: start + plain[0].length };
  const escaped = matchAt(ESCAPED, text, start);
  return escaped ? { value: JSON.parse(escaped[1] ?? '') as string, end: start + escaped[0].length } : undefined;
}

function rangeOf(match: RegExpExecArray): LineRange {
  const start = Number(match[1] ?? match[3]);
  return { start, end: Number(match[2] ?? match[4] ?? start) };
}

/** Drops the sentence's punctuation, and closing brackets that the word did not open. */
function withoutTrailingMarks(word: string): string {
  const open: Record<string, number> = {};
  let end = 0;
  for (let at = 0; at < word.length; at++) {
    const letter = word.charAt(at);
    const opener = OPENERS[letter];
    if (opener) {
      if (!open[opener]) continue;
      open[opener]--;
    } else if (TRAILING.includes(letter)) {
      open[letter] = (open[letter] ?? 0) + 1;
      continue;
    }
    end = at + 1;
  }
  const kept = word.slice(0, end);
  // `.` and `..` are names.
  if (kept === '' || /[/\\]$/.test(kept)) return kept + (/^\.\.?(?!\.)/.exec(word.slice(end))?.[0] ?? '');
  return kept.endsWith("'s") ? kept.slice(0, -2) : kept;
}

const CJK_ENDING = new RegExp(`(?<=\\w)[${CJK}].*`, 'su');

/** Without the words that run on from a name in Chinese, Japanese or Korean. */
export const withoutCjkEnding = (value: string): string => value.replace(CJK_ENDING, '');
