import { Command } from 'commander';
import { plural } from '../../core/base/text';
import type { Gate } from '../../core/workspace/gate';
import { wrongCall, type SharedOptions } from '../options';
import { withProgress } from '../progress';
import { runInProject } from '../project';
import { agrees, printDiffs, type CommandResult } from '../terminal';

type SyncFlags = SharedOptions & { yes?: boolean; dryRun?: boolean; overwrite?: boolean };

export const syncCommand = new Command('sync')
  .description("Make the shared rules reach each of the team's assistants, whole and once")
  .option('-y, --yes', 'Do not ask')
  .option('--dry-run', 'Show the plan, and change nothing')
  .option('--overwrite', 'Also replace the copies that were edited by hand')
  .action((options: SyncFlags) => runInProject(options, ({ gate }) => sync(gate, options)));

async function sync(gate: Gate, { yes, dryRun, overwrite, json }: SyncFlags): Promise<CommandResult> {
  if (json && !yes && !dryRun) wrongCall('With --json nobody is asked. Pass --yes or --dry-run.');
  const { planSync } = await import('../../core/operations/sync');
  const { syncReport } = await import('../../node/changes/syncReport');
  const { applyChanges } = await import('../../node/changes/applyChanges');
  const plan = await withProgress('Trying what each assistant would load', (onProgress) =>
    planSync(gate, { overwrites: overwrite, onProgress }),
  );
  const { changes, notes, unsolved } = plan;
  const report = await syncReport(gate, plan);
  if (!json) printDiffs(`${report}\n`);
  const writes = changes.length > 0 && !dryRun;
  if (writes && !yes && !(await agrees())) throw new Error('Nothing was changed.');
  if (writes) await applyChanges(changes);
  if (json) {
    const files = changes.map(({ file, reasons }) => ({ path: gate.display(file), reasons }));
    return { text: report, written: writes, files, notes, unsolved, problems: [] };
  }
  const count = plural(changes.length, 'file');
  if (changes.length === 0) return { text: 'Nothing to change.', problems: [] };
  const text = writes
    ? `Changed ${count}. Commit the change. To keep it so, run hermes-context check --strict --base BRANCH in CI.`
    : `It would change ${count}. Leave out --dry-run to do so.`;
  return { text, problems: [] };
}
