import type { Problem } from '../../core/base/problems';
import { plural } from '../../core/base/text';
import { describeAssistantChange } from '../../core/context/baseline/assistantChanges';
import type { SharedOptions } from '../options';
import { paint, printResult, withoutControls } from '../terminal';
import { countOf, failsCheck, type CheckResult } from './summary';

/** The problems, what each assistant gains and loses, and last the count with the next step. */
export function printPlain(result: CheckResult, options: SharedOptions & { strict?: boolean }): void {
  printResult(result, options);
  if (options.json) return;
  const { problems, base, assistants = [] } = result;
  const since = base ? ` since ${base.ref}${base.commit ? ` (${base.commit.slice(0, 7)})` : ''}` : '';
  const older = base?.olderProblems && `To see ${plural(base.olderProblems, 'older problem')}, leave out --base.`;
  const colour = failsCheck(problems, options.strict) ? 'red' : problems.length > 0 ? 'bold' : 'green';
  const count = paint(colour, withoutControls(`${countOf(result)}${since}.`));
  const summary = [count, nextStep(problems, options.strict), older].filter(Boolean).join(' ');
  const changes = assistants.map((change) => withoutControls(describeAssistantChange(change))).join('\n');
  const paragraphs = [changes, summary].filter(Boolean);
  console.error((problems.length > 0 ? '\n' : '') + paragraphs.join('\n\n'));
}

function nextStep(problems: Problem[], strict?: boolean): string | undefined {
  if (problems.length === 0) return undefined;
  const has = (wanted: string): boolean => problems.some(({ severity }) => severity === wanted);
  const certain = problems.filter(({ fixes = [] }) => fixes.some((fix) => fix.kind === 'edit' && fix.isCertain));
  const offer = certain.length > 0 ? ` Add --fix to have ${plural(certain.length, 'problem')} corrected.` : '';
  if (!failsCheck(problems, strict))
    return has('warning')
      ? `The check passes. Add --strict to fail on warnings.${offer}`
      : 'Hints never fail the check.';
  return `To pass, correct each ${[has('error') && 'error', strict && has('warning') && 'warning'].filter(Boolean).join(' and ')}.${offer}`;
}
