import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { AgentBackend } from '../../backends/agent/agentBackend';
import { findProgram, parseCommand } from '../../backends/agent/command';
import type { AgentOptions } from '../../backends/agent/connection';
import { asText } from '../../backends/json';
import { unusable, type Provider } from '../../backends/provider';
import { messageOf } from '../../core/base/problems';
import { HERMES_AGENT } from '../../core/context/assistants/profiles/hermes';
import { BackendError, CHOOSE_MODEL } from '../../core/model/backend';
import { redactSecrets } from '../../core/workspace/secrets';
import { log } from '../log';
import { settings } from '../settings';
import { agentStarts } from './agentStarts';

export const RESTRICTED = 'An agent runs commands in the workspace, so none is started in Restricted Mode.';

/** What of ours runs beside an agent. */
export type AgentPrograms = Pick<AgentOptions, 'keeper' | 'servers'>;

interface Setup extends AgentPrograms {
  window?: number;
  model?: string;
}

/** The only place that makes an agent, so that none starts in a workspace that is not trusted. */
export function agentFor(command: string, { keeper, servers, window, model }: Setup): AgentBackend | undefined {
  if (!vscode.workspace.isTrusted) return undefined;
  const first = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const place = { folder: first ?? homedir(), servesFiles: first !== undefined };
  return new AgentBackend({ command, keeper, servers, window, model, ...place, onStart: agentStarts.track });
}

export const agentCommand = (): string => asText(settings().get('agentCommand')).trim();

export function configuredAgent(setup: Setup): Provider {
  const backend = agentFor(agentCommand(), setup);
  if (backend) return agentProvider(backend);
  const message = `${RESTRICTED} Trust the workspace, or pick a model with ${CHOOSE_MODEL}.`;
  return unusable('Agent', 'Restricted Mode', new BackendError('connection', message));
}

export async function hermesIfItAnswers(setup: Setup): Promise<Provider | undefined> {
  const { command } = HERMES_AGENT;
  const isInstalled = await findProgram(parseCommand(command)[0]);
  // Under `auto`, the setting names one of the editor's models.
  const backend = isInstalled ? agentFor(command, { ...setup, model: undefined }) : undefined;
  try {
    await backend?.handshake();
    return backend && agentProvider(backend);
  } catch (error) {
    backend?.dispose();
    // It quotes the agent's last words, which hold none of our text yet but may show its key.
    log.error(`Using the editor's models in place of Hermes Agent: ${(await redactSecrets(messageOf(error))).text}`);
    return undefined;
  }
}

function agentProvider(backend: AgentBackend): Provider {
  return {
    chosen: async () => backend,
    async named(model) {
      backend.tell(`The project asks for the model "${model}", but only you choose an agent's model.`);
      return backend;
    },
    dispose: () => backend.dispose(),
  };
}
