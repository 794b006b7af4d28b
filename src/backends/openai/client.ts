import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import type { Endpoint } from '../endpoint';
import { refused, type Refusal } from '../failures';
import { parseJson } from '../json';
import { presetAt } from '../presets';
import { unreachable } from '../unreachable';

export type ChatBody = ChatCompletionCreateParamsStreaming;

/** Talks to one server, and to no other. */
export class Client {
  /** The server, as the subject of a message. */
  readonly who: string;

  constructor(readonly endpoint: Endpoint) {
    this.who = `${presetAt(endpoint.baseUrl)?.name ?? 'The server'} at ${endpoint.baseUrl}`;
  }

  /** A streaming response, or what the server said instead. */
  async chat(body: ChatBody, signal: AbortSignal): Promise<Response | Refusal> {
    const { OpenAI } = await import('openai');
    let failure: Refusal | undefined;
    const sdk = new OpenAI({
      baseURL: this.endpoint.baseUrl,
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
    try {
      return await sdk.chat.completions.create(body, { signal }).asResponse();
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
    const { key } = this.endpoint;
    const headers = {
      'user-agent': 'hermes-context',
      ...(init?.body && { 'content-type': 'application/json' }),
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
