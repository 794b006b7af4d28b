import { remember } from '../../base/memoize';
import { printable, compareText, plural } from '../../base/text';
import type { CountTokens } from '../../base/tokens';

const HEADING = 'Top-level folders:\n';
const SUBFOLDERS = 6;

/** An index keeps its list of paths until a file comes or goes. */
const largestIn = new WeakMap<string[], ReturnType<typeof bySize>>();

/** The largest folders, each with its largest subfolders. Empty when nothing fits. */
export function renderFolders(paths: string[], budget: number, count: CountTokens): string {
  const largest = remember(largestIn, paths, () => bySize(paths));
  const moreLine = (left: number) => (left > 0 ? `- … ${plural(left, 'more folder')}\n` : '');
  const rows: string[] = [];
  let left = budget - count(HEADING) - count(moreLine(largest.length));
  for (const [name, { files, below }] of largest) {
    const names = [...below].sort(([a, x], [b, y]) => y - x || compareText(a, b)).map(([sub]) => `${printable(sub)}/`);
    if (names.length > SUBFOLDERS) names.splice(SUBFOLDERS, Infinity, '…');
    const row = `- ${printable(name)}/ (${plural(files, 'file')})${names.length > 0 ? `: ${names.join(' ')}` : ''}\n`;
    if ((left -= count(row)) < 0) break;
    rows.push(row);
  }
  return rows.length > 0 ? HEADING + rows.join('') + moreLine(largest.length - rows.length) : '';
}

function bySize(paths: string[]) {
  const folders = new Map<string, { files: number; below: Map<string, number> }>();
  for (const path of paths) {
    const [top = '', second = '', third] = path.split('/', 3);
    if (!second) continue;
    const folder = remember(folders, top, () => ({ files: 0, below: new Map<string, number>() }));
    folder.files++;
    if (third) folder.below.set(second, (folder.below.get(second) ?? 0) + 1);
  }
  return [...folders].sort(([a, first], [b, second]) => second.files - first.files || compareText(a, b));
}
