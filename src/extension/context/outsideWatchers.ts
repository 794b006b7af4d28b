import * as vscode from 'vscode';
import { flattenSources } from '../../core/context/projectContext';
import { directoriesBetween, isInside, parentOf } from '../../core/workspace/paths';
import { logFailure } from '../log';
import type { ContextService } from './contextService';

const MAX_WATCHERS = 50;

/** The workspace's own watcher stops at its folders. Rules above them and approved files need theirs. */
export function watchOutsideFiles(service: ContextService): vscode.Disposable {
  const { projects } = service;
  const watchers = new Map<string, vscode.Disposable>();

  async function update(): Promise<void> {
    const live = service.hasLoaded ? await service.live() : undefined;
    const sources = flattenSources([...(await service.survey()).map(({ source }) => source), ...(live?.sources ?? [])]);
    const directories = [
      ...projects.all.flatMap(({ root, path }) => directoriesBetween(root, path)),
      ...sources.flatMap(({ state, realPath, file }) =>
        state === 'untrusted' || state === 'forbidden' ? [] : (parentOf(realPath ?? file) ?? []),
      ),
    ];
    const outside = [...new Set(directories)].filter(
      (directory) => !projects.all.some(({ path }) => isInside(path, directory)),
    );
    const wanted = new Set(outside.slice(0, MAX_WATCHERS));
    for (const [directory, watcher] of watchers) {
      if (wanted.delete(directory)) continue;
      watcher.dispose();
      watchers.delete(directory);
    }
    for (const directory of wanted)
      watchers.set(directory, projects.watch(new vscode.RelativePattern(vscode.Uri.file(directory), '*')));
  }

  const subscription = service.onDidChange(() => update().catch(logFailure('Watching outside files')));
  return new vscode.Disposable(() => void vscode.Disposable.from(subscription, ...watchers.values()).dispose());
}
