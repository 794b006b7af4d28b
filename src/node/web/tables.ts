import { ExplainedError } from '../../core/base/problems';
import type Turndown from 'turndown';

// A few bytes of markup can span millions of cells.
const MAX_SPANNED_CELLS = 500_000;
const MAX_REPEATED_LENGTH = 200;

/** Writes tables as Markdown, which has no spans: a cell's text is repeated in each place that it covers. */
export function tableRules(turndown: Turndown): void {
  const contents = new WeakMap<Element, string>();
  let spanned = 0;

  function gridOf(rows: Element[]): string[][] {
    const grid = rows.map((): string[] => []);
    for (const [top, row] of rows.entries()) {
      let left = 0;
      for (const cell of childrenOf(row, /^T[DH]$/)) {
        while (grid[top]?.[left] !== undefined) left++;
        const text = (contents.get(cell) ?? '').replace(/\s+/g, ' ').trim().replaceAll('|', '\\|');
        const repeated = text.length > MAX_REPEATED_LENGTH ? '(same)' : text;
        const width = spanOf(cell, 'colspan') || 1;
        const covered = grid.slice(top, top + (spanOf(cell, 'rowspan') || Infinity));
        if ((spanned += width * covered.length - 1) > MAX_SPANNED_CELLS)
          throw new ExplainedError('its tables span too many cells', 'Paste the part that you need');
        for (const [down, line] of covered.entries())
          for (let right = 0; right < width; right++) line[left + right] = down + right === 0 ? text : repeated;
        left += width;
      }
    }
    return grid;
  }

  function write(table: HTMLElement): string {
    // A span ends with its group of rows.
    const groups = childrenOf(table, /^T(HEAD|BODY|FOOT)$/).map((group) => childrenOf(group, /^TR$/));
    const rows = groups.flat();
    const grid = groups.flatMap(gridOf);
    const rule = `|${' --- |'.repeat(grid.reduce((most, { length }) => Math.max(most, length), 0))}\n`;
    const lines = rows.map((row, index) =>
      isLayout(row)
        ? `\n${blocksOf(childrenOf(row, /^T[DH]$/))}\n\n`
        : `| ${Array.from(grid[index] ?? []).join(' | ')} |\n${index === 0 ? rule : ''}`,
    );
    return `\n\n${[blocksOf(childrenOf(table, /^CAPTION$/)), lines.join('').trim()].filter(Boolean).join('\n\n')}\n\n`;
  }

  const blocksOf = (elements: Element[]) => elements.flatMap((each) => contents.get(each)?.trim() || []).join('\n\n');

  turndown
    .addRule('cell', {
      filter: ['td', 'th', 'caption'],
      replacement: (content, cell) => (contents.set(cell, content), ''),
    })
    .addRule('table', { filter: 'table', replacement: (_, table) => write(table) });
}

const childrenOf = (parent: Element, name: RegExp): Element[] =>
  Array.from(parent.childNodes).filter((child): child is Element => name.test(child.nodeName));

/** Zero rows means all that remain. */
const spanOf = (cell: Element, name: string): number => Number(/^\s*\d+/.exec(cell.getAttribute(name) ?? '')?.[0] ?? 1);

/** A row that holds blocks would lose them on one line. */
const isLayout = (row: Element) => Boolean(row.querySelector('pre, table, h1, h2, h3'));
