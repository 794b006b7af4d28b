import type { BackendError } from '../../core/model/backend';
import type { Endpoint } from '../endpoint';
import { providerError, unreachable, type ProviderFailure } from '../failures';
import { parseJson } from '../json';
import { presetAt, type DialectName } from '../presets';

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key'];

/** Talks to one server, and to no other. */
export class ServerClient {
  /** The server, as the subject of a message. */
  readonly who: string;
  readonly dialect: DialectName;
  /** What the paths of the dialect's API follow. */
  readonly apiUrl: string;

  constructor(
    readonly endpoint: Endpoint,
    readonly preset = presetAt(endpoint.baseUrl),
  ) {
    this.who = `${preset?.name ?? 'The server'} at ${endpoint.baseUrl}`;
    this.dialect = endpoint.api === 'anthropic' ? 'anthropic' : (preset?.dialect ?? 'compatible');
    // Gemini's imitation of OpenAI lies just below its own API.
    this.apiUrl = this.dialect === 'gemini' ? endpoint.baseUrl.replace(/\/openai$/, '') : endpoint.baseUrl;
  }

  /** The body at `url`, which is posted to when there is a `body` to send. */
  async read(url: string, signal: AbortSignal, body?: object): Promise<string> {
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    const fail = (error: unknown) => Promise.reject(this.unreachable(error));
    const response = await this.fetch(url, { signal, ...post }).catch(fail);
    if (!response.ok) throw this.explain(await providerFailureOf(response));
    return response.text().catch(fail);
  }

  /** The only place where the key is added. The provider packages never see it. */
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
    const { key } = this.endpoint;
    const headers = new Headers(init?.headers);
    for (const name of KEY_HEADERS) headers.delete(name);
    headers.set('user-agent', 'hermes-context');
    if (init?.body) headers.set('content-type', 'application/json');
    if (this.dialect === 'anthropic' && !headers.has('anthropic-version'))
      headers.set('anthropic-version', '2023-06-01');
    if (key && this.dialect === 'gemini') headers.set('x-goog-api-key', key);
    else if (key) headers.set('authorization', `Bearer ${key}`);
    // Servers of the Messages API differ in which of the two they read.
    if (key && this.dialect === 'anthropic') headers.set('x-api-key', key);
    return fetch(url, { ...init, headers, redirect: 'manual' });
  }

  explain(refusal: ProviderFailure): BackendError {
    return providerError(this.who, refusal, this.endpoint.key);
  }

  unreachable(error: unknown): BackendError {
    return unreachable(this.who, error, this.preset?.howToStart);
  }
}

export async function providerFailureOf(response: Response): Promise<ProviderFailure> {
  const text = await response.text().catch(() => '');
  return { status: response.status, body: parseJson(text) ?? text, retryAfter: response.headers.get('retry-after') };
}
