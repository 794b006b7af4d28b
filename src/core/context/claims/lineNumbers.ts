import { linesOf, plural } from '../../base/text';
import type { CheckedProject, CheckedRule } from '../checks/check';
import type { NamedPath } from '../formats/namedPaths';
import type { JudgedClaim } from './claim';
import { definitionLineOf } from './definitions';
import { isGivenAsExample, textBefore } from './wording';

/** A few lines' drift still leads a reader to the place. */
const NEAR_LINES = 15;

/** For a path that exists: whether the line after it does, and holds what the sentence says is there. */
export async function judgeLineNumber(
  { gate }: CheckedProject,
  rule: CheckedRule,
  named: NamedPath,
  file: string,
): Promise<Partial<JudgedClaim>> {
  const [, mark = '', digits, range] =
    /^(:|#L)(\d+)(-)?/.exec(rule.lines[named.line - 1]?.slice(named.pathColumns[1]) ?? '') ?? [];
  // In a command, the number shows how to select a test.
  const isInCommand = /^[^`]*(`[^`]*`[^`]*)*`[^`]* $/.test(
    rule.lines[named.line - 1]?.slice(0, named.pathColumns[0]) ?? '',
  );
  const isClaim = digits && !rule.isCode[named.line - 1] && !isInCommand && !isGivenAsExample(rule.lines, named);
  const read = isClaim ? await gate.read(file) : undefined;
  if (!digits || read?.state !== 'loaded') return { target: { file } };
  const [lines, line] = [linesOf(read.text), Number(digits)];
  const start = named.pathColumns[1] + mark.length;
  const claim: Partial<JudgedClaim> = { subject: digits, columns: [start, start + digits.length] };
  const path = gate.display(file);
  // As in "`roundFare` (`src/fare.ts:40`)".
  const name = /([A-Za-z_]\w{3,})(?:\([^`]*\))?`\W{0,4}(?:(?:in|at)\W+)?$/.exec(textBefore(rule.lines, named))?.[1];
  const defined = name ? definitionLineOf(file, read.text, name) : undefined;
  const isNear = lines
    .slice(Math.max(0, line - NEAR_LINES), line + NEAR_LINES)
    .some((text) => name && text.includes(name));
  // A line below the definition may lie in its body.
  if (defined && !isNear && (line < defined || line > lines.length)) {
    const evidence = `\`${name}\` is at line ${defined} of ${path}, and not at ${line}.`;
    return { ...claim, refutation: { evidence, replacement: range ? undefined : { text: String(defined) } } };
  }
  if (line > lines.length)
    return { ...claim, refutation: { evidence: `${path} has only ${plural(lines.length, 'line')}.` } };
  return { target: { file, line } };
}
