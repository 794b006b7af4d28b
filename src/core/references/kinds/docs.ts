import { messageOf, problem, type Problem } from '../../base/problems';
import { listOf, plural } from '../../base/text';
import { attachedTokensFor } from '../../codebase/codebase';
import type { Installed } from '../../docs/installed';
import type { Corpus } from '../../docs/search';
import { refusalProblem, type Refusal } from '../../workspace/gate';
import { Unapproved } from '../docs/crawl';
import { ageOf, fetchSite, isStale, looksLikeAddress, renewSite, siteAddress } from '../docs/sites';
import { dependencyNamed, isAddress, isNamed, listDocs, namesOf } from '../docs/sources';
import { failed, invalid } from '../failures';
import { formatReference } from '../format';
import type { Docs, SiteCopy } from '../hostSources';
import { fuzzyMatches } from '../matching';
import type { Reference, ReferenceHost, Resolved, Resolver } from '../reference';
import { withoutCjkEnding } from '../values';
import { FETCHED_ON_SENDING, unapproved } from './url';

/** What a name leads to. */
interface Found {
  corpus: Corpus;
  title: string;
  key: string;
  detail?: string;
  problems?: Problem[];
}

const MOST_NAMED = 30;
const NOTHING_TO_READ =
  'has no Markdown, text, types or docstrings that may be read. Name its site, as in @docs:https://example.com/';
const TO_RENEW = 'To try now, refresh it in Manage Documentation.';

export const resolveDocs: Resolver = (reference, host, question) =>
  searchDocs(reference, host, question, attachedTokensFor(host.window));

/** For a model's tool, which reads what is installed or stored and never fetches. Rejects only when it is cancelled. */
export async function lookUpDocs(name: string, question: string, tokens: number, host: ReferenceHost) {
  const value = name.trim().replace(/^@docs:/, '');
  const reference = { kind: 'docs', value, text: formatReference({ kind: 'docs', value }), offset: 0 };
  const resolved = await searchDocs(reference, { ...host, web: undefined }, question, tokens).catch((error) =>
    failed(reference, `failed: ${messageOf(error)}`),
  );
  host.signal?.throwIfAborted();
  const { content, drawnFrom: files = [], problems = [] } = resolved;
  if (content) return { text: content, files, problems };
  return { text: problems.map(({ message }) => message).join(' '), isError: true, files };
}

async function searchDocs(
  reference: Reference,
  host: ReferenceHost,
  question: string,
  tokens: number,
): Promise<Resolved> {
  const { docs, signal } = host;
  if (!docs) return failed(reference, 'cannot be read here. Paste the text instead');
  // In Chinese, Japanese and Korean the question may run on from the name.
  const name = withoutCjkEnding(reference.value);
  let found = await find(reference, host, docs);
  if (!found && name !== reference.value) {
    found = await find({ ...reference, value: name }, host, docs);
    question = `${reference.value.slice(name.length)} ${question}`;
  }
  if (!found) return unknown(reference, host);
  if ('state' in found) return found;
  const { corpus, title, key, detail, problems = [] } = found;
  const answer = await docs.search({ corpus, question, title, asker: reference.text, tokens }, signal);
  const all = [...problems, ...answer.problems].map((each) => ({ ...reference.origin, ...each }));
  if (!answer.text) {
    const empty = failed(reference, NOTHING_TO_READ);
    return { ...empty, problems: [...(empty.problems ?? []), ...all] };
  }
  return {
    state: 'loaded',
    key: `docs:${key}`,
    content: answer.text,
    detail,
    drawnFrom: answer.files,
    problems: all,
  };
}

async function find(reference: Reference, host: ReferenceHost, docs: Docs): Promise<Found | Resolved | undefined> {
  const { value, origin } = reference;
  const named = (await namesOf(docs, host.gate)).find(isNamed(value));
  if (named && !isAddress(named.target)) return inFolder(named.target, reference, host);
  if (named) return onSite(named.target, named.givenBy, reference, host, docs);
  // The path of a Go module looks like an address too.
  const installed = isAddress(value) ? undefined : await dependencyNamed(value, host);
  if (installed) return 'state' in installed ? refusal(installed, reference) : inPackage(installed, host);
  if (looksLikeAddress(value)) {
    const address = siteAddress(value);
    if (!address) return invalid(reference, 'is not a plain web address. Start it with https://, with no user name');
    return onSite(address, origin && (origin.path ?? 'The project'), reference, host, docs);
  }
  return undefined;
}

