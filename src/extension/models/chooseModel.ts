import * as vscode from 'vscode';
import { PRESETS, type Preset } from '../../backends/presets';
import { formatTokens } from '../../core/base/tokens';
import { settings } from '../settings';
import { agentSources, setUpAgent } from './agentSetup';
import { settingNameOf } from './editorProvider';
import type { ApiKeys } from './keys';
import { pick, whileBusy, type Choice } from './prompts';
import { setUpServer } from './serverSetup';

type Source = vscode.QuickPickItem & { setUp: () => Promise<Choice> };

/** Nothing is saved before the last question is answered. */
export async function chooseModel(
  keys: ApiKeys,
  keeper: string,
  commit: (save: () => Promise<void>) => Promise<void>,
): Promise<void> {
  try {
    const choice = await (await pick('Where should requests go?', await sources(keys, keeper))).setUp();
    await commit(() => save(choice, keys));
    warnOfOverrides();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) throw error;
  }
}

async function sources(keys: ApiKeys, keeper: string): Promise<Source[]> {
  const api = (['openai', 'anthropic'] as const).find((name) => name === settings().get('provider'));
  const baseUrl = api && settings().get<string>('baseUrl');
  return [
    ...(baseUrl ? [{ label: 'Current server', description: baseUrl, setUp: () => setUpServer(keys, api) }] : []),
    ...(await agentSources(keeper)),
    { label: 'Another agent', description: 'Any Agent Client Protocol command', setUp: () => setUpAgent(keeper) },
    { label: "The editor's models", description: 'GitHub Copilot, or another extension', setUp: pickEditorModel },
    ...Object.values<Preset>(PRESETS).map((preset) => ({
      label: preset.name,
      description: preset.baseUrl,
      setUp: () => setUpServer(keys, preset.api, preset),
    })),
    { label: 'Another server', description: 'Any OpenAI-compatible address', setUp: () => setUpServer(keys) },
    {
      label: 'A Messages API server',
      description: 'Any Anthropic-compatible address',
      setUp: () => setUpServer(keys, 'anthropic'),
    },
    {
      label: 'Automatic',
      description: "Hermes Agent if it is installed, else the editor's first model",
      setUp: async () => ({ provider: 'auto' }),
    },
  ];
}

async function pickEditorModel(): Promise<Choice> {
  const models = await whileBusy("Asking for the editor's models…", () => vscode.lm.selectChatModels());
  if (models.length === 0)
    throw new Error('The editor has no models. Sign in to an extension that provides some, or choose a server.');
  const items = models.map((model) => ({
    label: model.name,
    description: `${model.vendor}, ${formatTokens(model.maxInputTokens)}`,
    model: settingNameOf(model),
  }));
  return { provider: 'vscode', model: (await pick('Which model?', items)).model };
}

async function save({ provider, endpoint, agentCommand, model, contextWindow }: Choice, keys: ApiKeys): Promise<void> {
  if (endpoint) await keys.set(endpoint.baseUrl, endpoint.key);
  const values = {
    ...(endpoint && { baseUrl: endpoint.baseUrl }),
    ...(agentCommand && { agentCommand }),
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
