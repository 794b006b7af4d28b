import { remember } from '../core/base/memoize';
import type { Problem } from '../core/base/problems';
import { wrapped } from '../core/base/text';

export type Style = 'red' | 'yellow' | 'cyan' | 'green' | 'dim' | 'bold';
export type Paint = (style: Style, text: string) => string;

const STYLE_OF_SEVERITY = { error: 'red', warning: 'yellow', hint: 'cyan' } as const;
const NARROWEST_MESSAGE = 30;

/** Problems as a person reads them on a terminal of `columns`: each file once, and under it its lines. */
export function problemsByFile(problems: Problem[], columns: number, paint: Paint): string {
  // With its colon, the editor's terminal makes a line number under a path a link.
  const numberOf = ({ path, line = 1 }: Problem): string => (path ? `${line}:` : '');
  const numberWidth = problems.reduce((widest, found) => Math.max(widest, numberOf(found).length), 0);
  const indent = ' '.repeat(2 + numberWidth + 1 + 'warning'.length + 2);

  function rowOf(found: Problem): string {
    const { severity, message, code } = found;
    const lines = wrapped(`${message} ${code}`, Math.max(columns - indent.length, NARROWEST_MESSAGE));
    const text = lines.join(`\n${indent}`).slice(0, -code.length) + paint('dim', code);
    const level = paint(STYLE_OF_SEVERITY[severity], severity.padEnd('warning'.length));
    return `  ${paint('dim', numberOf(found).padStart(numberWidth))} ${level}  ${text}`;
  }

  const files = new Map<string | undefined, string[]>();
  for (const found of problems)
    remember(files, found.path, () => (found.path ? [paint('bold', found.path)] : [])).push(rowOf(found));
  return [...files.values()].map((lines) => lines.join('\n')).join('\n\n');
}
