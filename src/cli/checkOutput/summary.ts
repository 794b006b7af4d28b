import type { Problem, Severity } from '../../core/base/problems';
import { plural } from '../../core/base/text';
import type { BaseComparison } from '../../core/operations/checkAgainstBase';
import type { CommandResult } from '../terminal';

export type CheckResult = CommandResult & Partial<BaseComparison>;

export const SEVERITIES: Severity[] = ['error', 'warning', 'hint'];

export const failsCheck = (problems: Problem[], strict?: boolean): boolean =>
  problems.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));

/** As in "1 new error and 2 new hints". It holds none of the repository's text. */
export function countOf({ problems, base }: CheckResult): string {
  const kind = base ? 'new ' : '';
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = problems.filter((found) => found.severity === severity);
    return length > 0 ? plural(length, kind + severity) : [];
  });
  const last = counts.pop() ?? `No ${kind}problems`;
  return counts.length > 0 ? `${counts.join(', ')} and ${last}` : last;
}
