import type { AgentChoice, CallBlock, PlanBlock } from '../../protocol';
import type { ModelEvent, ModelInfo, ModelRequest } from './messages';

export interface SessionPlace {
  /** Where the agent works. Absent with no folder open. */
  folder?: string;
  /** Without it, or if the agent has lost that session, the answer is one that has had no message yet. */
  resume?: string;
}

/** One conversation as an agent keeps it. It can only grow. */
export interface AgentSession {
  readonly id: string;
  /** Changes whenever the agent may have lost what it was told: a reset, a compaction, a new process. */
  readonly epoch: string;
  /** Its id in the table of assistants, if it is there. */
  readonly assistant?: string;
  /** When the agent may have read its own rule files, at the earliest. */
  readonly startedAt: number;
  /** With the window, once the agent has told it. */
  readonly model: ModelInfo;
  readonly commands: AgentCommand[];
  readonly choices: AgentChoice[];
  /** Fires when one of the above changes. Returns what stops it. */
  onChange(listener: () => void): () => void;
  /** As `Backend.stream`. Before it ends, however it ends, each open tool call is closed. */
  prompt(request: ModelRequest, signal: AbortSignal, files?: AgentFiles): AsyncIterable<AgentEvent>;
  /** Answers a permission request. False when it no longer waits, or has no such option. */
  answer(requestId: string, optionId: string): boolean;
  /** Rejects with a `BackendError`. */
  choose(kind: AgentChoice['kind'], optionId: string): Promise<void>;
}

export interface AgentCommand {
  /** Without the slash. */
  name: string;
  description: string;
  hint?: string;
}

/** What serves the reads and writes that an agent asks for. Each rejects with a `FileRefusal`. */
export interface AgentFiles {
  read(path: string): Promise<string>;
  write(path: string, text: string): Promise<void>;
}

/** Its message goes to the agent. */
export class FileRefusal extends Error {
  constructor(
    message: string,
    readonly isMissing = false,
  ) {
    super(message);
  }
}

/** Plain data. A later event with the same type and id replaces the earlier one, and a plan replaces the plan. */
export type AgentEvent = ModelEvent | AgentCall | AgentPlan | PermissionRequest;

/** A tool that the agent runs itself. Paths are as it wrote them: absolute, or relative to its folder. */
export interface AgentCall extends Omit<CallBlock, 'type' | 'diffs'> {
  type: 'agentCall';
  diffs: AgentDiff[];
}

export interface AgentDiff {
  path: string;
  /** Absent for a new file. */
  oldText?: string;
  newText: string;
}

export type AgentPlan = Omit<PlanBlock, 'id'>;

/** The agent waits for `AgentSession.answer`. */
export interface PermissionRequest {
  type: 'permission';
  id: string;
  call: AgentCall;
  /** Two may share a kind. */
  options: { id: string; name: string; kind: 'allow_once' | 'allow_always' | 'reject_once' | 'reject_always' }[];
  /** Absent while it waits. Without an option, the turn ended first. */
  outcome?: { optionId?: string };
}

/** The agent's own command that `text` calls. */
export function commandIn(text: string, commands: AgentCommand[]): AgentCommand | undefined {
  const name = /^\s*\/(\S+)/.exec(text)?.[1]?.toLowerCase();
  return commands.find((command) => command.name.toLowerCase() === name);
}

/** For the panel to show while an agent answers. */
export const AGENT_CAVEAT =
  'The agent can read and write files by itself. Exclusions, redaction and unsaved edits count only where it asks the editor.';

/** Set in the environment of an agent that the chat starts, so that our hook and server do not repeat the chat's rules. */
export const IN_OUR_CHAT = 'HERMES_CONTEXT_CHAT';
