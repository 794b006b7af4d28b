import * as vscode from 'vscode';
import { messageOf } from '../../core/base/problems';
import { Unapproved } from '../../core/references/docs/crawl';
import { faultOfName, removeEntry } from '../../core/references/docs/manage';
import { describeCopy, fetchSite, siteAddress } from '../../core/references/docs/sites';
import { entriesOf, isAddress, isNamed, namesOf, stateOf, type DocsEntry } from '../../core/references/docs/sources';
import { formatReference } from '../../core/references/format';
import type { Docs } from '../../core/references/hostSources';
import type { Gate } from '../../core/workspace/gate';
import { asPlainNotification } from '../log';
import { editorWeb } from '../references/host';
import { pathOf } from '../workspace/buffers';
import type { Projects } from '../workspace/projects';
import { askToFetch, editorDocs } from './editorDocs';

interface Choice extends vscode.QuickPickItem {
  run?(): Promise<void>;
}

const title = 'Hermes: Manage Documentation';

/** Names an address or a folder, or refreshes or removes what is there. */
export async function manageDocs(projects: Projects): Promise<void> {
  const project = projects.active;
  const gate = project && projects.modelGate(project);
  const docs = editorDocs(
    project && projects.contextRequest(project, projects.activeFile ? [projects.activeFile] : []),
  );
  const entries = await entriesOf(docs, await namesOf(docs, gate));
  await choose('Installed dependencies need no entry here', [
    ...entries.map((entry) => ({
      label: `$(${isAddress(entry.target) ? 'book' : 'folder'}) ${entry.name ?? entry.target}`,
      description: stateOf(entry) + (entry.givenBy ? `, named by ${entry.givenBy}` : ''),
      detail: [entry.name && entry.target, ...(entry.copy?.gaps ?? [])].filter(Boolean).join('  ') || undefined,
      run: () => choose(entry.target, actionsOn(entry, docs, entries)),
    })),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    { label: '$(add) Add a site…', run: () => addSite(docs, entries) },
    { label: '$(new-folder) Add a folder…', run: () => addFolder(docs, entries, gate) },
  ]);
}

async function choose(placeHolder: string, choices: Choice[]): Promise<void> {
  await (await vscode.window.showQuickPick(choices, { title, placeHolder }))?.run?.();
}

function actionsOn(entry: DocsEntry, docs: Docs, entries: DocsEntry[]): Choice[] {
  const { name, target, givenBy, copy } = entry;
  const refresh = async () => {
    if (copy || !givenBy || (await askToFetch(target, givenBy))) await fetchAndTell(target, name ?? target, docs);
  };
  const giveName = async () => {
    const given = await askForName(target, entries);
    if (given) await docs.store.setName(given, target);
  };
  const remove = async () => {
    await removeEntry(docs, entry);
    inform(`Removed ${givenBy ? 'the copy of ' : ''}${name ?? target}.`);
  };
  const choices = [
    isAddress(target) && { label: copy ? '$(refresh) Refresh' : '$(cloud-download) Fetch', run: refresh },
    name === undefined && { label: '$(edit) Give it a name…', run: giveName },
    (copy !== undefined || !givenBy) && { label: `$(trash) Remove${givenBy ? ' the copy' : ''}`, run: remove },
    givenBy !== undefined && { label: `$(info) To change the name, edit ${givenBy}` },
  ];
  return choices.filter((choice) => choice !== false);
}

async function addSite(docs: Docs, entries: DocsEntry[]): Promise<void> {
  const written = await vscode.window.showInputBox({
    title,
    prompt: "The documentation's address. The pages below it are read.",
    placeHolder: 'https://example.com/docs/',
    ignoreFocusOut: true,
    validateInput: (text) => (siteAddress(text.trim()) ? undefined : 'Write a web address, with no user name.'),
  });
  const address = written && siteAddress(written.trim());
  const name = address && (await askForName(address, entries));
  if (!name) return;
  // First, so that it need not be typed again if the site is down.
  await docs.store.setName(name, address);
  await fetchAndTell(address, name, docs);
}

async function addFolder(docs: Docs, entries: DocsEntry[], gate: Gate | undefined): Promise<void> {
  const [uri] = (await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false })) ?? [];
  const folder = uri && pathOf(uri);
  const name = folder && (await askForName(folder, entries));
  if (!name) return;
  await docs.store.setName(name, folder);
  if ((await gate?.judge(folder))?.state === 'untrusted')
    await vscode.commands.executeCommand('hermesContext.approve', folder, referenceTo(name));
  inform(`Write ${referenceTo(name)} in a message.`);
}

async function askForName(target: string, entries: DocsEntry[]): Promise<string | undefined> {
  const own = entries.filter(({ givenBy }) => !givenBy);
  const written = await vscode.window.showInputBox({
    title,
    prompt: asPlainNotification(`A name for ${target}, to write after @docs:`),
    ignoreFocusOut: true,
    validateInput: (text) =>
      faultOfName(text.trim()) ?? (own.some(isNamed(text.trim())) ? 'That name is taken. Remove it first.' : undefined),
  });
  return written?.trim();
}

async function fetchAndTell(address: string, name: string, docs: Docs, origins: string[] = []): Promise<void> {
  try {
    const copy = await fetchSite(address, docs, editorWeb(origins));
    inform([`${referenceTo(name)} has ${describeCopy(copy)}.`, ...copy.gaps].join(' '));
  } catch (error) {
    if (!(error instanceof Unapproved)) throw new Error(`${address} failed: ${messageOf(error)}.`, { cause: error });
    const detail = 'This address is on your computer or your private network.';
    if (await vscode.window.showWarningMessage(`Fetch from ${error.origin}?`, { modal: true, detail }, 'Fetch'))
      await fetchAndTell(address, name, docs, [...origins, error.origin]);
  }
}

const referenceTo = (value: string) => formatReference({ kind: 'docs', value });

const inform = (message: string) =>
  void vscode.window.showInformationMessage(asPlainNotification(`Hermes: ${message}`));
