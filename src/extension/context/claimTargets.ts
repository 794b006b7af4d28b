import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { command, logFailure } from '../log';
import { pathOfDocument } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { ANY_FILE, rangeOf } from './places';

const LINK_PATIENCE_MS = 500;

/** The hover on a name, path or command in a rule shows what it refers to, and Ctrl-click goes there. */
export function registerClaimTargets(service: ContextService): vscode.Disposable {
  const { projects } = service;

  async function claimsIn(document: vscode.TextDocument) {
    const file = pathOfDocument(document);
    const found = await service.checkedProjectOf(file);
    if (!found) return undefined;
    const { confirmedClaimsIn } = await import('./lazyLoader');
    // Not the service's gate, whose cache would outdate the rules at each key in a source file that it once read.
    return { ...found, gate: projects.gate(found.project), claims: await confirmedClaimsIn(found.checked, file) };
  }

  async function targetAt(document: vscode.TextDocument, position: vscode.Position, token: vscode.CancellationToken) {
    const found = await claimsIn(document);
    const claim = found?.claims.find((each) => rangeOf(each).contains(position));
    if (!found || !claim || token.isCancellationRequested) return undefined;
    const { placeOfTarget } = await import('./lazyLoader');
    const { checked, gate } = found;
    return { gate, range: rangeOf(claim), place: await placeOfTarget(checked, gate, claim.target) };
  }

  /** A definition cannot be a folder, so a link shows it in the Explorer. */
  async function folderLinksIn(document: vscode.TextDocument): Promise<vscode.DocumentLink[]> {
    const found = await claimsIn(document);
    const links: vscode.DocumentLink[] = [];
    for (const claim of found?.claims.filter(({ kind }) => kind === 'path') ?? []) {
      const { file } = claim.target;
      if ((await found?.checked.gate.workspace.stat(file))?.kind !== 'directory') continue;
      const query = encodeURIComponent(JSON.stringify([file]));
      const target = vscode.Uri.from({ scheme: 'command', path: 'hermesContext.revealFolder', query });
      links.push(Object.assign(new vscode.DocumentLink(rangeOf(claim), target), { tooltip: 'Show in the Explorer' }));
    }
    return links;
  }

  const lateLinks = new WeakMap<vscode.TextDocument, { version: number; links: vscode.DocumentLink[] }>();
  const linkProvider: vscode.DocumentLinkProvider = {
    async provideDocumentLinks(document) {
      const { version } = document;
      const finding = folderLinksIn(document);
      // The editor shows no link until every provider has answered, and the checks may take seconds.
      const inTime = await Promise.race([finding, delay(LINK_PATIENCE_MS)]);
      if (inTime) return inTime;
      const late = lateLinks.get(document);
      if (late?.version === version) return late.links;
      finding.then((links) => {
        lateLinks.set(document, { version, links });
        if (links.length > 0) askForLinksAgain();
      }, logFailure('Linking folders'));
      return [];
    },
  };
  let linking: vscode.Disposable | undefined = vscode.languages.registerDocumentLinkProvider(ANY_FILE, linkProvider);
  /** The editor asks again only after an edit, or when a provider is added. */
  function askForLinksAgain(): void {
    linking?.dispose();
    linking &&= vscode.languages.registerDocumentLinkProvider(ANY_FILE, linkProvider);
  }

  return vscode.Disposable.from(
    new vscode.Disposable(() => {
      linking?.dispose();
      linking = undefined;
    }),
    // An address in a link's own arguments is not translated for a remote window.
    command('revealFolder', (folder) =>
      vscode.commands.executeCommand('revealInExplorer', projects.uriOf(String(folder))),
    ),
    vscode.languages.registerHoverProvider(ANY_FILE, {
      async provideHover(document, position, token) {
        const target = await targetAt(document, position, token);
        if (!target) return undefined;
        const { previewOfTarget } = await import('./lazyLoader');
        const preview = await previewOfTarget(target.gate, target.place);
        return new vscode.Hover(new vscode.MarkdownString(preview), target.range);
      },
    }),
    vscode.languages.registerDefinitionProvider(ANY_FILE, {
      async provideDefinition(document, position, token) {
        const target = await targetAt(document, position, token);
        const verdict = await target?.gate.judge(target.place.file);
        if (!target || verdict?.state !== 'allowed' || verdict.kind !== 'file') return undefined;
        const targetRange = rangeOf({ line: target.place.line, columns: [0, 0] });
        return [{ originSelectionRange: target.range, targetUri: projects.uriOf(verdict.realPath), targetRange }];
      },
    }),
  );
}
