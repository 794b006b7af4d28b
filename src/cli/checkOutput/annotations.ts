import { describeAssistantChange } from '../../core/context/baseline/assistantChanges';
import { withoutControls } from '../terminal';
import type { CheckResult } from './summary';

// A file's name or text must not be able to start a workflow command of its own.
const escaped = (text: string, signs = /[%\r\n]/g): string => withoutControls(text.replace(signs, encodeURIComponent));

/** Workflow commands, which GitHub Actions shows on their lines in a pull request. */
export function printAnnotations({ problems, assistants = [] }: CheckResult): void {
  for (const { severity, code, message, path, line = 1 } of problems) {
    const place = path ? `file=${escaped(path, /[%\r\n:,]/g)},line=${line},` : '';
    console.log(`::${severity === 'hint' ? 'notice' : severity} ${place}title=${code}::${escaped(message)}`);
  }
  for (const change of assistants) console.log(`::notice::${escaped(describeAssistantChange(change))}`);
}
