import * as vscode from 'vscode';
import * as z from 'zod';
import { byPlace, messageOf, type Problem } from '../../../core/base/problems';
import type { PageIntent, PageUpdate, ProblemRow, Viewpoint } from '../../../pageProtocol';
import { log, logFailure, showFailure } from '../../log';
import { loadPage } from '../../loadPage';
import type { ContextService } from '../contextService';
import { shownProblems } from '../diagnostics';
import { exactTextUri } from '../documents';
import { actionsFor, workspaceEditOf } from '../quickFixes';
import { SessionsSection } from './sessionsSection';
import { contextView, gridView } from './views';

const INTENT: z.ZodType<PageIntent> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('show'), assistant: z.string(), folder: z.string() }),
  z.object({ type: z.literal('open'), file: z.string(), line: z.int().positive().optional() }),
  z.object({ type: z.literal('fix'), id: z.string(), title: z.string() }),
  z.object({ type: z.literal('readSessions'), folder: z.string(), days: z.int().positive() }),
  z.object({ type: z.literal('showSession'), id: z.string().optional() }),
  z.object({ type: z.literal(['copy', 'openAsText', 'create', 'closeSessions', 'fixCertain', 'sync']) }),
]);
const SEVERITIES = ['error', 'warning', 'hint'];

const idOf = ({ file, line, columns, code, message }: Problem): string =>
  JSON.stringify([file, line, columns, code, message]);

