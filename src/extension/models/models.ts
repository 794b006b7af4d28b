import * as vscode from 'vscode';
import type { AgentOptions } from '../../backends/agent/connection';
import { withNotice, type Provider } from '../../backends/provider';
import { remember } from '../../core/base/memoize';
import type { Backend } from '../../core/model/backend';
import { chooseModel } from './chooseModel';
import { ApiKeys } from './keys';
import { MODEL_SETTINGS, openProvider } from './providers';

/** The model that the settings name. Nothing is loaded or asked before the first call of `backend`. */
export class Models implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #keys: ApiKeys;
  readonly #keeper: string;
  readonly #subscriptions: vscode.Disposable;
  readonly #substitutes = new WeakMap<Backend, Map<string, Backend>>();
  #provider?: Promise<Provider>;
  #saving?: Promise<unknown>;

  constructor(
    extension: vscode.ExtensionContext,
    private readonly servers: AgentOptions['servers'],
  ) {
    this.#keys = new ApiKeys(extension.secrets);
    this.#keeper = extension.asAbsolutePath('dist/agentKeeper.js');
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.#reset()),
      extension.secrets.onDidChange(() => this.#reset()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (MODEL_SETTINGS.some((name) => event.affectsConfiguration(`hermesContext.${name}`))) this.#reset();
      }),
    );
  }

  /** Undefined when there is no model. A project's `preferredModel` counts only if the user's provider has it. */
  async backend(preferredModel?: string): Promise<Backend | undefined> {
    await this.#saving;
    const provider = await (this.#provider ??= openProvider(
      this.#keys,
      { keeper: this.#keeper, servers: this.servers },
      () => this.#changed.fire(),
    ));
    const preferred = preferredModel ? await provider.named(preferredModel) : undefined;
    if (preferred) return preferred;
    const chosen = await provider.chosen();
    return chosen && preferredModel ? this.#inPlaceOf(preferredModel, chosen) : chosen;
  }

  /** Asks the user where requests should go. */
  choose(): Promise<void> {
    return chooseModel(this.#keys, this.#keeper, (save) => this.#atomically(save));
  }

  dispose(): void {
    this.#subscriptions.dispose();
    void this.#provider?.then((provider) => provider.dispose?.());
  }

  /** Settings are written one by one, and a mixture of old and new must not be used. */
  #atomically(save: () => Promise<void>): Promise<void> {
    // Choosing the same again also looks for the agent again.
    const saved = save().then(() => this.#reset());
    this.#saving = saved.catch(() => {});
    return saved;
  }

  #inPlaceOf(missing: string, chosen: Backend): Backend {
    const known = remember(this.#substitutes, chosen, () => new Map<string, Backend>());
    const notice = `The project asks for the model "${missing}", which your provider does not list. Your own choice answers.`;
    return remember(known, missing, () => withNotice(chosen, notice));
  }

  #reset(): void {
    void this.#provider?.then((provider) => provider.dispose?.());
    this.#provider = undefined;
    this.#changed.fire();
  }
}
