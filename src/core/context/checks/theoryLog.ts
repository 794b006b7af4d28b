import type { Markdown } from '../formats/markdown';
import { forEachRule, type Check } from './check';

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]/;
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DATE = String.raw`(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?/\d\d?/\d{4}|${MONTH} \d\d?,? \d{4}|\d\d? ${MONTH} \d{4})`;
// A date inside a sentence is history that explains; one that heads an entry is a log.
const DATED_ENTRY = new RegExp(
  String.raw`^\s{0,8}(?:#{1,6} .{0,60}?|(?:[-*+] )?[*_[(]{0,3}(?:(?:update[ds]?|session|entry):? )?)${DATE}`,
  'i',
);

export const logLikeTheory: Check = {
  code: 'theory.log',
  theoryCode: 'theory.log',
  severity: 'warning',
  run: forEachRule(async (_, rule) =>
    rule.isTheory ? logEntriesIn(rule).map((found) => ({ ...found, ...rule.place })) : [],
  ),
};

/** The lines that make a text a log. */
export function logEntriesIn({ lines, isCode }: Markdown): { line: number; message: string }[] {
  return lines.flatMap((text, index) => {
    const kind = CHECKBOX.test(text) ? 'A checkbox' : DATED_ENTRY.test(text) && 'A dated entry';
    const message = `${kind} belongs in a task list or a changelog. Say what it taught, in prose.`;
    return kind && !isCode[index] ? { line: index + 1, message } : [];
  });
}
