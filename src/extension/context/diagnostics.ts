import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { remember } from '../../core/base/memoize';
import { distinctProblems, type Problem } from '../../core/base/problems';
import { logFailure } from '../log';
import type { ContextService, LiveContext } from './contextService';
import { rangeOf } from './places';

const CHECK_PATIENCE_MS = 500;
const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  hint: vscode.DiagnosticSeverity.Hint,
};

/** Each folder of a workspace has its own name for a file that they share. The nearest folder's problems are kept. */
function oncePerPlace(problems: Problem[]): Problem[] {
  const names = new Map<string, string | undefined>();
  const steps = ({ path = '' }: Problem) => path.split('/').length;
  return distinctProblems(problems)
    .sort((a, b) => steps(a) - steps(b))
    .filter(
      ({ file, line, columns, code, path }) =>
        remember(names, [file, line, columns, code].join('\0'), () => path) === path,
    );
}

/** The loader's problems with every context file, and those of the live prompt's budget. */
async function loaderProblems(service: ContextService): Promise<Problem[]> {
  const [inspections, live] = await Promise.all([service.survey(), service.hasLoaded ? service.live() : undefined]);
  const all = [...inspections.flatMap(({ problems }) => problems), ...(live?.problems ?? [])];
  return service.withTeamLevels(oncePerPlace(all));
}

/** Those and what the checks report. */
export async function currentProblems(service: ContextService): Promise<Problem[]> {
  return oncePerPlace((await Promise.all([loaderProblems(service), service.checked()])).flat());
}

/** Those of one project, with those of what its `context:` attaches. */
export async function shownProblems(service: ContextService, shown?: LiveContext): Promise<Problem[]> {
  // Each project has paths of its own, such as AGENTS.md.
  const ofFiles = (await currentProblems(service)).filter(({ file = '' }) =>
    [undefined, shown?.project.root].includes(service.projects.holding(file)?.root),
  );
  return oncePerPlace([...ofFiles, ...(await service.withTeamLevels(shown?.problems ?? []))]);
}

export function diagnosticOf(found: Problem): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(found), found.message, SEVERITIES[found.severity]);
  return Object.assign(diagnostic, { source: 'Hermes', code: found.code });
}

export function registerDiagnostics(service: ContextService): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('hermesContext');
  let published = new Map<string, Problem[]>();
  /** What only the checks found last time. It stays underlined while they run again. */
  let ofChecks: Problem[] = [];
  let latest = 0;

  async function update(): Promise<void> {
    const run = ++latest;
    const complete = currentProblems(service);
    // A check that waits for git must not hold up a broken include's underline.
    const inTime = await Promise.race([complete, delay(CHECK_PATIENCE_MS)]);
    const ofLoader = await loaderProblems(service);
    if (run === latest && !inTime) publish(oncePerPlace([...ofLoader, ...ofChecks]));
    const problems = await complete;
    if (run !== latest) return;
    const codes = new Set(ofLoader.map(({ code }) => code));
    ofChecks = problems.filter(({ code }) => !codes.has(code));
    publish(problems);
  }

  function publish(problems: Problem[]): void {
    const byFile = new Map<string, Problem[]>();
    for (const found of problems) if (found.file) remember(byFile, found.file, () => []).push(found);
    for (const file of new Set([...published.keys(), ...byFile.keys()])) {
      // Setting the same diagnostics again would close an open quick fix menu.
      if (JSON.stringify(byFile.get(file)) === JSON.stringify(published.get(file))) continue;
      collection.set(service.projects.uriOf(file), byFile.get(file)?.map(diagnosticOf));
    }
    published = byFile;
  }

  return vscode.Disposable.from(
    collection,
    service.onDidChange(() => update().catch(logFailure('Checking context files'))),
  );
}
