import { asTable, parseJsonTable, tableAt, type Table } from '../../core/project/manifests';
import { siteAddress } from '../../core/references/docs/sites';
import type { SearchHit, SearchProvider } from '../../core/references/hostSources';
import { TIME_LIMIT_MS, withinTime } from './timeLimit';

export interface ProviderKind {
  name: string;
  /** Absent for one that people host themselves. */
  address?: string;
  /** Holds the key on the command line. Absent when it takes none. */
  keyVariable?: string;
  request(words: string, key: string): { path: string; headers?: Record<string, string>; body?: string };
  /** Undefined for an answer that is not this provider's. */
  results(answer: Table): unknown;
  summaryField: string;
  /** Its own words for a failure. */
  detail(answer: Table): unknown;
  /** By the answer's `error.code`, or else by HTTP status. */
  remedies: Record<number | string, string>;
}

const COUNT = 8;
const CHECK_KEY = 'Check the key';
const USED_UP = "Your plan's searches are used up";

export const SEARCH_PROVIDERS: Record<string, ProviderKind> = {
  searxng: {
    name: 'SearXNG',
    request: (q) => ({ path: `search?${new URLSearchParams({ q, format: 'json' }).toString()}` }),
    results({ results, unresponsive_engines: failed }) {
      // It answers 200 even when every engine behind it has failed.
      if (!Array.isArray(results) || results.length > 0 || !Array.isArray(failed) || failed.length === 0)
        return results;
      const engines = failed.map((each) => [each].flat().join(': ')).join(', ');
      throw new Error(`SearXNG found nothing, and some of its engines failed (${quoted(engines)}). Try again later`);
    },
    summaryField: 'content',
    detail: ({ error }) => error,
    remedies: {
      403: 'Add json to search.formats in its settings.yml',
      429: 'Its limiter takes this for a bot. Let your address pass in its limiter.toml',
    },
  },
  brave: {
    name: 'Brave',
    address: 'https://api.search.brave.com/',
    keyVariable: 'BRAVE_API_KEY',
    request: (q, key) => ({
      path: `res/v1/web/search?${new URLSearchParams({ q, count: `${COUNT}`, text_decorations: 'false' }).toString()}`,
      headers: { 'x-subscription-token': key },
    }),
    // With no results there is no `web`.
    results: (answer) => tableAt(answer, 'web').results ?? (answer.type === 'search' ? [] : undefined),
    summaryField: 'description',
    detail: (answer) => tableAt(answer, 'error').detail,
    remedies: {
      401: CHECK_KEY,
      402: USED_UP,
      403: CHECK_KEY,
      422: CHECK_KEY,
      429: 'Wait, or check your plan',
      // These share a status with a wrong key and with a rate limit.
      VALIDATION: 'Try other words',
      QUOTA_LIMITED: USED_UP,
    },
  },
  tavily: {
    name: 'Tavily',
    address: 'https://api.tavily.com/',
    keyVariable: 'TAVILY_API_KEY',
    request: (query, key) => ({
      path: 'search',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, max_results: COUNT, search_depth: 'basic' }),
    }),
    results: ({ results }) => results,
    summaryField: 'content',
    detail: (answer) => tableAt(answer, 'detail').error ?? answer.detail,
    remedies: { 401: CHECK_KEY, 429: 'Wait, and try again', 432: USED_UP, 433: 'Your spending limit is reached' },
  },
};

export interface SearchChoice {
  kind: ProviderKind;
  /** Ends in a slash. */
  address: string;
}

export const CHOICE_FORM = 'brave, tavily or searxng=ADDRESS';

/** `NAME` or `NAME=ADDRESS`. It is one value, so that one provider's key never goes to an address left from another. */
export function parseSearchChoice(written: string): SearchChoice | undefined {
  const [, id = '', given] = /^(\w+)(?:\s*=\s*(.*))?$/.exec(written.trim()) ?? [];
  const kind = Object.entries(SEARCH_PROVIDERS).find(([name]) => name === id.toLowerCase())?.[1];
  const address = siteAddress(given ?? kind?.address ?? '');
  return kind && address ? { kind, address: address.replace(/(\/search)?\/?(\?.*)?$/, '/') } : undefined;
}

/** The address is the user's own choice, so it may be local. `keyOf` rejects with the remedy when there is no key. */
export function createSearchProvider(
  { kind, address }: SearchChoice,
  keyOf: () => Promise<string>,
  timeLimit = TIME_LIMIT_MS,
): SearchProvider {
  async function ask(words: string, key: string, signal: AbortSignal): Promise<SearchHit[]> {
    const { path, headers, body } = kind.request(words, key);
    const response = await fetch(new URL(path, address), {
      method: body ? 'POST' : 'GET',
      headers: { accept: 'application/json', 'user-agent': 'hermes-context', ...headers },
      body,
      // The key would follow.
      redirect: 'manual',
      signal,
    });
    const { ok, status } = response;
    // Every command loads this file, and few need Node's network modules.
    const { bytesOf } = await import('./download');
    const answer = parseJsonTable(new TextDecoder().decode(await bytesOf(response.body))) ?? {};
    if (!ok) {
      const detail = textOf(kind.detail(answer));
      const said = detail && ` (${quoted(key ? detail.replaceAll(key, '…') : detail)})`;
      const usual =
        status < 400 ? 'It redirects: give the address that it leads to' : 'Check its address, or try later';
      const remedy =
        kind.remedies[textOf(tableAt(answer, 'error').code).toUpperCase()] ?? kind.remedies[status] ?? usual;
      throw new Error(`${kind.name} answered HTTP ${status}${said}. ${remedy}`);
    }
    const results = kind.results(answer);
    if (!Array.isArray(results)) throw new Error(`${address} does not answer as ${kind.name} does. Check the address`);
    return results.map(asTable).map((each) => ({
      url: textOf(each.url),
      title: textOf(each.title),
      summary: textOf(each[kind.summaryField]),
    }));
  }

  return {
    name: kind.name,
    async find(words, cancelled) {
      const key = kind.keyVariable ? (await keyOf()).trim() : '';
      // The error of `fetch` would quote it.
      if (/[^!-~]/.test(key))
        throw new Error(`the key for ${kind.name} holds a space or an odd letter. Enter it again`);
      return withinTime(timeLimit, cancelled, (signal) => ask(words, key, signal));
    },
  };
}

/** For a choice that cannot be read. `holder` is the setting or variable. */
export const misconfigured = (holder: string): SearchProvider => ({
  name: 'no provider',
  find: () => Promise.reject(new Error(`${holder} names no search provider. Set it to ${CHOICE_FORM}`)),
});

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

const quoted = (text: string): string => text.replace(/\s+/g, ' ').slice(0, 200);
