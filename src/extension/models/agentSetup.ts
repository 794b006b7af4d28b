import { homedir } from 'node:os';
import type { AuthMethod, AuthMethodTerminal } from '@agentclientprotocol/sdk';
import * as vscode from 'vscode';
import type { AgentBackend } from '../../backends/agent/agentBackend';
import { notFound } from '../../backends/agent/agentFailures';
import { findProgram, installedAgents, parseCommand } from '../../backends/agent/command';
import { HERMES_AGENT } from '../../core/context/assistants/profiles/hermes';
import { BackendError } from '../../core/model/backend';
import { settings } from '../settings';
import { agentCommand, agentFor, RESTRICTED } from './agents';
import { ask, pick, pickRemedy, problemsOf, whileBusy, type Choice } from './prompts';

const SIGN_IN = '$(account) Sign in…';

/** The agent in use, those on the PATH, and Hermes Agent in any case, as items of Choose Model. */
export async function agentSources(keeper: string) {
  const current = settings().get('provider') === 'agent' ? [{ name: 'Current agent', command: agentCommand() }] : [];
  const agents = [...current, ...(await installedAgents()), { name: 'Hermes Agent', command: HERMES_AGENT.command }];
  const names = new Map(agents.map(({ command, name }) => [command, name]));
  return [...names].map(([command, label]) => ({
    label,
    description: command,
    setUp: () => setUpAgent(keeper, command),
  }));
}

/** A command that has been seen to open a session, and one of its models. */
export async function setUpAgent(keeper: string, preset?: string): Promise<Choice> {
  let command = preset ?? (await askCommand(agentCommand()));
  for (;;) {
    const backend = agentFor(command, { keeper });
    if (!backend) throw new Error(`${RESTRICTED} Trust the workspace first.`);
    try {
      const { next, model } = await askModel(backend, command).catch((error) => askRemedy(backend, error));
      if (next === 'save') return { provider: 'agent', agentCommand: command, model };
      if (next === 'change') command = await askCommand(command);
      if (next === 'signIn') await signIn(backend, command);
    } finally {
      backend.dispose();
    }
  }
}

interface Step extends vscode.QuickPickItem {
  next: 'save' | 'retry' | 'change' | 'signIn';
  model?: string;
}

/** Some agents open a session without a key, and fail only at the first message. */
const signInStep = ({ signIns }: AgentBackend): Step[] =>
  signIns.length > 0 ? [{ label: SIGN_IN, next: 'signIn' }] : [];

async function askModel(backend: AgentBackend, command: string): Promise<Step> {
  const { choices } = await whileBusy(`Starting ${command}…`, () => backend.open({}));
  const { options = [], current } = choices.find(({ kind }) => kind === 'model') ?? {};
  const own: Step = { label: "The agent's own choice", description: current, next: 'save' };
  const others = [
    ...signInStep(backend),
    ...options.map(({ id, name, description }): Step => ({ label: name, description, next: 'save', model: id })),
  ];
  return others.length > 0 ? pick('Which model?', [own, ...others]) : own;
}

async function askRemedy(backend: AgentBackend, failure: unknown): Promise<Step> {
  if (!(failure instanceof BackendError)) throw failure;
  const retry: Step = { label: '$(refresh) Try again', next: 'retry' };
  const change: Step = { label: '$(edit) Change the command', next: 'change' };
  const [signIn] = signInStep(backend);
  return pickRemedy(failure, signIn ? [signIn, retry, change] : [retry, change]);
}

/** The agent keeps what it gets. No key passes through the extension. */
async function signIn(backend: AgentBackend, command: string): Promise<void> {
  const items = backend.signIns.map((method) => ({
    label: method.name,
    detail: method.description ?? undefined,
    method,
  }));
  const { method } = await pick('How do you sign in?', items);
  try {
    if (isForTerminal(method)) await runInTerminal(command, method);
    else await whileBusy(`${method.name}: waiting for the agent…`, () => backend.signIn(method.id));
  } catch (error) {
    if (error instanceof vscode.CancellationError) throw error;
    await pickRemedy(error, [{ label: '$(arrow-left) Go back' }]);
  }
}

const isForTerminal = (method: AuthMethod): method is AuthMethodTerminal => 'type' in method;

async function runInTerminal(command: string, { name, args = [], env }: AuthMethodTerminal): Promise<void> {
  const [program, ...ownArgs] = parseCommand(command);
  const shellPath = await findProgram(program);
  if (!shellPath) throw notFound(program);
  const shellArgs = [...ownArgs, ...args];
  const terminal = vscode.window.createTerminal({ name, shellPath, shellArgs, env, cwd: homedir(), isTransient: true });
  terminal.show();
  await new Promise<void>((resolve) => {
    const watching = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      watching.dispose();
      resolve();
    });
  });
  const code = terminal.exitStatus?.code;
  if (code === undefined) throw new vscode.CancellationError();
  if (code !== 0)
    throw new BackendError('key', `The sign-in ended with code ${code}.`, 'Try again, or try another way.');
}

function askCommand(value: string): Promise<string> {
  const prompt = 'The command that starts the agent. No shell runs it: put quotes around a part that holds spaces.';
  return ask({ prompt, value, validateInput: problemsOf(parseCommand) });
}
