import * as vscode from 'vscode';
import type { Focus } from '../workspace/focus';
import type { Projects } from '../workspace/projects';
import { registerApprovals } from './approvals';
import { registerClaimTargets } from './claimTargets';
import { registerCodeLens } from './codeLens';
import { registerCompletion } from './completion';
import { ContextService, type HostFactory } from './contextService';
import { registerCreateHermesFile } from './createHermesFile';
import { registerDiagnostics } from './diagnostics';
import { registerDocuments } from './documents';
import { registerHover } from './hover';
import { registerLinks } from './links';
import { watchOutsideFiles } from './outsideWatchers';
import { registerPage } from './page/registerPage';
import { registerQuickFixes } from './quickFixes';
import { registerRename } from './rename';
import { registerStatusBar } from './statusBar';
import { registerSyncRules } from './syncRules';
import { registerTheoryLens } from './theoryLens';
import { registerTree } from './tree';

const FEATURES = [
  registerDiagnostics,
  registerDocuments,
  registerQuickFixes,
  registerHover,
  registerClaimTargets,
  registerCodeLens,
  registerLinks,
  registerCompletion,
  registerRename,
  registerTree,
  registerStatusBar,
  registerTheoryLens,
  watchOutsideFiles,
];

export function registerContextFeatures(
  projects: Projects,
  focus: Focus,
  hostOf: HostFactory,
  extension: vscode.Uri,
): vscode.Disposable {
  const service = new ContextService(projects, focus, hostOf);
  return vscode.Disposable.from(
    service,
    registerApprovals(projects),
    registerCreateHermesFile(projects),
    registerSyncRules(projects),
    registerPage(service, extension),
    ...FEATURES.map((register) => register(service)),
  );
}
