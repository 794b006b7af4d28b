import type { Endpoint } from '../endpoint';
import { refused, type Refusal } from '../failures';
import { parseJson } from '../json';
import { presetAt } from '../presets';
import { unreachable } from '../unreachable';

/** The version that the SDK's types describe. */
const ANTHROPIC_VERSION = '2026-10-21';

interface SdkOptions {
  apiKey: string;
  maxRetries: number;
  logLevel: 'off';
  fetch: typeof fetch;
}

/** Talks to one server, and to no other. */
export class Client {
  /** The server, as the subject of a message. */
  readonly who: string;

  constructor(readonly endpoint: Endpoint) {
    this.who = `${presetAt(endpoint.baseUrl)?.name ?? 'The server'} at ${endpoint.baseUrl}`;
  }

  /** Lets an SDK make one request with the options it is given. A streaming response, or what the server said instead. */
  async post(request: (options: SdkOptions) => Promise<Response>): Promise<Response | Refusal> {
    let failure: Refusal | undefined;
    try {
      return await request({
        apiKey: 'replaced by our own headers',
        // Its retries sleep for as long as the server asks, cannot be cancelled, and would make an agent act twice.
        maxRetries: 0,
        logLevel: 'off',
        fetch: async (url, init) => {
          const response = await this.#fetch(url, init);
          // Its errors keep only the body's `error` field, which many servers do not use.
          if (!response.ok) failure = await refusalOf(response.clone());
          return response;
        },
      });
    } catch (error) {
      if (failure) return failure;
      throw this.#unreachable(error);
    }
  }

  /** The body at `url`, which is posted to when there is a `body` to send. */
  async read(url: string, signal: AbortSignal, body?: object): Promise<string> {
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    const fail = (error: unknown) => Promise.reject(this.#unreachable(error));
    const response = await this.#fetch(url, { signal, ...post }).catch(fail);
    if (!response.ok) throw this.explain(await refusalOf(response));
    return response.text().catch(fail);
  }

  explain(refusal: Refusal): Error {
    return refused(this.who, refusal, this.endpoint.key);
  }

  /** Replaces all headers: the SDK fills some from the environment, whatever its options say. */
  #fetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
    const { key, api } = this.endpoint;
    const headers = {
      'user-agent': 'hermes-context',
      ...(init?.body && { 'content-type': 'application/json' }),
      ...(api === 'anthropic' && { 'anthropic-version': ANTHROPIC_VERSION }),
      ...(key && { authorization: `Bearer ${key}` }),
    };
    return fetch(url, { ...init, headers, redirect: 'manual' });
  }

  #unreachable(error: unknown): Error {
    return unreachable(this.who, error, presetAt(this.endpoint.baseUrl)?.howToStart);
  }
}

async function refusalOf(response: Response): Promise<Refusal> {
  const text = await response.text().catch(() => '');
  return { status: response.status, body: parseJson(text) ?? text, retryAfter: response.headers.get('retry-after') };
}
