import * as vscode from 'vscode';
import type { SearchProvider } from '../../core/references/hostSources';
import {
  createSearchProvider,
  misconfigured,
  parseSearchChoice,
  SEARCH_PROVIDERS,
} from '../../node/web/searchProviders';
import { ApiKeys } from '../models/keys';
import { settings } from '../settings';

const SETTING = 'webSearch';
const title = 'Hermes: Set Up Web Search';

const chosen = () => String(settings().get<string>(SETTING) ?? '');

export function chosenSearchProvider(secrets: vscode.SecretStorage): SearchProvider | undefined {
  const choice = parseSearchChoice(chosen());
  if (!choice) return chosen() ? misconfigured(`hermesContext.${SETTING}`) : undefined;
  return createSearchProvider(choice, async () => {
    const key = await new ApiKeys(secrets).get(choice.address);
    if (!key) throw new Error(`${choice.kind.name} needs a key. Run "${title}"`);
    return key;
  });
}

/** Nothing is searched for here. Escape at any step changes nothing. */
export async function setUpWebSearch(secrets: vscode.SecretStorage): Promise<void> {
  const current = parseSearchChoice(chosen());
  const rows = Object.entries(SEARCH_PROVIDERS).map(([id, kind]) => ({
    id,
    label: kind.name,
    description: [
      kind.keyVariable ? 'needs a key' : 'your own server',
      ...(kind === current?.kind ? ['in use'] : []),
    ].join(', '),
  }));
  const none = { id: '', label: 'None', description: 'also deletes the key' };
  const placeHolder = 'Who gets the words that @web searches for?';
  const row = await vscode.window.showQuickPick([...rows, none], { title, placeHolder });
  if (!row) return;
  const kind = SEARCH_PROVIDERS[row.id];
  const keys = new ApiKeys(secrets);
  let value = kind && kind === current?.kind ? chosen() : row.id;

  if (kind && !kind.address) {
    const address = await vscode.window.showInputBox({
      title,
      prompt: `The address of your ${kind.name}. Its settings must allow the format json.`,
      value: kind === current?.kind ? current.address : 'http://localhost:8888/',
      ignoreFocusOut: true,
      validateInput: (text) =>
        parseSearchChoice(`${row.id}=${text}`) ? undefined : 'Write a web address, with no user name.',
    });
    if (!address) return;
    value = `${row.id}=${address.trim()}`;
  }
  const choice = parseSearchChoice(value);
  if (choice?.kind.keyVariable) {
    const prompt = `Your key for ${choice.address}. It is kept in the editor's secret storage.`;
    const key = (await vscode.window.showInputBox({ title, prompt, password: true, ignoreFocusOut: true }))?.trim();
    if (!key) return;
    await keys.set(choice.address, key);
  }
  if (!choice && current?.kind.keyVariable) await keys.set(current.address, undefined);
  await settings().update(SETTING, value || undefined, vscode.ConfigurationTarget.Global);
}
