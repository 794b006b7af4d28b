import path from 'node:path';
import type { AuthMethod } from '@agentclientprotocol/sdk';
import type { SessionPlace } from '../../core/model/agentSession';
import { BackendError, type Backend } from '../../core/model/backend';
import type { ModelEvent, ModelInfo, ModelRequest } from '../../core/model/messages';
import type { AcpSession, SessionOwner } from './acpSession';
import { parseCommand } from './command';
import type { AgentOptions, AgentConnection } from './connection';
import { RunningAgent } from './runningAgent';

/** A preview opens a session at each keystroke, which must not start a broken agent each time. */
const RESTART_MS = 3000;

export interface AgentSetup extends AgentOptions {
  /** Where the agent works when no folder is named. */
  folder: string;
  /** One of the agent's models, in place of the one that it is set up with. */
  model?: string;
}

/** An Agent Client Protocol agent: one process for each folder, started on first use and again after it ends. */
export class AgentBackend implements Backend {
  readonly #running = new Map<string, { agent: RunningAgent; failedAt?: number }>();
  readonly #name: string;
  readonly #notices = new Map<string, 'due' | 'told'>();
  readonly #owner: SessionOwner;
  #greeted?: AgentConnection;
  #openings = 0;
  #isDisposed = false;

  /** Throws if the command is malformed. */
  constructor(private readonly setup: AgentSetup) {
    this.#name = path.parse(parseCommand(setup.command)[0]).name;
    this.#owner = { describe: () => this.#describe(), model: setup.model };
  }

  /** Starts nothing. */
  async describe(): Promise<ModelInfo> {
    return this.#describe();
  }

  /** Rejects unless the agent starts and answers. */
  async handshake(): Promise<void> {
    await this.#agentIn().ready;
  }

  /** Known after the handshake. */
  get signIns(): AuthMethod[] {
    return this.#greeted?.greeting?.authMethods ?? [];
  }

  /** Has no time limit, since the user may be in a browser. A method of the type `terminal` is the caller's to run. */
  async signIn(methodId: string): Promise<void> {
    const { ready, connection } = this.#agentIn();
    await ready;
    await connection.ask((agent) => agent.request('authenticate', { methodId }));
  }

  /** One conversation is open at a time, so the sessions of the others are closed. */
  async open({ folder, resume }: SessionPlace): Promise<AcpSession> {
    const opening = ++this.#openings;
    const agent = this.#agentIn(folder);
    const session = await agent.open(resume);
    await session.cancelling;
    if (session.cancelling && agent.connection.isClosed) return this.open({ folder, resume });
    if (opening === this.#openings)
      for (const { agent } of this.#running.values())
        for (const other of agent.idleSessions) if (other !== session) agent.close(other);
    for (const [text, state] of this.#notices) if (state === 'due') session.tell(text);
    for (const text of this.#notices.keys()) this.#notices.set(text, 'told');
    return session;
  }

  /** Shown once, in the next turn. */
  tell(text: string): void {
    if (!this.#notices.has(text)) this.#notices.set(text, 'due');
  }

  async *stream(request: ModelRequest, signal: AbortSignal): AsyncGenerator<ModelEvent> {
    if (signal.aborted) return;
    const stopped = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
    const agent = this.#agentIn();
    const creating = agent.create();
    try {
      const session = await Promise.race([stopped, creating]);
      if (session) yield* withoutPermissions(session, request, signal);
    } finally {
      creating.then((session) => agent.close(session)).catch(() => {});
    }
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const { agent } of this.#running.values()) agent.connection.close();
  }

  #agentIn(folder = this.setup.folder): RunningAgent {
    if (this.#isDisposed) throw new BackendError('connection', 'The choice of model has changed. Retry.');
    const place = path.resolve(folder);
    const known = this.#running.get(place);
    if (known && (!known.agent.connection.isClosed || Date.now() - (known.failedAt ?? 0) < RESTART_MS))
      return known.agent;
    const agent = new RunningAgent(this.setup, place, this.#owner);
    this.#running.set(place, { agent });
    agent.ready.then(
      () => (this.#greeted = agent.connection),
      () => this.#running.set(place, { agent, failedAt: Date.now() }),
    );
    return agent;
  }

  #describe(): ModelInfo {
    const { agentInfo, agentCapabilities } = this.#greeted?.greeting ?? {};
    return {
      provider: 'Agent',
      model: agentInfo?.title || agentInfo?.name || this.#name,
      window: this.setup.window,
      hasSystemRole: false,
      // Hermes stores only the text of a message, so an image would be gone by the next turn.
      takesImages: !this.#greeted?.isHermes && (agentCapabilities?.promptCapabilities?.image ?? false),
      takesTools: false,
    };
  }
}

/** Nobody is there to ask, so whatever needs permission is declined. */
async function* withoutPermissions(
  session: AcpSession,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  for await (const event of session.prompt(request, signal)) {
    if (event.type === 'agentCall' || event.type === 'plan') continue;
    if (event.type !== 'permission') yield event;
    else if (!event.outcome) {
      const refusal = event.options.find(({ kind }) => kind === 'reject_once');
      yield { type: 'notice', text: `The agent asked for permission, and did not get it: ${event.call.title}` };
      if (!refusal) return;
      session.answer(event.id, refusal.id);
    }
  }
}
