import * as vscode from 'vscode';
import { plural } from '../../core/base/text';
import type { SyncPlan, SyncRequest } from '../../core/operations/sync';
import type { Gate } from '../../core/workspace/gate';
import { command } from '../log';
import type { Projects } from '../workspace/projects';

const PLAN = vscode.Uri.from({ scheme: 'hermes-sync', path: '/Sync Rules.diff' });

/** Shows the plan in a read-only document, and writes it once the user agrees. A quick fix names the `files` to mend. */
export function registerSyncRules(projects: Projects): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  let report = '';

  async function show(gate: Gate, plan: SyncPlan): Promise<void> {
    report = `${await (await import('../../node/changes/syncReport')).syncReport(gate, plan)}\n`;
    changed.fire(PLAN);
    await vscode.window.showTextDocument(PLAN);
  }

  async function syncRules(request: SyncRequest, place = request.only?.[0]): Promise<void> {
    const project = (place && projects.holding(place)) || projects.active;
    if (!project) throw new Error('No folder is open. Open the project whose rules you want to sync.');
    if (!vscode.workspace.isTrusted) throw new Error('Sync Rules needs git, so trust the workspace first.');
    const gate = projects.gate(project);
    const plan = await planWithProgress(gate, request);
    if (!plan) return;
    await show(gate, plan);
    const choice = await ask(plan);
    if (choice === 'overwrite') return syncRules({ ...request, overwrites: true }, place);
    if (choice !== 'apply') return;
    // The plan was made from the unsaved text, and is written to the disk.
    const unsaved = plan.changes.find(({ file }) => gate.workspace.unsavedText(file) !== undefined);
    if (unsaved)
      throw new Error(`${gate.display(unsaved.file)} has unsaved edits, so nothing was changed. Save it first.`);
    await (await import('../../node/changes/applyChanges')).applyChanges(plan.changes);
    for (const { file, before, after } of plan.changes)
      projects.report(file, before === undefined ? 'created' : after === undefined ? 'deleted' : 'changed');
    void vscode.window.showInformationMessage(
      `Hermes: changed ${plural(plan.changes.length, 'file')}.${unsolvedNote(plan)}`,
    );
  }

  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(PLAN.scheme, {
      onDidChange: changed.event,
      // The list of choices covers the first lines.
      provideTextDocumentContent: () => `The plan of Sync Rules\n\n\n\n\n${report}`,
    }),
    command('syncRules', (files?: unknown, folder?: unknown) =>
      syncRules({ only: Array.isArray(files) ? files : undefined }, typeof folder === 'string' ? folder : undefined),
    ),
  );
}

const unsolvedNote = ({ unsolved }: SyncPlan): string => (unsolved.length > 0 ? ' See the plan for what is left.' : '');

/** Undefined if the user cancels. */
function planWithProgress(gate: Gate, request: SyncRequest): Thenable<SyncPlan | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Hermes: planning', cancellable: true };
  return vscode.window.withProgress(options, async (_, token) => {
    const cancelling = new AbortController();
    token.onCancellationRequested(() => cancelling.abort());
    const { planSync } = await import('../../core/operations/sync');
    return planSync(gate, { ...request, signal: cancelling.signal }).catch((error: unknown) => {
      if (!cancelling.signal.aborted) throw error;
      return undefined;
    });
  });
}

/** Unlike a dialog, a list lets the user scroll through the plan meanwhile. */
async function ask(plan: SyncPlan): Promise<string | undefined> {
  const { changes, hasEditedCopies } = plan;
  const items = [
    ...(changes.length > 0 ? [{ label: `Change ${plural(changes.length, 'file')}`, choice: 'apply' }] : []),
    ...(hasEditedCopies
      ? [{ label: 'Plan again, and replace the copies that were edited by hand', choice: 'overwrite' }]
      : []),
  ];
  if (items.length === 0)
    return void vscode.window.showInformationMessage(`Hermes: nothing to change.${unsolvedNote(plan)}`);
  const options = { title: 'Sync Rules', placeHolder: 'Read the plan, then choose', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick([...items, { label: 'Cancel', choice: undefined }], options))?.choice;
}
