import type { AgentSession, SessionPlace } from './agentSession';
import type { ModelEvent, ModelInfo, ModelRequest } from './messages';

export interface Backend {
  /** Never rejects: what a dead server cannot tell is left out. */
  describe(): Promise<ModelInfo>;
  /** Text and reasoning arrive in pieces. Ends quietly when cancelled; any failure is a `BackendError`. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
  /**
   * Present when the backend keeps the history itself and cannot rewind it. A conversation then goes through a
   * session, and `stream` is for a request that stands alone. Cheap to call again. Rejects with a `BackendError`.
   */
  open?(place: SessionPlace): Promise<AgentSession>;
}

export interface ChosenModel {
  backend: Backend;
  model: ModelInfo;
  /** Set when the backend owns the history. */
  session?: AgentSession;
}

/** `preferred` is the project's `model:`. Undefined when no model is set up. */
export type ChooseModel = (preferred?: string) => Promise<ChosenModel | undefined>;

export type FailureKind = 'connection' | 'key' | 'rateLimit' | 'overflow' | 'model' | 'stream' | 'server';

export const CHOOSE_MODEL = '"Hermes: Choose Model"';

/** A function gets the words that point to Choose Model. They are empty when the user is already there. */
export type Remedy = string | ((withChooseModel: string) => string);

/** Ends a message with a server's or an agent's own words, if it has any. */
export const quoting = (words: string): string => words && ` It said: ${words}`;

const worded = (remedy: Remedy, pointer: string): string => (typeof remedy === 'string' ? remedy : remedy(pointer));

/** Its message is the reason, the remedy and the quote. Keep the first two apart if Choose Model may show it. */
export class BackendError extends Error {
  /** The message for the log. The quote is left out, since it may repeat the request. */
  readonly unquoted: string;
  /** Of a request that was refused as too long, where the provider tells its count. */
  inputTokens?: number;

  constructor(
    readonly kind: FailureKind,
    readonly reason: string,
    readonly remedy: Remedy = '',
    readonly quote = '',
  ) {
    const unquoted = `${reason} ${worded(remedy, ` with ${CHOOSE_MODEL}`)}`.trimEnd();
    super(unquoted + quoting(quote));
    this.unquoted = unquoted;
  }

  get adviceInChooseModel(): string {
    return worded(this.remedy, '') + quoting(this.quote);
  }
}
