import * as vscode from 'vscode';
import { misconfiguredBackend, type Provider } from '../../backends/provider';
import { BackendError, CHOOSE_MODEL, type Backend } from '../../core/model/backend';
import { logFailure } from '../log';
import { EDITOR, EditorBackend } from './editorBackend';

const RELIST_MS = 2000;

type Model = vscode.LanguageModelChat;

/** How the settings name a model. Two vendors may use one id. */
export const settingNameOf = ({ vendor, id }: Model): string => `${vendor}/${id}`;

export class EditorProvider implements Provider {
  #models?: Promise<Map<Model, Backend>>;
  #listedAt = 0;
  readonly #listener: vscode.Disposable;

  constructor(
    private readonly options: { model: string; window?: number },
    changed: () => void,
  ) {
    this.#listener = vscode.lm.onDidChangeChatModels(() => void this.#reload(changed));
  }

  async chosen(): Promise<Backend | undefined> {
    const models = await this.#current();
    const model = this.#choose([...models.keys()]);
    if (model || models.size === 0) return model && models.get(model);
    // Another model would mean another recipient, so none steps in.
    const message = `The editor has no model "${this.options.model}". Pick one with ${CHOOSE_MODEL}.`;
    return misconfiguredBackend(EDITOR, this.options.model, new BackendError('model', message));
  }

  async named(name: string): Promise<Backend | undefined> {
    const models = await this.#current();
    const vendor = this.#choose([...models.keys()])?.vendor;
    const model = find(
      [...models.keys()].filter((model) => model.vendor === vendor),
      name,
    );
    return model && models.get(model);
  }

  dispose(): void {
    this.#listener.dispose();
  }

  #choose(models: Model[]): Model | undefined {
    return this.options.model ? find(models, this.options.model) : models[0];
  }

  /** Some editors, such as 1.114, never announce new models, so a list that lacks the chosen one is not kept. */
  async #current(): Promise<Map<Model, Backend>> {
    const models = await (this.#models ??= this.#list());
    if (!this.#choose([...models.keys()]) && Date.now() - this.#listedAt > RELIST_MS) this.#models = this.#list();
    return this.#models;
  }

  async #list(): Promise<Map<Model, Backend>> {
    this.#listedAt = Date.now();
    const models = await Promise.resolve(vscode.lm.selectChatModels()).catch(logFailure("Listing the editor's models"));
    return new Map((models ?? []).map((model) => [model, new EditorBackend(model, this.options)]));
  }

  /** Listing can itself raise the editor's event, so only a real change is passed on. */
  async #reload(changed: () => void): Promise<void> {
    const before = this.#models;
    if (!before) return;
    const names = async (models: Promise<Map<Model, Backend>>) =>
      [...(await models).keys()].map(settingNameOf).join('\n');
    this.#models = this.#list();
    if ((await names(this.#models)) !== (await names(before))) changed();
  }
}

function find(models: Model[], name: string): Model | undefined {
  return (
    models.find((model) => settingNameOf(model) === name || model.id === name) ??
    models.find((model) => model.family === name || model.name === name)
  );
}
