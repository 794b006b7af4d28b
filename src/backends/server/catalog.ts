import { BackendError } from '../../core/model/backend';
import { asCount, asFlag, asList, asText, at, lists, parseJson } from '../json';
import type { DialectName } from '../presets';
import type { ServerClient } from './client';

/** What a server tells of a model. What it does not tell is undefined. */
export interface ModelFacts {
  server?: string;
  window?: number;
  /** Used when neither the server nor the user tells the window. */
  likelyWindow?: number;
  /** The reply takes nothing of the window. */
  limitsInputOnly?: boolean;
  takesImages?: boolean;
  takesTools?: boolean;
  /** The most that may be asked for as a reply. */
  replyLimit?: number;
  /** It can decide for itself when to reason. */
  thinks?: boolean;
  /** What must be sent for the model to get its own values. */
  sampling?: { temperature: number; topP: number };
}

export interface ListedModel extends ModelFacts {
  id: string;
  owner: string;
}

const WINDOW_KEYS = [
  'context_length',
  'max_model_len',
  'context_window',
  'max_input_tokens',
  'max_context_length',
  'inputTokenLimit',
];
/** These lists come in short pages unless told otherwise. */
const WHOLE_LIST: Partial<Record<DialectName, string>> = { anthropic: '?limit=1000', gemini: '?pageSize=1000' };

/** Those that can chat, where the list tells. */
export async function listModels(client: ServerClient, signal: AbortSignal): Promise<ListedModel[]> {
  // Azure lists what could be deployed, and answers only to what is.
  if (client.preset?.hasDeployments) return [];
  const json = parseJson(await client.read(`${client.apiUrl}/models${WHOLE_LIST[client.dialect] ?? ''}`, signal));
  const entries = Array.isArray(json) ? json : at(json, client.dialect === 'gemini' ? 'models' : 'data');
  // Ollama with no model lists `null`.
  if (entries !== null && !Array.isArray(entries))
    throw new BackendError(
      'server',
      `${client.who} sent no list of models.`,
      'Check the address, which usually ends in /v1.',
    );
  return asList(entries)
    .filter(canChat)
    .map(listedModel)
    .filter(({ id }) => id);
}

const canChat = (entry: unknown): boolean =>
  lists(at(entry, 'supportedGenerationMethods'), 'generateContent') ??
  asFlag(at(entry, 'capabilities', 'completion_chat')) ??
  true;

function listedModel(entry: unknown): ListedModel {
  const can = (...path: string[]) => asFlag(at(entry, 'capabilities', ...path));
  return {
    id: asText(at(entry, 'id')) || withoutFolder(asText(at(entry, 'name'))),
    owner: asText(at(entry, 'owned_by')),
    window: WINDOW_KEYS.map((key) => asCount(at(entry, key))).find(Boolean),
    limitsInputOnly: at(entry, 'inputTokenLimit') !== undefined,
    takesImages:
      lists(at(entry, 'architecture', 'input_modalities'), 'image') ?? can('image_input', 'supported') ?? can('vision'),
    takesTools: lists(at(entry, 'supported_parameters'), 'tools') ?? can('function_calling'),
    replyLimit: asCount(at(entry, 'max_tokens')),
    thinks: can('thinking', 'types', 'adaptive', 'supported') ?? asFlag(at(entry, 'thinking')),
  };
}

/** Gemini answers to `models/name` and to `name`. */
const withoutFolder = (name: string): string => name.replace(/^models\//, '');

/** Ollama lists `name:latest` and Anthropic `name-20251001`, and both answer to `name`. */
export const isSameModel = (listed: unknown, name: string): boolean =>
  listed === name || asText(listed).replace(/(:latest|-\d{8})$/, '') === withoutFolder(name);
