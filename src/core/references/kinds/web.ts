import { messageOf, problem, reasonOf } from '../../base/problems';
import { listOf, plural } from '../../base/text';
import { attachedTokensFor } from '../../codebase/codebase';
import { withoutLinkTargets, fencedLines } from '../../docs/prose';
import type { TextPage } from '../../docs/search';
import type { Gate } from '../../workspace/gate';
import { siteAddress } from '../docs/sites';
import { isAddress } from '../docs/sources';
import { failed, invalid } from '../failures';
import { formatReference } from '../format';
import type { SearchHit, Web } from '../hostSources';
import type { Reference, ReferenceHost, Resolved, Resolver } from '../reference';
import { FETCHED_ON_SENDING } from './url';

const PAGES_READ = 5;
const NO_PROVIDER =
  'has no search provider. Run "Hermes: Set Up Web Search", or on the command line pass --web-search with brave, tavily or searxng=ADDRESS';

// The strictest provider takes no more.
const MAX_WORDS = 50;
const MAX_CHARACTERS = 400;
const MARKER = /\[REDACTED [^\]]*\]/g;

export const resolveWeb: Resolver = async (written, host, question) => {
  if (!host.searchProvider) return failed(written, NO_PROVIDER);
  const { words, leftOut } = await searchWordsOf(host.gate, written.value || question);
  if (!words) return invalid(written, 'has nothing to search for. Write a question beside it, or @web:"some words"');
  // Its heading and its chip show exactly what is searched for.
  const reference = { ...written, text: formatReference({ kind: 'web', value: words }) };
  const resolved = await search(reference, words, host, written.value ? `${words} ${question}` : question).catch(
    (error) => failed(reference, `failed: ${messageOf(error)}`),
  );
  const notice = `@web leaves out of its search ${leftOut.join(', and ')}. To choose the words, write @web:"some words".`;
  const problems = [...(leftOut.length > 0 ? [problem('web.shortened', notice)] : []), ...(resolved.problems ?? [])];
  return { ...resolved, reference: reference.text, key: `web:${words}`, problems };
};

async function search(reference: Reference, words: string, host: ReferenceHost, question: string): Promise<Resolved> {
  const { searchProvider: provider, web, docs, isDraft, window, signal } = host;
  if (!provider || !web || !docs) return failed(reference, 'cannot be searched for here. Paste the text instead');
  if (isDraft) return { ...FETCHED_ON_SENDING, detail: provider.name };
  const plain = (await provider.find(words, signal)).flatMap((hit) => {
    const url = isAddress(hit.url) && siteAddress(hit.url);
    return url ? { ...hit, url } : [];
  });
  const hits = plain.filter((hit) => plain.find(({ url }) => url === hit.url) === hit).slice(0, PAGES_READ);
  if (hits.length === 0) return failed(reference, `has no results on ${provider.name}. Try fewer or other words`);

  const read = await Promise.all(hits.map((hit) => pageOf(hit, web, signal)));
  const pages = read.map(({ url, text }) => ({ url, text }));
  const title = `From the first ${plural(hits.length, 'result')} of a web search with ${provider.name}.`;
  const query = { corpus: { pages }, question, title, asker: reference.text, tokens: attachedTokensFor(window) };
  const { text, problems } = await docs.search(query, signal);
  if (!text) return failed(reference, 'found pages, but none had text that could be read. Try other words');
  const failures = read.flatMap(({ url, failure }) => (failure ? `${url} (${failure})` : []));
  const message = `@web has only the provider's summary of ${listOf(failures)}. Paste the text if you need more.`;
  return {
    state: 'loaded',
    content: text,
    detail: provider.name,
    problems: failures.length > 0 ? [problem('docs.incomplete', message), ...problems] : problems,
  };
}

/** The provider's summary stands in for a page that cannot be read. */
async function pageOf(hit: SearchHit, web: Web, signal?: AbortSignal): Promise<TextPage & { failure?: string }> {
  const page = await web.read(new URL(hit.url), signal, { keepsAll: true }).catch(reasonOf);
  if (typeof page !== 'string' && 'text' in page && page.text.trim())
    return { url: page.url, text: withoutLinkTargets(page.text) };
  const text = `# ${hit.title.replace(/\s+/g, ' ')} (the search provider's summary)\n\n${hit.summary}`;
  const failure = typeof page === 'string' ? page : 'text' in page ? 'it has no text' : 'it is not a public address';
  return { url: hit.url, text, failure };
}

/** What goes to a search provider: one line, without pasted code and likely secrets. */
async function searchWordsOf(gate: Gate, written: string): Promise<{ words: string; leftOut: string[] }> {
  const { text, secrets } = await gate.redact(written);
  const lines = text.replace(MARKER, ' ').split(/\r?\n/);
  const isFenced = fencedLines(lines);
  const all = lines.flatMap((line, at) => (isFenced[at] ? [] : (line.match(/[^\s\p{Cc}]+/gu) ?? [])));
  const words = all
    .slice(0, MAX_WORDS)
    .join(' ')
    .slice(0, MAX_CHARACTERS)
    .replace(/[\s\ud800-\udbff]$/, '');
  const leftOut = [
    secrets.length > 0 && 'a likely secret',
    isFenced.includes(true) && 'the fenced code',
    words !== all.join(' ') && `all after ${MAX_WORDS} words or ${MAX_CHARACTERS} characters`,
  ].filter((what) => what !== false);
  return { words: /[\p{L}\p{N}]/u.test(words) ? words : '', leftOut };
}
