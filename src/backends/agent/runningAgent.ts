import type * as acp from '@agentclientprotocol/sdk';
import { remember } from '../../core/base/memoize';
import { messageOf } from '../../core/base/problems';
import { AcpSession, type SessionOwner } from './acpSession';
import { AgentConnection, type AgentOptions } from './connection';
import { CANCELLED } from './turnEvents';

/** Commands and the window follow the answer that opens a session, if they come at all. */
const INTRODUCTION_MS = 300;
const HERMES_INTRODUCTION_MS = 3000;

/** The agent of one folder, with its sessions. */
export class RunningAgent {
  readonly connection: AgentConnection;
  readonly ready: Promise<void>;
  readonly #sessions = new Map<string, AcpSession>();
  /** Undefined for one that the agent has lost. */
  readonly #resumed = new Map<string, Promise<AcpSession | undefined>>();
  readonly #replayed = new Set<string>();
  readonly #closing = new Map<string, Promise<unknown>>();
  #spare?: Promise<AcpSession>;

  constructor(
    options: AgentOptions,
    private readonly folder: string,
    private readonly owner: SessionOwner,
  ) {
    this.connection = new AgentConnection(options);
    this.ready = this.connection.start(folder, {
      update: ({ sessionId, update }) => {
        if (/_chunk$/.test(update.sessionUpdate)) this.#replayed.add(sessionId);
        this.#session(sessionId).update(update);
      },
      permission: async (request, signal) =>
        this.#sessions.get(request.sessionId)?.permission(request, signal) ?? CANCELLED,
      files: (sessionId) => this.#sessions.get(sessionId)?.files,
    });
    this.#announced(this.ready).catch(() => this.connection.close());
  }

  async open(resume?: string): Promise<AcpSession> {
    await this.ready;
    const resumed =
      resume === undefined
        ? undefined
        : await remember(this.#resumed, resume, () => this.#announced(this.#load(resume)));
    if (resumed) return Object.assign(resumed, { isTaken: true });
    for (;;) {
      const spare = (this.#spare ??= this.#announced(this.create()));
      const session = await spare.catch((error: unknown) => {
        this.#spare = undefined;
        throw error;
      });
      if (!session.isTaken) return session;
      if (this.#spare === spare) this.#spare = undefined;
    }
  }

  async create(): Promise<AcpSession> {
    await this.ready;
    const startedAt = Date.now();
    const response = await this.connection.promptly<acp.NewSessionResponse>((agent) =>
      agent.request('session/new', this.#place()),
    );
    const session = await this.#introduce(response.sessionId, response, startedAt);
    this.#resumed.set(session.id, Promise.resolve(session));
    return session;
  }

  /** Those that a conversation has used, and that are not answering now. */
  get idleSessions(): AcpSession[] {
    return [...this.#sessions.values()].filter(({ isTaken, isAnswering }) => isTaken && !isAnswering);
  }

  /** Lets the agent free a session and its tool servers, if it can. What we know of it stays, for a later resume. */
  close(session: AcpSession): void {
    const { id: sessionId } = session;
    if (!this.connection.greeting?.agentCapabilities?.sessionCapabilities?.close) return;
    if (!session.isOpen) return;
    session.isOpen = false;
    this.#resumed.delete(sessionId);
    this.#replayed.delete(sessionId);
    const closing = Promise.resolve(session.cancelling)
      .then(() => this.connection.promptly((agent) => agent.request('session/close', { sessionId })))
      .catch(() => {});
    this.#closing.set(sessionId, closing);
  }

  async #load(sessionId: string): Promise<AcpSession | undefined> {
    const { loadSession, sessionCapabilities } = this.connection.greeting?.agentCapabilities ?? {};
    if (!loadSession && !sessionCapabilities?.resume) return undefined;
    // Asked for a session that it has lost, Hermes reports success. Only a load's replay proves that there is one.
    const method = loadSession ? 'session/load' : 'session/resume';
    await this.#closing.get(sessionId);
    const startedAt = Date.now();
    try {
      const response = await this.connection.promptly<acp.LoadSessionResponse>((agent) =>
        agent.request(method, { sessionId, ...this.#place() }),
      );
      if (loadSession && !this.#replayed.has(sessionId)) return undefined;
      return await this.#introduce(sessionId, response, startedAt);
    } catch (error) {
      if (this.connection.isClosed) throw error;
      return undefined;
    }
  }

  async #introduce(id: string, response: acp.LoadSessionResponse | null, startedAt: number): Promise<AcpSession> {
    const session = this.#session(id);
    session.startedAt ||= startedAt;
    session.opened(response ?? {});
    const { model } = this.owner;
    if (model)
      await session.choose('model', model).catch((error) => session.tell(`${messageOf(error)} Its own model answers.`));
    await new Promise<void>((resolve) => {
      const done = () => {
        clearTimeout(timer);
        stop();
        resolve();
      };
      const check = () => session.isIntroduced && done();
      const timer = setTimeout(done, this.connection.isHermes ? HERMES_INTRODUCTION_MS : INTRODUCTION_MS);
      const stop = session.onChange(check);
      check();
    });
    session.isOpen = true;
    return session;
  }

  /** An update may come before the answer that names its session. */
  #session(id: string): AcpSession {
    return remember(this.#sessions, id, () => new AcpSession(id, this.connection, this.owner));
  }

  #announced<T>(starting: Promise<T>): Promise<T> {
    this.connection.options.onStart?.(starting);
    return starting;
  }

  #place() {
    return { cwd: this.folder, mcpServers: this.connection.options.servers?.(this.folder) ?? [] };
  }
}
