import type { Problem } from '../core/base/problems';
import { withoutControls } from './terminal';

const LEVELS = { error: 'error', warning: 'warning', hint: 'notice' };

// A file's name or text must not be able to start a workflow command of its own.
const escaped = (text: string, signs: RegExp) => withoutControls(text.replace(signs, encodeURIComponent));

/** A workflow command, which GitHub Actions shows on the line in a pull request. */
export function annotationOf({ severity, code, message, path, line = 1 }: Problem): string {
  const place = path ? `file=${escaped(path, /[%\r\n:,]/g)},line=${line},` : '';
  return `::${LEVELS[severity]} ${place}title=${code}::${escaped(message, /[%\r\n]/g)}`;
}
