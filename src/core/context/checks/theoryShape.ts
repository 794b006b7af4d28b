import { problem, type Place, type Problem } from '../../base/problems';
import { linesOf } from '../../base/text';
import { codeLines } from '../formats/codeBlocks';

export const MAX_THEORY_LINES = 200;

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]/;
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DATE = String.raw`(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?/\d\d?/\d{4}|${MONTH} \d\d?,? \d{4}|\d\d? ${MONTH} \d{4})`;
// A date inside a sentence is history that explains; one that heads an entry is a log.
const DATED_ENTRY = new RegExp(
  String.raw`^\s{0,8}(?:#{1,6} .{0,60}?|(?:[-*+] )?[*_[(]{0,3}(?:(?:update[ds]?|session|entry):? )?)${DATE}`,
  'i',
);

/** What makes a text a log or too long to be a theory. */
export async function shapeProblems(text: string, place: Place = {}): Promise<Problem[]> {
  const lines = linesOf(text);
  const isCode = await codeLines(text, lines);
  const problems = lines.flatMap((line, index) => {
    const kind = isCode[index]
      ? undefined
      : CHECKBOX.test(line)
        ? 'A checkbox'
        : DATED_ENTRY.test(line) && 'A dated entry';
    return kind
      ? problem('theory.log', `${kind} belongs in a task list or a changelog. Say what it taught, in prose.`, {
          ...place,
          line: index + 1,
        })
      : [];
  });
  if (lines.length <= MAX_THEORY_LINES) return problems;
  const message = `The theory has ${lines.length} lines. Rewrite it in at most ${MAX_THEORY_LINES}.`;
  return [...problems, problem('theory.long', message, { ...place, line: MAX_THEORY_LINES + 1 })];
}
