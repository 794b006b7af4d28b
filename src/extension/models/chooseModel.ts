import * as vscode from 'vscode';
import type { Endpoint } from '../../backends/endpoint';
import { PRESETS, type Preset } from '../../backends/presets';
import { formatTokens } from '../../core/tokens';
import { settings } from '../settings';
import { fullName } from './editorProvider';
import type { Keys } from './keys';
import { pick, whileBusy } from './prompts';
import { setUpServer } from './serverSetup';

export interface Choice {
  provider: string;
  endpoint?: Endpoint;
  model?: string;
  contextWindow?: number;
}

type Source = vscode.QuickPickItem & { setUp: () => Promise<Choice> };

/** Nothing is saved before the last question is answered. */
export async function chooseModel(keys: Keys, commit: (save: () => Promise<void>) => Promise<void>): Promise<void> {
  try {
    const choice = await (await pick('Where should requests go?', sources(keys))).setUp();
    await commit(() => save(choice, keys));
    warnOfOverrides();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) throw error;
  }
}

function sources(keys: Keys): Source[] {
  const baseUrl = settings().get('provider') === 'openai' ? settings().get<string>('baseUrl') : undefined;
  const other = () => setUpServer(keys);
  return [
    ...(baseUrl ? [{ label: 'Current server', description: baseUrl, setUp: other }] : []),
    { label: "The editor's models", description: 'GitHub Copilot, or another extension', setUp: pickEditorModel },
    ...Object.values<Preset>(PRESETS).map((preset) => ({
      label: preset.name,
      description: preset.baseUrl,
      setUp: () => setUpServer(keys, preset),
    })),
    { label: 'Another server', description: 'Any OpenAI-compatible address', setUp: other },
    { label: 'Automatic', description: "The editor's first model, if any", setUp: async () => ({ provider: 'auto' }) },
  ];
}

async function pickEditorModel(): Promise<Choice> {
  const models = await whileBusy("Asking for the editor's models…", () => vscode.lm.selectChatModels());
  if (models.length === 0)
    throw new Error('The editor has no models. Sign in to an extension that provides some, or choose a server.');
  const items = models.map((model) => ({
    label: model.name,
    description: `${model.vendor}, ${formatTokens(model.maxInputTokens)}`,
    model: fullName(model),
  }));
  return { provider: 'vscode', model: (await pick('Which model?', items)).model };
}

async function save({ provider, endpoint, model, contextWindow }: Choice, keys: Keys): Promise<void> {
  if (endpoint) await keys.set(endpoint.baseUrl, endpoint.key);
  const values = {
    ...(endpoint && { baseUrl: endpoint.baseUrl }),
    model,
    contextWindow: contextWindow || undefined,
    provider,
  };
  for (const [name, value] of Object.entries(values))
    await settings().update(name, value, vscode.ConfigurationTarget.Global);
}

/** The workspace's settings are the project's file, so they are pointed out and left alone. */
function warnOfOverrides(): void {
  const names = ['model', 'contextWindow'].filter((name) => settings().inspect(name)?.workspaceValue !== undefined);
  if (names.length === 0) return;
  const listed = names.map((name) => `hermesContext.${name}`).join(' and ');
  void vscode.window.showWarningMessage(
    `Hermes: this workspace's settings override your choice. Remove ${listed} there.`,
  );
}
