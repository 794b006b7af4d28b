import * as vscode from 'vscode';
import { isSent } from '../../core/base/state';
import { plural } from '../../core/base/text';
import { formatTokens } from '../../core/base/tokens';
import { flattenSources } from '../../core/context/projectContext';
import { logFailure } from '../log';
import type { ContextService } from './contextService';
import { shownProblems } from './diagnostics';

export function registerStatusBar(service: ContextService): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('hermesContext.total', vscode.StatusBarAlignment.Right, 90);
  item.name = 'Hermes Context';
  item.command = 'hermesContext.showProjectContext';
  let [latest, problems] = [0, 0];

  async function update(): Promise<void> {
    const run = ++latest;
    // Counting loads the tokenizer, which an idle window should not pay for.
    const live = service.hasLoaded || service.projects.activeFile ? await service.shown() : undefined;
    if (run !== latest) return;
    if (!live?.sources.length) return item.hide();
    const files = [...flattenSources(live.sources), ...live.attachments].filter(({ state }) => isSent(state)).length;
    show(live, files, problems);
    // The checks may take seconds, and the tokens need not wait for them.
    const all = await shownProblems(service, live);
    if (run === latest) show(live, files, (problems = all.filter(({ severity }) => severity !== 'hint').length));
  }

  function show(live: { tokens: number }, files: number, problems: number): void {
    const label = `Hermes project context: ${formatTokens(live.tokens)} from ${plural(files, 'file')}, ${plural(problems, 'problem')}`;
    item.text = `$(book) ${formatTokens(live.tokens)}${problems > 0 ? ` $(warning) ${problems}` : ''}`;
    item.tooltip = label;
    item.accessibilityInformation = { label };
    item.show();
  }

  return vscode.Disposable.from(
    item,
    service.onDidChange(() => update().catch(logFailure('Counting the context'))),
  );
}