/** The Project Context page. It works only while it can be seen, and is told everything anew when it comes into view. */
export class ContextPage {
  private viewpoint: Viewpoint = { assistant: '', folder: '' };
  private text = '';
  /** Only what the page was given can be opened. */
  private readonly files = new Set<string>();
  private readonly running = new Map<string, 'once' | 'again'>();
  private readonly sessions: SessionsSection;
  private lastFix: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly service: ContextService,
    extension: vscode.Uri,
  ) {
    const { webview } = panel;
    this.sessions = new SessionsSection(service, (update) => void webview.postMessage(update));
    panel.onDidChangeViewState(() => panel.visible || this.sessions.close());
    webview.onDidReceiveMessage((message) =>
      this.receive(message).catch((error) => showFailure('Project Context', error)),
    );
    const following = service.onDidChange(() => panel.visible && this.refresh());
    panel.onDidDispose(() => {
      following.dispose();
      this.running.clear();
      this.sessions.close();
    });
    loadPage(webview, extension, 'contextPage', 'Project Context');
  }

  private refresh(): void {
    this.send('view', async () => {
      const view = await contextView(this.service, this.viewpoint);
      this.text = view?.text ?? '';
      this.offer(view?.sources ?? []);
      return { type: 'view', view };
    });
    this.send('grid', async () => {
      const grid = await gridView(this.service, this.viewpoint.folder);
      this.offer(grid?.rows ?? []);
      return { type: 'grid', grid: grid ?? { assistants: [], rows: [], totals: [] } };
    });
    this.send('problems', async () => ({ type: 'problems', problems: await this.problemRows() }));
  }

  /** One of each at a time, and once more if anything changed meanwhile, so that typing cannot pile up work. */
  private send(name: string, make: () => Promise<PageUpdate>): void {
    if (this.running.has(name)) return void this.running.set(name, 'again');
    this.running.set(name, 'once');
    void make()
      .catch((error): PageUpdate => {
        logFailure('Showing the project context')(error);
        return { type: 'failure', message: messageOf(error) };
      })
      .then((update) => {
        const state = this.running.get(name);
        this.running.delete(name);
        if (state) void this.panel.webview.postMessage(update);
        if (state === 'again') this.send(name, make);
      });
  }

  private offer(rows: { file?: string }[]): void {
    for (const { file } of rows) if (file) this.files.add(file);
  }

  private async problems(): Promise<Problem[]> {
    const problems = await shownProblems(this.service, await this.service.shownIn(this.viewpoint.folder));
    return problems.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byPlace(a, b));
  }

  private async problemRows(): Promise<ProblemRow[]> {
    const { certainEdits } = await import('../lazyLoader');
    const rows: ProblemRow[] = [];
    for (const found of await this.problems()) {
      const { severity, code, message, path, file, line } = found;
      const fixes = (await this.actionsFor(found)).map(({ title }) => title);
      const certainEditCount = certainEdits([found]).length;
      rows.push({ id: idOf(found), severity, code, message, path, file, line, fixes, certainEditCount });
    }
    this.offer(rows);
    return rows;
  }

  private async actionsFor(found: Problem): Promise<vscode.CodeAction[]> {
    if (!found.file || !found.fixes) return [];
    const opening = vscode.workspace.openTextDocument(this.service.projects.uriOf(found.file));
    // The file may be one that does not exist, or a folder.
    const document = await opening.then(undefined, () => undefined);
    return document ? actionsFor(this.service, found, document) : [];
  }

  private async receive(message: unknown): Promise<unknown> {
    const intent = INTENT.safeParse(message).data;
    switch (intent?.type) {
      case undefined:
        return log.warn('The Project Context page sent a malformed message, which was ignored.');
      case 'show':
        this.viewpoint = intent;
        return this.refresh();
      case 'open': {
        const isOffered = this.files.has(intent.file) || this.sessions.files.has(intent.file);
        return isOffered && this.open(this.service.projects.uriOf(intent.file), intent.line);
      }
      case 'readSessions':
        return this.sessions.read(intent.folder, intent.days);
      case 'showSession':
        return this.sessions.show(intent.id);
      case 'closeSessions':
        return this.sessions.close();
      case 'fix':
        return this.run(await this.afterLastFix(() => this.fix(intent.id, intent.title)));
      case 'fixCertain':
        return this.afterLastFix(() => this.fixCertain());
      case 'sync': {
        const shown = await this.service.liveIn(this.viewpoint.folder);
        return vscode.commands.executeCommand('hermesContext.syncRules', undefined, shown?.project.path);
      }
      case 'copy':
        await vscode.env.clipboard.writeText(this.text);
        return vscode.window.setStatusBarMessage('The exact text is copied.', 3000);
      case 'openAsText':
        return this.open(exactTextUri(this.viewpoint));
      case 'create':
        return vscode.commands.executeCommand('hermesContext.createHermesFile');
    }
  }

  /** Beside the page, which stays in view. */
  private open(uri: vscode.Uri, line?: number): Thenable<unknown> {
    const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    const options = { viewColumn: other?.viewColumn ?? vscode.ViewColumn.Beside, selection };
    return vscode.commands.executeCommand('vscode.open', uri, options);
  }

  /** A second click must see the text that the first one left, or the same edit is made twice. */
  private afterLastFix<T>(fix: () => Promise<T>): Promise<T> {
    const done = this.lastFix.then(fix);
    this.lastFix = done.catch(() => {});
    return done;
  }

  /**
   * Its edit is made now, and only if the problem is still at that place. The file opens, to show what changed. Returns
   * the command that is left to run.
   */
  private async fix(id: string, title: string): Promise<vscode.Command | undefined> {
    const found = (await this.problems()).find((each) => idOf(each) === id);
    const action = found && (await this.actionsFor(found)).find((each) => each.title === title);
    if (!found?.file || !action) return void this.refresh();
    const uri = this.service.projects.uriOf(found.file);
    if (action.edit?.has(uri)) await this.open(uri, found.line);
    if (action.edit) await vscode.workspace.applyEdit(action.edit);
    return action.command;
  }

  private async run(wanted: vscode.Command | undefined): Promise<void> {
    const { command, arguments: values = [] } = wanted ?? {};
    if (command === 'vscode.open') await this.open(values[0] as vscode.Uri);
    else if (command) await vscode.commands.executeCommand(command, ...(values as unknown[]));
  }

  /** As with any quick fix, the files open unsaved, and Undo takes the edits back. */
  private async fixCertain(): Promise<void> {
    const edits = (await import('../lazyLoader')).certainEdits(await this.problems());
    const first = edits[0]?.at;
    if (!first) return this.refresh();
    await this.open(this.service.projects.uriOf(first.file), first.line);
    await vscode.workspace.applyEdit(await workspaceEditOf(this.service, edits));
  }
}
