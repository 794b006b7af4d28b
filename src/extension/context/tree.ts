import * as vscode from 'vscode';
import { withRemedy } from '../../core/base/problems';
import { isSent, type State } from '../../core/base/state';
import { formatTokens } from '../../core/base/tokens';
import type { ContextEntry, Source } from '../../core/context/projectContext';
import { logFailure } from '../log';
import type { ContextService } from './contextService';

const ICONS: Record<State, [icon: string, color?: string]> = {
  loaded: ['pass', 'testing.iconPassed'],
  truncated: ['warning', 'list.warningForeground'],
  inactive: ['circle-large-outline', 'disabledForeground'],
  duplicate: ['copy', 'disabledForeground'],
  blocked: ['shield', 'list.errorForeground'],
  untrusted: ['workspace-untrusted', 'list.warningForeground'],
  forbidden: ['lock', 'list.errorForeground'],
  missing: ['error', 'list.errorForeground'],
  unreadable: ['error', 'list.errorForeground'],
  'over-budget': ['warning', 'list.warningForeground'],
};

const BEYOND_US = 'The agent reads this file by itself. Rename or move it to prevent that.';

type Row = Source | ContextEntry;

/** The Project Context view: every source with its state, and a switch. */
export function registerTree(service: ContextService): vscode.Disposable {
  const { projects } = service;
  const opening = (file: string) => ({ title: 'Open', command: 'vscode.open', arguments: [projects.uriOf(file)] });
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;

  function sourceItem({
    path,
    file,
    realPath,
    state,
    reason,
    remedy,
    tokens,
    includes,
    switchedOn,
  }: Source): vscode.TreeItem {
    const isBeyondUs = !isSent(state) && state !== 'duplicate' && service.readByAgent.includes(path);
    const [icon, color] = isBeyondUs ? ['warning', 'list.warningForeground'] : ICONS[state];
    const description = !isSent(state)
      ? `${state} · ${reason}`
      : `${formatTokens(tokens)}${state === 'truncated' ? ' · truncated' : ''}`;
    return {
      label: path,
      description: isBeyondUs ? `the agent still reads it · ${description}` : description,
      tooltip: `${path}: ${state}. ${withRemedy({ reason, remedy })}.${isBeyondUs ? ` ${BEYOND_US}` : ''}`,
      iconPath: new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
      collapsibleState: includes.length > 0 ? vscode.TreeItemCollapsibleState.Expanded : undefined,
      checkboxState: switchedOn === undefined ? undefined : switchedOn ? Checked : Unchecked,
      command: realPath || state === 'blocked' || state === 'inactive' ? opening(realPath ?? file) : undefined,
    };
  }

  function entryItem(entry: ContextEntry): vscode.TreeItem {
    return {
      label: 'file' in entry ? vscode.workspace.asRelativePath(projects.uriOf(entry.file)) : entry.reference,
      description: `attached by ${entry.at.path}`,
      iconPath: new vscode.ThemeIcon('pinned'),
      command: entry.at.file ? opening(entry.at.file) : undefined,
    };
  }

  async function showTotal(): Promise<void> {
    const tokens = (await service.shown())?.tokens;
    view.description = tokens ? formatTokens(tokens) : undefined;
  }

  const view = vscode.window.createTreeView<Row>('hermesContext.sources', {
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: service.onDidChange,
      getTreeItem: (row) => ('state' in row ? sourceItem(row) : entryItem(row)),
      async getChildren(row) {
        if (row) return 'state' in row ? row.includes : [];
        const live = await service.live();
        showTotal().catch(logFailure('Counting the context'));
        return live ? [...live.sources, ...live.config.context] : [];
      },
    },
  });

  view.onDidChangeCheckboxState(({ items }) => {
    const files = items.flatMap(([row, state]): [string, boolean][] =>
      'state' in row ? [[row.file, state === Checked]] : [],
    );
    projects.choices.switch(files).catch(logFailure('Storing a switch'));
  });
  return view;
}
