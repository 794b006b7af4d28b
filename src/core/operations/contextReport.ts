import { formatProblem, withRemedy, type Problem } from '../base/problems';
import { fenced, plural } from '../base/text';
import { formatTokens } from '../base/tokens';
import type { Source } from '../context/projectContext';
import type { ShownContext } from './show';

/** Keeps foreign text from becoming a link, markup or another table cell. */
export const escapeMarkdown = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`[\]<|]/g, '\\$&');

/** The document behind "Show Project Context as Text": every source, then the exact text. */
export function contextReport(
  context: ShownContext,
  filesInPlay: string[],
  window?: number,
  readByAgent: string[] = [],
): string {
  const rows = [
    ...sourceRows(context.sources),
    ...context.attachments.map(({ reference, state, tokens }) => [
      reference,
      state,
      String(tokens),
      'Attached by "context"',
    ]),
  ];
  const limit = window ? `a window of ${plural(window, 'token')}` : 'a window of unknown size';
  return (
    [
      '# What the model gets',
      `${formatTokens(context.tokens)}, for ${limit}. Files in play: ${filesInPlay.map(escapeMarkdown).join(', ') || 'none'}.`,
      rows.length > 0
        ? table(['Source', 'State', 'Tokens', 'Reason'], rows)
        : 'No context file applies. Run "Hermes: Create .hermes.md" to draft one.',
      ...agentNote(readByAgent),
      ...problemList(context.problems),
      ...(context.text ? ['## Exact text', fenced(context.text, 'markdown')] : []),
    ].join('\n\n') + '\n'
  );
}

function sourceRows(sources: Source[], depth = 0): string[][] {
  return sources.flatMap(({ path, state, tokens, includes, ...why }) => [
    [depth > 0 ? `${'·'.repeat(depth - 1)}↳ ${path}` : path, state, String(tokens), withRemedy(why)],
    ...sourceRows(includes, depth + 1),
  ]);
}

function agentNote(paths: string[]): string[] {
  const names = paths.map(escapeMarkdown).join(', ');
  return names ? [`The agent is expected to read these by itself, whatever their state here: ${names}.`] : [];
}

function problemList(problems: Problem[]): string[] {
  return problems.length > 0
    ? ['## Problems', problems.map((found) => `- ${escapeMarkdown(formatProblem(found))}`).join('\n')]
    : [];
}

/** It is read as text, so columns are padded, but not the last, which would then wrap. */
function table(header: string[], body: string[][]): string {
  const rows = [header, ...body].map((row) => row.map(escapeMarkdown));
  const widths = header
    .slice(0, -1)
    .map((_, column) => rows.reduce((most, row) => Math.min(60, Math.max(most, row[column]?.length ?? 0)), 3));
  const rule = header.map((title, column) => '-'.repeat(widths[column] ?? title.length));
  return rows
    .toSpliced(1, 0, rule)
    .map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | '))
    .join('\n');
}
