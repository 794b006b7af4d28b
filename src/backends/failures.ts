import { BackendError, type FailureKind, type Remedy } from '../core/model/backend';
import type { ModelEvent } from '../core/model/messages';
import { asList, asText, at, parseJson } from './json';
import { refusedInputTokens } from './refusedSize';

/** What a provider said when it failed, in an HTTP response or inside a stream. */
export interface ProviderFailure {
  status?: number;
  /** Parsed JSON, or plain text. */
  body: unknown;
  retryAfter?: string | null;
}

const OVERFLOW =
  /context[ _](length|size|window)|maximum context|(prompt|input|request) (is )?too (long|large)|too many (input )?tokens|token limit|context limit|exceeds the maximum number of tokens/i;
const NO_CREDIT =
  /insufficient[ _](quota|credits|balance)|credit balance|exceeded your current quota|billing_error|usage limits|quota exceeded/i;
const RATE_LIMIT = /rate[ _-]?limit|too many requests/i;
const BAD_KEY = /(invalid|incorrect)[ _](x-)?api[ _-]key|api key not valid|authentication_error/i;
const NO_IMAGES = /image[ _](input|url)s? (is |are )?(not|only) supported|support images?\b|not a multimodal model/i;
const NO_MODEL =
  /^model: |model_not_found|(unknown|invalid|no such|not a valid) model|model\b.{0,120}(not found|not exist)/i;

/** A failure that may end by itself. `waitMs` is how long the provider says to wait. */
export class PassingError extends BackendError {
  constructor(
    { kind, reason, remedy, quote }: BackendError,
    readonly waitMs?: number,
  ) {
    super(kind, reason, remedy, quote);
  }
}

/** `who` opens the sentence. `key` is hidden where the provider echoes it. */
export function providerError(who: string, refusal: ProviderFailure, key?: string): BackendError {
  const words = errorTextOf(refusal.body);
  const [kind, reason, remedy, mayPass] = diagnose(refusal, words, Boolean(key));
  const quote = (key ? words.replaceAll(key, '[key]') : words).replace(/\s+/g, ' ').trim();
  const error = new BackendError(
    kind,
    `${who} ${reason}.`,
    remedy,
    quote.length > 400 ? `${quote.slice(0, 400)}…` : quote,
  );
  if (kind === 'overflow') error.inputTokens = refusedInputTokens(refusal.body, words);
  return mayPass ? new PassingError(error, waitOf(refusal)) : error;
}

type Diagnosis = [kind: FailureKind, reason: string, remedy: Remedy, mayPass?: boolean];

function diagnose(refusal: ProviderFailure, words: string, hasKey: boolean): Diagnosis {
  const { body } = refusal;
  const [code, type] = [at(body, 'error', 'code'), at(body, 'error', 'type')];
  const status = refusal.status ?? (typeof code === 'number' ? code : undefined);
  const clues = [words, asText(code), asText(type)].join(' ');
  // Gemini words every limit as a spent quota, and tells them apart only in the details.
  const quotas = detailsOf(body, 'violations').flatMap(asList);
  if (quotas.some((quota) => asText(at(quota, 'quotaId')).includes('PerDay')))
    return [
      'rateLimit',
      "says that this model's quota for the day is used up",
      'Choose another model, or raise the quota.',
    ];
  if (status === 402 || (NO_CREDIT.test(clues) && detailsOf(body, 'retryDelay').length === 0))
    return ['rateLimit', 'says that the quota or credit is used up', 'Add credit, or choose another model.'];
  // No wait helps a request that is larger than a whole minute's allowance.
  if ((status === 429 || RATE_LIMIT.test(clues)) && !/request too large/i.test(clues))
    return ['rateLimit', 'has hit a rate limit', `Wait ${spelled(waitOf(refusal))}, then retry.`, true];
  if (status === 403)
    return ['key', 'denied access', (how) => `Check that the key may use this model, or enter another${how}.`];
  if (status === 401 || BAD_KEY.test(clues))
    return [
      'key',
      hasKey ? 'rejected the key' : 'needs a key',
      (how) => `Enter ${hasKey ? 'a new one' : 'one'}${how}.`,
    ];
  if (status === 413 || OVERFLOW.test(clues))
    return [
      'overflow',
      "cannot fit the request in the model's context window",
      'Remove references, start a new chat, or use a larger window.',
    ];
  if (status === 529 || type === 'overloaded_error' || (status === 503 && /overloaded|high demand/i.test(clues)))
    return ['server', 'is overloaded', 'Wait a moment, then retry.', true];
  if (NO_IMAGES.test(clues))
    return ['model', 'takes no images with this model', 'Remove the image, or choose another.'];
  if (NO_MODEL.test(clues)) return ['model', 'does not have this model', (how) => `Pick one${how}.`];
  if (status === 404 || status === 405)
    return ['connection', `has no such API (HTTP ${status})`, 'Check the address, which usually ends in /v1.'];
  if (status && status >= 300 && status < 400)
    return ['connection', 'redirects elsewhere, which is not followed', (how) => `Enter the final address${how}.`];
  if (status && status < 500)
    return ['server', `rejected the request (HTTP ${status})`, 'Change what it objects to, or choose another model.'];
  return [
    'server',
    status ? `failed (HTTP ${status})` : 'failed',
    'Retry, and check its log or status if it fails again.',
  ];
}

