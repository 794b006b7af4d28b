import { BackendError } from '../core/model/backend';
import { PRESETS, type Api } from './presets';

export type { Api };

export interface Endpoint {
  /** OpenAI's when absent. */
  api?: Api;
  /** As `parseBaseUrl` returns it. */
  baseUrl: string;
  key?: string;
}

/** One spelling for each address, since a key is stored under it. Throws what is wrong with a bad one. */
export function parseBaseUrl(written: string, api?: Api): string {
  const refuse = (message: string) => new BackendError('connection', message);
  const blank = /<\w+>/.exec(written)?.[0];
  if (blank) throw refuse(`Replace ${blank} with the name of yours.`);
  const url = URL.canParse(written.trim()) ? new URL(written.trim()) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw refuse('The address must start with http:// or https://, as in http://localhost:11434/v1.');
  if (url.username || url.password)
    throw refuse('The address must not hold a user name or password. A key is asked for separately.');
  if (url.search || url.hash) throw refuse('The address must end with its path: remove the part from ? or # on.');
  const segments = url.pathname.split('/').filter(Boolean);
  if (segments.slice(-2).join('/') === 'chat/completions') segments.length -= 2;
  if (api === 'anthropic') {
    if (segments.at(-1) === 'messages') segments.pop();
    // Other clients of this API take the address without it.
    if (segments.at(-1) !== 'v1') segments.push('v1');
  }
  // Azure's portal shows the address without its path.
  const ofAzure = `${url.origin}/openai/v1`;
  if (segments.length === 0 && PRESETS.azure.hosted.test(ofAzure)) return ofAzure;
  return [url.origin, ...segments].join('/');
}

/** `fetch` would quote a key that it cannot put in a header, so such a key is refused first. */
export function keyProblem(key: string): string | undefined {
  return /^[!-~]*$/.test(key)
    ? undefined
    : 'A key holds no spaces, line breaks or non-ASCII characters. Copy it again.';
}

export function travelsUnencrypted(baseUrl: string): boolean {
  const { protocol, hostname } = new URL(baseUrl);
  return protocol === 'http:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** A window as people write it: `32768`, `32,768` or `128k`. Zero for nothing, undefined for nonsense. */
export function parseWindow(written: string): number | undefined {
  const text = written.toLowerCase().replace(/[\s,_]/g, '');
  if (!text) return 0;
  const [, digits, unit] = /^(\d{1,9})([km]?)$/.exec(text) ?? [];
  const tokens = Number(digits) * (unit === 'm' ? 1_000_000 : unit === 'k' ? 1000 : 1);
  return tokens >= 256 ? tokens : undefined;
}
