import { BackendError } from '../../core/chat/backend';
import { asCount, asList, asText, at, lists, parseJson } from '../json';
import type { Client } from './client';

/** What a server tells of a model. What it does not tell is undefined. */
export interface ModelFacts {
  server?: string;
  window?: number;
  /** Used when neither the server nor the user tells the window. */
  likelyWindow?: number;
  takesImages?: boolean;
  takesTools?: boolean;
}

export interface ListedModel extends ModelFacts {
  id: string;
  owner: string;
}

export async function listModels(client: Client, signal: AbortSignal): Promise<ListedModel[]> {
  const json = parseJson(await client.read(`${client.endpoint.baseUrl}/models`, signal));
  const entries = Array.isArray(json) ? json : at(json, 'data');
  // Ollama with no model lists `null`.
  if (entries !== null && !Array.isArray(entries))
    throw new BackendError(
      'server',
      `${client.who} sent no list of models. Check the address, which usually ends in /v1.`,
    );
  return asList(entries)
    .map((entry) => ({
      id: asText(at(entry, 'id')),
      owner: asText(at(entry, 'owned_by')),
      window: ['context_length', 'max_model_len', 'context_window'].map((key) => asCount(at(entry, key))).find(Boolean),
      takesImages: lists(at(entry, 'architecture', 'input_modalities'), 'image'),
      takesTools: lists(at(entry, 'supported_parameters'), 'tools'),
    }))
    .filter(({ id }) => id);
}

/** Ollama lists `name:latest`, and answers to `name`. */
export const isSameModel = (listed: unknown, name: string): boolean => listed === name || listed === `${name}:latest`;
