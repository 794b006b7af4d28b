import { remember } from '../../core/base/memoize';
import type { ModelInfo } from '../../core/model/messages';
import type { Endpoint } from '../endpoint';
import { PRESETS, type Preset } from '../presets';
import { isSameModel, listModels, type ListedModel, type ModelFacts } from './catalog';
import { ServerClient } from './client';
import { readStatusPages } from './statusPages';

export interface ModelOptions {
  model: string;
  /** From the settings. A window that the server reports overrides it. */
  window?: number;
  stallMs?: number;
}

const FRESH_MS = 60_000;
const PATIENCE_MS = 3000;

/** A remote answer that is cheap to ask for: an old one is given while a new one is fetched, or if that fails. */
class CachedAnswer<T> {
  #answer?: Promise<T>;
  #askedAt = 0;
  #failed = false;

  constructor(
    private known: T,
    private readonly ask: (signal: AbortSignal, known: T) => Promise<T>,
  ) {}

  get(): Promise<T> {
    if (!this.#answer) this.#answer = this.#refresh();
    else if (Date.now() - this.#askedAt > FRESH_MS) void this.#refresh();
    return this.#answer.then(() => this.known);
  }

  /** The next `get` waits for a new answer. */
  expire(): void {
    this.#answer = undefined;
  }

  expireIfFailed(): void {
    if (this.#failed) this.expire();
  }

  async #refresh(): Promise<T> {
    this.#askedAt = Date.now();
    try {
      this.known = await this.ask(AbortSignal.timeout(PATIENCE_MS), this.known);
      this.#failed = false;
    } catch {
      this.#failed = true;
    }
    return this.known;
  }
}

/** What is known about one server. Nothing here rejects, and nothing is asked twice in quick succession. */
export class Server {
  readonly client: ServerClient;
  readonly #models: CachedAnswer<ListedModel[]>;
  readonly #status = new Map<string, CachedAnswer<ModelFacts>>();

  constructor(endpoint: Endpoint, preset?: Preset) {
    this.client = new ServerClient(endpoint, preset);
    this.#models = new CachedAnswer<ListedModel[]>([], (signal) => listModels(this.client, signal));
  }

  models(): Promise<ListedModel[]> {
    return this.#models.get();
  }

  async facts(model: string): Promise<ModelFacts> {
    const listed = (await this.models()).find(({ id }) => isSameModel(id, model));
    const { preset } = this.client;
    // A profile renames the model, and leaves the owner.
    const isHermes = (await this.models()).some(({ owner }) => owner === 'hermes') || model === 'hermes-agent';
    if (isHermes || preset === PRESETS.hermes) return { server: PRESETS.hermes.name, takesTools: false };
    const status = preset?.hosted || listed?.window ? {} : await this.#statusOf(model).get();
    return { server: preset?.name, ...listed, ...status };
  }

  async describe({ model, window }: ModelOptions): Promise<ModelInfo> {
    const facts = await this.facts(model);
    return {
      provider: facts.server ?? new URL(this.client.endpoint.baseUrl).host,
      model,
      window: facts.window ?? window ?? facts.likelyWindow,
      limitsInputOnly: facts.limitsInputOnly,
      hasSystemRole: true,
      takesImages: facts.takesImages ?? true,
      takesTools: facts.takesTools ?? true,
    };
  }

  /** A request makes a local server load the model, which settles its window. */
  used(model: string): void {
    this.#models.expireIfFailed();
    this.#status.get(model)?.expire();
  }

  #statusOf(model: string): CachedAnswer<ModelFacts> {
    const read = async (signal: AbortSignal, known: ModelFacts) => {
      const facts = await readStatusPages(this.client, model, signal);
      // An idle model is unloaded, and comes back with the same window.
      return { ...known, ...facts, window: facts.window ?? known.window };
    };
    return remember(this.#status, model, () => new CachedAnswer<ModelFacts>({}, read));
  }
}
