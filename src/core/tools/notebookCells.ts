import type { Node } from 'jsonc-parser';
import { cellsOf } from '../references/kinds/notebook';
import { ToolError } from './tool';

const HEADING = /^# %% cell(?: (\d+))?(?: \[(markdown|raw)\])?$\n?/m;
const EMPTY_NOTEBOOK = '{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 4\n}\n';

function parseCells(view: string) {
  const [opening = '', ...parts] = view.split(HEADING);
  if (opening.trim()) throw new ToolError('A notebook is edited as read_file shows it: start with "# %% cell 1".');
  return Array.from({ length: parts.length / 3 }, (_, index) => {
    const [number, type = 'code', source = ''] = parts.slice(index * 3, index * 3 + 3);
    return { number: Number(number), type, source: source.trimEnd() };
  });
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
  // A model that inserts a cell may give it a number that is taken, or number the rest anew.
  const unclaimed = new Set(known);
  const claim = (cell: (typeof known)[number], by: 'source' | 'number') => {
    const found = [...unclaimed].find((each) => each.type === cell.type && each[by] === cell[by]);
    return found && unclaimed.delete(found) ? found : undefined;
  };
  const unchanged = wanted.map((cell) => claim(cell, 'source'));
  const cells = wanted.map((cell, index) => {
    const old = unchanged[index] ?? claim(cell, 'number');
    const node = old && nodes[old.number - 1];
    if (node && unchanged[index]) return json.slice(node.offset, endOf(node));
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
