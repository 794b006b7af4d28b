import * as vscode from 'vscode';
import { remember } from '../../core/base/memoize';
import { fenced } from '../../core/base/text';
import { formatTokens } from '../../core/base/tokens';
import type { Codebase, RepositoryMap } from '../../core/codebase/codebase';
import { WorkerCodebase } from '../../node/codebase/workerCodebase';
import { asPlainNotification, command, log, logFailure } from '../log';
import { pathOfDocument, unsavedDocuments } from '../workspace/buffers';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';
import { IndexingProgress } from './indexingProgress';

const URI = vscode.Uri.from({ scheme: 'hermes-map', path: '/Repository Map.md' });

/** The read-only document that shows the last map asked for. */
class MapDocument implements vscode.Disposable {
  private text = 'Run "Hermes: Show Repository Map" to fill this page.\n';
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(URI.scheme, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: () => this.text,
  });

  async show(name: string, { text, tokens, problems }: RepositoryMap): Promise<void> {
    const notes = problems.map(({ code, path, line, message }) =>
      code === 'secret.redacted' ? `${path}:${line}: ${message}` : message,
    );
    this.text = [
      `# Repository map of ${name} (${formatTokens(tokens)})\n`,
      text || 'There is nothing to show.\n',
      ...(notes.length > 0 ? [`## Notes, not sent to the model\n\n${fenced(notes.join('\n'))}\n`] : []),
    ].join('\n');
    this.changed.fire(URI);
    await vscode.window.showTextDocument(URI, { preview: true });
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }
}

/** One index for each project root. None starts until it is asked something. */
export class Codebases implements vscode.Disposable {
  private readonly byRoot = new Map<string, WorkerCodebase>();
  private readonly document = new MapDocument();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly projects: Projects,
    private readonly extension: vscode.ExtensionContext,
  ) {
    this.subscriptions = [
      this.document,
      projects.onDidChange(() => this.closeAllBut(projects.all)),
      command('showRepositoryMap', (question?: unknown) => this.showMap(typeof question === 'string' ? question : '')),
    ];
  }

  of(project: Project): Codebase {
    return remember(this.byRoot, project.root, () => this.create(project));
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
    this.closeAllBut([]);
  }

  private create(project: Project): WorkerCodebase {
    const title = `Hermes is indexing ${asPlainNotification(project.name)}`;
    const progress = new IndexingProgress(title, () => codebase.cancel());
    const codebase: WorkerCodebase = new WorkerCodebase({
      policy: () => this.projects.modelGate(project).policy,
      unsaved: () => new Map(unsavedDocuments().map((document) => [pathOfDocument(document), document.getText()])),
      parseAhead: true,
      onProgress: (update) => progress.update(update),
      onProblem: ({ message }) => log.warn(message),
      workerFile: this.extension.asAbsolutePath('dist/indexWorker.js'),
    });
    return codebase;
  }

  private closeAllBut(open: Project[]): void {
    for (const [root, codebase] of this.byRoot) {
      if (open.some((project) => project.root === root)) continue;
      this.byRoot.delete(root);
      codebase.dispose().catch(logFailure('Closing the index'));
    }
  }

  private async showMap(question: string): Promise<void> {
    const project = this.projects.active;
    if (!project) throw new Error('There is no repository to map. Open a folder first.');
    const { map } = await import('../../core/operations/map');
    // The call rejects only when the user cancels it.
    const found = await map({ gate: this.projects.modelGate(project), codebase: this.of(project) }, question).catch(
      () => undefined,
    );
    if (found) await this.document.show(project.name, found);
  }
}