const refusal = (refused: Refusal, { text, origin }: Reference): Resolved => ({
  state: refused.state,
  problems: [refusalProblem(refused, text, origin)],
});

function inPackage({ name, version, remark, ...files }: Installed, { gate }: ReferenceHost): Found {
  return {
    corpus: { policy: gate.policy, ...files },
    title: `Documentation of ${name} ${version}${remark ? `, ${remark}` : ''}, as installed in this project.`,
    key: files.places[0] ?? name,
    detail: version,
  };
}

async function inFolder(path: string, reference: Reference, { gate }: ReferenceHost): Promise<Found | Resolved> {
  const folder = await gate.judge(path);
  if (folder.state !== 'allowed') return refusal(folder, { ...reference, text: `The folder of ${reference.text}` });
  const corpus = { policy: gate.policy, places: [folder.realPath] };
  return { corpus, title: `Documentation in ${gate.display(folder.realPath)}.`, key: folder.realPath };
}

/** `asker` is the repository's file that names the address. A stored copy shows that the user has agreed to it. */
async function onSite(
  address: string,
  asker: string | undefined,
  reference: Reference,
  { web, isDraft, signal }: ReferenceHost,
  docs: Docs,
): Promise<Found | Resolved> {
  const copy = await docs.store.copyOf(address);
  if (copy && (!web || isDraft || !isStale(copy))) return inCopy(copy, reference);
  const byHand = formatReference({ kind: 'docs', value: address });
  if (!web) return failed(reference, `has no stored copy, and only the user can fetch one, by sending ${byHand}`);
  if (isDraft) return FETCHED_ON_SENDING;
  if (copy)
    return renewSite(copy, docs, web, signal).then(
      (renewed) => inCopy(renewed, reference),
      (error) =>
        inCopy(copy, reference, `It is from ${ageOf(copy)}, and was not renewed: ${messageOf(error)}. ${TO_RENEW}`),
    );
  if (asker && !(await docs.agrees?.(address, asker))) {
    const message = `${asker} names ${address} for ${reference.text}, and you have not agreed to fetch it. To agree, send ${byHand} once.`;
    return { state: 'untrusted', problems: [problem('file.untrusted', message, reference.origin)] };
  }
  try {
    return inCopy(await fetchSite(address, docs, web, signal), reference);
  } catch (error) {
    if (error instanceof Unapproved) return unapproved(reference, error.origin);
    throw error;
  }
}

function inCopy(copy: SiteCopy, { text }: Reference, ...more: string[]): Found {
  const { address, fetchedAt, pageCount, movedTo, gaps } = copy;
  const size = `${plural(pageCount, 'page')}${gaps.length > 0 ? ', not the whole site' : ''}`;
  const date = new Date(fetchedAt).toISOString().slice(0, 10);
  const cautions = [...more, ...gaps].join(' ');
  const message = `${text} uses a copy of ${plural(pageCount, 'page')}. ${cautions}`;
  return {
    corpus: { address, fetchedAt },
    title: `Documentation at ${movedTo ?? address}, from a copy of ${date} (${size}).`,
    key: address,
    detail: ageOf(copy),
    problems: cautions ? [problem('docs.incomplete', message)] : [],
  };
}

/** It may well be installed, where nothing looked. */
const toFind = ({ gate }: ReferenceHost): string =>
  gate.policy.restricted
    ? 'Trust the workspace if it lies outside'
    : 'Install it, activate the environment that has it';

async function unknown(reference: Reference, host: ReferenceHost): Promise<Resolved> {
  const { value } = reference;
  const known = (await listDocs(host)).map((each) => each.value);
  if (known.includes(value))
    return failed(
      reference,
      `is a dependency, but no copy of it was found. ${toFind(host)}, or name its site's address`,
    );
  const nearest = fuzzyMatches(value, known, (each) => each).map(({ item }) => item);
  const others = known.length > 0 ? `There are: ${listOf([...new Set([...nearest, ...known])], MOST_NAMED)}. ` : '';
  return invalid(
    reference,
    `names no package or documentation that could be found. ${others}For a site, write its address with https://`,
  );
}
