import type * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../core/base/problems';
import { plural } from '../../core/base/text';
import type { Assistant, Agent } from '../../core/context/assistants/assistant';
import { ASSISTANTS } from '../../core/context/assistants/table';
import { FileRefusal, type AgentFiles } from '../../core/model/agentSession';
import { BackendError, quoting } from '../../core/model/backend';
import { crashed, declined, didNotStart, notFound, shortQuote } from './agentFailures';
import { AgentProcess } from './agentProcess';
import { findProgram, parseCommand } from './command';

/** Hermes loads many modules, and may start tool servers, before it answers. */
const START_MS = 60_000;

export interface AgentOptions {
  command: string;
  /** The path of the built `keeper.ts`. */
  keeper: string;
  /** Whether the agent is offered our reading and writing of files. It takes a project. */
  servesFiles?: boolean;
  /** From the settings. A window that the agent reports overrides it. */
  window?: number;
  /** The Model Context Protocol servers that a session in `folder` gets. */
  servers?: (folder: string) => acp.McpServer[];
  /** Told of each wait for the agent or one of its sessions to start. */
  onStart?: (starting: Promise<unknown>) => void;
  startMs?: number;
  stallMs?: number;
  /** How long the agent may take to confirm a cancel. */
  cancelMs?: number;
}

export interface Listener {
  update(notification: acp.SessionNotification): void;
  permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>;
  /** Undefined outside a turn of a conversation. */
  files(sessionId: string): AgentFiles | undefined;
}

const NOT_NOW = 'The editor serves files only while it waits for a reply in the chat.';

/** One agent process, and the protocol spoken with it. Every failure is a `BackendError`. */
export class AgentConnection {
  readonly who: string;
  greeting?: acp.InitializeResponse;
  #process?: AgentProcess;
  #link?: acp.ClientConnection;
  #isClosed = false;
  #noise = { lines: 0, first: '' };

  constructor(readonly options: AgentOptions) {
    this.who = `The agent "${options.command}"`;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  get assistant(): Assistant | undefined {
    return ASSISTANTS.find(({ agent }) => agent?.name.test(this.greeting?.agentInfo?.name ?? ''));
  }

  get isHermes(): boolean {
    return this.assistant?.id === 'hermes';
  }

  async start(folder: string, listener: Listener): Promise<void> {
    const [name, ...args] = parseCommand(this.options.command);
    const [program, sdk] = await Promise.all([findProgram(name), import('@agentclientprotocol/sdk')]);
    if (!program) throw notFound(name);
    if (this.#isClosed) throw this.#stopped();
    const onNoise = (line: string) =>
      (this.#noise = { lines: this.#noise.lines + 1, first: this.#noise.first || line });
    this.#process = new AgentProcess({ keeper: this.options.keeper, program, args, folder, onNoise });
    const serve = <T>(answer: Promise<T>) =>
      answer.catch((error: unknown) => {
        const { code } = isMissing(error) ? sdk.RequestError.resourceNotFound() : sdk.RequestError.internalError();
        throw new sdk.RequestError(code, messageOf(error));
      });
    this.#link = sdk
      .client({ name: 'hermes-context' })
      .onNotification('session/update', ({ params }) => listener.update(params))
      .onRequest('session/request_permission', ({ params, signal }) => listener.permission(params, signal))
      .onRequest('fs/read_text_file', ({ params }) =>
        serve(readFileForAgent(params, listener.files(params.sessionId), this.assistant?.agent)),
      )
      .onRequest('fs/write_text_file', ({ params }) =>
        serve(writeFile(params, listener.files(params.sessionId), this.assistant?.agent)),
      )
      .connect(this.#process.stream);
    this.#link.signal.addEventListener('abort', () => this.close());

    const { servesFiles = false } = this.options;
    const clientCapabilities = {
      fs: { readTextFile: servesFiles, writeTextFile: servesFiles },
      auth: { terminal: true },
      session: { compaction: {}, notices: {} },
    };
    const greeting = await this.promptly<acp.InitializeResponse>((agent) =>
      agent.request('initialize', { protocolVersion: sdk.PROTOCOL_VERSION, clientCapabilities }),
    );
    if (greeting.protocolVersion !== sdk.PROTOCOL_VERSION) {
      const versions = `version ${greeting.protocolVersion} of the protocol, and this extension version ${sdk.PROTOCOL_VERSION}`;
      throw new BackendError('connection', `${this.who} speaks ${versions}.`, 'Update the older of the two.');
    }
    this.greeting = greeting;
  }

  async ask<T>(request: (agent: acp.ClientContext) => Promise<T>): Promise<T> {
    const [link, process] = [this.#link, this.#process];
    if (!link || !process) throw this.#stopped();
    try {
      return await request(link.agent);
    } catch (error) {
      if (!link.signal.aborted) throw declined(this.who, error);
      if (error instanceof BackendError) throw error;
      const ending = await process.ended;
      if (this.greeting) throw crashed(this.who, ending, process.lastWords || messageOf(error));
      throw didNotStart(this.who, `${ending} before it answered`, this.#lastWords());
    }
  }

  /** For all but a prompt. An agent that does not answer these is hung, and is ended. */
  async promptly<T>(request: (agent: acp.ClientContext) => Promise<T>): Promise<T> {
    const { startMs = START_MS } = this.options;
    const giveUp = () => this.close(didNotStart(this.who, `did not answer in ${startMs / 1000} s`, this.#lastWords()));
    const timer = setTimeout(giveUp, startMs);
    return this.ask(request).finally(() => clearTimeout(timer));
  }

  /** Tells of the output that was not the protocol since the last call. */
  takeNoise(): string | undefined {
    const { lines, first } = this.#noise;
    this.#noise = { lines: 0, first: '' };
    if (lines === 0) return undefined;
    return `${this.who} printed ${plural(lines, 'line')} outside the protocol, which had no effect. Have it, or the script that starts it, log to stderr.${quoting(shortQuote(first))}`;
  }

  close(reason = this.#stopped()): void {
    this.#isClosed = true;
    this.#link?.close(reason);
    this.#process?.stop();
  }

  #lastWords(): string {
    return this.#process?.lastWords || this.#noise.first;
  }

  #stopped(): BackendError {
    return new BackendError('stream', `${this.who} was stopped. A retry starts it again.`);
  }
}

const isMissing = (error: unknown): boolean => error instanceof FileRefusal && error.isMissing;

async function readFileForAgent({ path, line, limit }: acp.ReadTextFileRequest, files?: AgentFiles, agent?: Agent) {
  if (!files) throw new FileRefusal(NOT_NOW);
  const text = await files.read(path).catch((error: unknown) => {
    if (isMissing(error) && agent?.wantsMissingAsEmpty) return '';
    throw error;
  });
  const first = Math.max(0, (line ?? 1) - 1);
  const lines = text.split(/(?<=\n)/).slice(first, first + (limit ?? Infinity));
  return { content: lines.join('') };
}

async function writeFile({ path, content }: acp.WriteTextFileRequest, files?: AgentFiles, agent?: Agent) {
  if (!files) throw new FileRefusal(NOT_NOW);
  if (!agent?.writesByItself) await files.write(path, content);
  return {};
}
