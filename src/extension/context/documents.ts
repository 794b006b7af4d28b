import { basename } from 'pathe';
import * as vscode from 'vscode';
import { withRemedy } from '../../core/base/problems';
import { contextReport } from '../../core/operations/contextReport';
import type { Viewpoint } from '../../pageProtocol';
import { command } from '../log';
import type { ContextService } from './contextService';

const SCHEME = 'hermes-context';
const REPORT = vscode.Uri.from({ scheme: SCHEME, path: '/Project Context.md' });

const EXACT_TEXT = '/exact/';

export const exactTextUri = ({ assistant, folder }: Viewpoint): vscode.Uri =>
  REPORT.with({ path: `${EXACT_TEXT}What ${assistant || 'the model'} gets.md`, query: assistant, fragment: folder });

/** The read-only, live documents: the whole context as a report, its exact text, and one file expanded. */
export function registerDocuments(service: ContextService): vscode.Disposable {
  async function report(): Promise<string> {
    const shown = await service.shown();
    if (!shown) return 'No folder is open, so there is no project context. Open a folder to load its rules.\n';
    return contextReport(shown, service.namesInPlay(shown), shown.window, service.readByAgent);
  }

  async function exactText(viewpoint: Viewpoint): Promise<string> {
    const { contextView } = await import('./page/views');
    return (await contextView(service, viewpoint))?.text ?? '';
  }

  async function expanded(file: string): Promise<string> {
    const inspection = await service.inspect(file);
    return inspection?.source.realPath
      ? inspection.text
      : `This file does not load. ${inspection ? withRemedy(inspection.source) : 'No folder is open'}.\n`;
  }

  async function show(uri: vscode.Uri): Promise<void> {
    changed.fire(uri);
    const viewColumn =
      vscode.window.activeTextEditor?.document.uri.scheme === 'file' ? vscode.ViewColumn.Beside : undefined;
    await vscode.window.showTextDocument(uri, { viewColumn, preview: false });
  }

  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ path, query, fragment }) =>
        path.startsWith(EXACT_TEXT)
          ? exactText({ assistant: query, folder: fragment })
          : query
            ? expanded(query)
            : report(),
    }),
    service.onDidChange(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
    }),
    command('showProjectContextAsText', () => show(REPORT)),
    command('showExpanded', (file: string) =>
      show(REPORT.with({ path: `/${basename(file)} (expanded).md`, query: file })),
    ),
    command('reloadProjectContext', () => service.reload()),
  );
}
