import fs from 'node:fs';
import path from 'node:path';
import { startModelServer, type Step } from './modelServer';

const commandFor = (script: string, ...args: string[]) =>
  [process.execPath, path.resolve(script), ...args].map((word) => `"${word}"`).join(' ');

/** The protocol SDK's own example: it reads, asks to edit, and answers according to the choice. */
export const EXAMPLE_AGENT = commandFor('node_modules/acp-example/dist/examples/agent.js');

export interface Traits {
  /** `hermes-agent` is taken for Hermes. */
  name?: string;
  banner?: string;
  protocolVersion?: number;
  configOptions?: object[];
  models?: object;
  authMethods?: object[];
  isSignedOut?: boolean;
  /** It can close a session. */
  closes?: boolean;
  isMute?: boolean;
  /** How long it takes to start. */
  startMs?: number;
  forgets?: boolean;
  ignoresCancel?: boolean;
}

/**
 * A model server, with the `command` of an agent that acts out its replies. `requests` holds the prompts. The agent has
 * the commands /help and /reset, the modes `ask` and `code`, and a window of 64,000 tokens.
 */
export async function startScriptedAgent(traits: Traits = {}) {
  const server = await startModelServer();
  server.routes['/v1/agent'] = traits;
  return {
    ...server,
    command: commandFor('test/support/scriptedAgent.mjs', server.baseUrl),
    /** What the agent reported that has this key: `cwd` (a start), `method`, `mcpServers`, `outcome`, `served` or `child`. */
    reports: (key: string) => server.lookups.map(({ body }) => body).filter((body) => key in body),
  };
}

export const OPTIONS = [
  { optionId: 'session', name: 'Allow for this session', kind: 'allow_always' },
  { optionId: 'always', name: 'Allow always', kind: 'allow_always' },
  { optionId: 'no', name: 'Deny', kind: 'reject_once' },
];

/** Steps for a scripted agent's reply. */
export const agentDoes = {
  update: (sessionUpdate: string, rest: object): Step => ({ delta: { update: { sessionUpdate, ...rest } } }),
  ask: (toolCall: object, options = OPTIONS): Step => ({ delta: { permission: { toolCall, options } } }),
  read: (path: string, range = {}): Step => ({
    delta: { file: { method: 'fs/read_text_file', params: { path, ...range } } },
  }),
  write: (path: string, content: string): Step => ({
    delta: { file: { method: 'fs/write_text_file', params: { path, content } } },
  }),
  print: (stdout: string): Step => ({ delta: { stdout } }),
  /** A process that ignores SIGTERM. */
  startChild: (options: { detached?: boolean } = {}): Step => ({ delta: { child: options } }),
  crash: { break: 'reset' } as Step,
};

/** A container's first process may leave the dead unreaped. */
export function isAlive(pid: number): boolean {
  try {
    if (process.platform === 'linux') return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
