import type { Node } from 'jsonc-parser';
import { cellsOf } from '../workspace/notebook';
import { ToolError } from './tool';

const HEADING = /^# %% cell(?: (\d+))?(?: \[(markdown|raw)\])?$\n?/m;
const EMPTY_NOTEBOOK = '{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 4\n}\n';

interface Cell {
  number: number;
  type: string;
  source: string;
}

function parseCells(view: string): Cell[] {
  const [opening = '', ...parts] = view.split(HEADING);
  if (opening.trim()) throw new ToolError('A notebook is edited as read_file shows it: start with "# %% cell 1".');
  return Array.from({ length: parts.length / 3 }, (_, index) => {
    const [number, type = 'code', source = ''] = parts.slice(index * 3, index * 3 + 3);
    return { number: Number(number), type, source: source.trimEnd() };
  });
}

/** For each wanted cell, the known one whose outputs it keeps. A model may reuse a number, or number the cells anew. */
function originsOf(wanted: Cell[], known: Cell[]): (Cell | undefined)[] {
  const unclaimed = new Set(known);
  const claim = (cell: Cell, ...keys: (keyof Cell)[]): Cell | undefined => {
    const found = [...unclaimed].find(
      (each) => each.type === cell.type && keys.every((key) => each[key] === cell[key]),
    );
    return found && unclaimed.delete(found) ? found : undefined;
  };
  const inPlace = wanted.map((cell) => claim(cell, 'source', 'number'));
  const unchanged = wanted.map((cell, at) => inPlace[at] ?? claim(cell, 'source'));
  const changed = wanted.filter(({ number }, at) => number && !unchanged[at]);
  const isRenumbered = wanted.some(({ number }, at) => number && unchanged[at] && !inPlace[at]);
  const isInDoubt = ({ number }: Cell): boolean =>
    changed.filter((cell) => isRenumbered || cell.number === number).length > 1;
  if ([...unclaimed].some(isInDoubt))
    throw new ToolError(
      'It is unclear which cell is new and which is changed. Keep the number of each cell, and head a new one "# %% cell".',
    );
  return wanted.map((cell, at) => unchanged[at] ?? claim(cell, 'number'));
}

/** The notebook whose cells read as `view`. All that is not the source of a changed cell keeps its very characters. */
export async function withCells(notebook: string | undefined, view: string): Promise<string> {
  const json = notebook?.trim() ? notebook : EMPTY_NOTEBOOK;
  const { parseTree, findNodeAtLocation } = await import('jsonc-parser');
  const root = parseTree(json);
  const list = root && findNodeAtLocation(root, ['cells']);
  const nodes = list?.children ?? [];
  const known = parseCells(cellsOf(json) ?? '');
  if (!list || known.length !== nodes.length)
    throw new ToolError('A cell holds a line like "# %% cell 1", so the cells cannot be told apart. Ask the user.');

  const endOf = (node: Node) => node.offset + node.length;
  const unit = /\n([ \t]+)/.exec(json)?.[1] ?? '';
  const breakAt = (depth: number) => unit && `\n${unit.repeat(depth)}`;
  const written = (value: unknown, depth: number) => JSON.stringify(value, null, unit).replaceAll('\n', breakAt(depth));
  const linesOf = (source: string) => source.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const hasIds = Number(findNodeAtLocation(root, ['nbformat_minor'])?.value) >= 5;

  const wanted = parseCells(view);
  const origins = originsOf(wanted, known);
  const cells = wanted.map((cell, index) => {
    const old = origins[index];
    const node = old && nodes[old.number - 1];
    if (node && old.source === cell.source) return json.slice(node.offset, endOf(node));
    const source = node && findNodeAtLocation(node, ['source']);
    if (source)
      return (
        json.slice(node.offset, source.offset) +
        written(linesOf(cell.source), 3) +
        json.slice(endOf(source), endOf(node))
      );
    const id = hasIds && { id: crypto.randomUUID().slice(0, 8) };
    const run = cell.type === 'code' && { execution_count: null, outputs: [] };
    return written({ cell_type: cell.type, ...id, metadata: {}, ...run, source: linesOf(cell.source) }, 2);
  });
  const items = cells.map((cell) => breakAt(2) + cell).join(',');
  return `${json.slice(0, list.offset)}[${items}${items && breakAt(1)}]${json.slice(endOf(list))}`;
}
