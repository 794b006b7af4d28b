import * as vscode from 'vscode';
import type { Place } from '../../core/base/problems';
import type { Include, Source } from '../../core/context/projectContext';

/** Context files have many language ids, so providers take every file and ask the loader. */
export const ANY_FILE: vscode.DocumentSelector = { scheme: 'file' };

const LINE_END = 10_000;

export function rangeOf({
  line = 1,
  columns: [start, end] = [0, LINE_END],
  endLine = line,
}: Place & { endLine?: number }): vscode.Range {
  return new vscode.Range(line - 1, start, endLine - 1, end);
}

export interface IncludeLine {
  range: vscode.Range;
  /** Several for a glob. */
  includes: [Include, ...Include[]];
}

export function includeLinesOf(source: Source | undefined): IncludeLine[] {
  const lines: IncludeLine[] = [];
  for (const include of source?.includes ?? []) {
    const last = lines.at(-1);
    if (last?.includes[0].at === include.at) last.includes.push(include);
    else lines.push({ range: rangeOf(include.at), includes: [include] });
  }
  return lines;
}
