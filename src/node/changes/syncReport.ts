import { syncTable, type SyncPlan } from '../../core/operations/sync';
import { printable } from '../../core/base/text';
import type { Gate } from '../../core/workspace/gate';
import { diffOfChanges } from './changeDiff';

/** What the user reads before agreeing: each file's diff with its purpose, the table, and what is left. */
export async function syncReport(gate: Gate, plan: SyncPlan): Promise<string> {
  const diffs = plan.changes.map(async (change) => {
    const diff = await diffOfChanges([{ ...change, file: printable(gate.display(change.file)) }]);
    return diff
      .trimEnd()
      .replace('\n', () => `\n${change.reasons.map((reason) => `# ${printable(reason)}.\n`).join('')}`);
  });
  const rows = syncTable(plan);
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const table = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('   ')
      .trimEnd(),
  );
  const unsolved = plan.unsolved.length > 0 ? ['Not solved:', ...plan.unsolved.map(printable)].join('\n* ') : [];
  return [...(await Promise.all(diffs)), table.join('\n'), ...plan.notes.map(printable), unsolved].flat().join('\n\n');
}