export function errorTextOf(body: unknown): string {
  if (typeof body === 'string') {
    const json = parseJson(body);
    if (json && typeof json === 'object') return errorTextOf(json);
    return /^\s*</.test(body) ? (/<title>([^<]*)/i.exec(body)?.[1] ?? '') : body;
  }
  if (Array.isArray(body)) return body.map(errorTextOf).join('; ');
  const inner = at(body, 'error') ?? at(body, 'message') ?? at(body, 'detail');
  if (inner === undefined) return body && Object.keys(body).length > 0 ? JSON.stringify(body) : '';
  // OpenRouter keeps the upstream provider's own words apart.
  return [errorTextOf(inner), errorTextOf(at(body, 'metadata', 'raw'))].filter(Boolean).join(': ');
}

const detailsOf = (body: unknown, key: string): unknown[] =>
  asList(at(body, 'error', 'details')).flatMap((detail) => (at(detail, key) === undefined ? [] : [at(detail, key)]));

/** In milliseconds. */
function waitOf({ retryAfter, body }: ProviderFailure): number | undefined {
  const written = retryAfter ?? asText(detailsOf(body, 'retryDelay')[0]).replace(/s$/, '');
  const wait = Number.isNaN(Number(written)) ? Date.parse(written) - Date.now() : Number(written) * 1000;
  return wait > 0 ? wait : undefined;
}

export const spelled = (milliseconds?: number): string =>
  milliseconds ? duration(Math.ceil(milliseconds / 1000)) : 'a moment';

function duration(seconds: number): string {
  return seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} minutes`;
}

export function stalled(who: string, milliseconds: number): BackendError {
  const silence = duration(milliseconds / 1000);
  return new BackendError('stream', `${who} stalled: it sent nothing for ${silence}.`, 'Retry, or send less context.');
}

export function brokeOff(who: string, quote?: string): BackendError {
  return new BackendError(
    'stream',
    `${who} broke off before the reply was complete.`,
    'Check that it is up, then retry.',
    quote,
  );
}

export const AT_LENGTH_LIMIT =
  'The reply was cut short at the length limit. Ask the model to continue, or send less context.';
export const FILTERED = "The provider's content filter stopped the reply. Rephrase the request.";

export const cutShort = (text: string, unrunCalls: ModelEvent[] = []): ModelEvent => ({
  type: 'notice',
  text,
  isCutShort: true,
  ...(unrunCalls.length > 0 && { unrunCalls }),
});

export const EMPTY_REPLY: ModelEvent = {
  type: 'notice',
  isEmpty: true,
  text: 'The model ended its reply without an answer. Retry, or choose another model.',
};

/** Explains a `fetch` that got no response. The system's error code lies some causes deep. */
export function unreachable(who: string, error: unknown, howToStart = 'Start the server'): BackendError {
  let code = '';
  let message = '';
  for (let cause = error; cause; cause = at(cause, 'cause') ?? at(cause, 'errors', 0)) {
    code = asText(at(cause, 'code')) || code;
    message = asText(at(cause, 'message')) || message;
  }
  const known: [RegExp, reason: string, Remedy][] = [
    [/ECONNREFUSED/, 'refused the connection', (how) => `${howToStart}, or change the address${how}.`],
    [/ENOTFOUND|EAI_AGAIN/, 'has a host name that was not found', 'Check its spelling and your network.'],
    [/WRONG_VERSION_NUMBER|PACKET_LENGTH/, 'does not speak HTTPS', 'Change the address to start with http://.'],
    [
      /TIME(D ?)?OUT/i,
      'did not answer in time',
      'Check the address, whether it takes http or https, and your network.',
    ],
    [/CERT|SIGNATURE/, `has a certificate that is not trusted (${code})`, 'Renew it, or have your system trust it.'],
  ];
  const [, reason, remedy] = known.find(([pattern]) => pattern.test(code || message)) ?? [];
  return new BackendError(
    'connection',
    `${who} ${reason ?? `could not be reached (${code || message})`}.`,
    remedy ?? 'Check the address, your network and any proxy, then retry.',
  );
}
