import { remember } from '../../core/base/memoize';
import { ExplainedError } from '../../core/base/problems';
import { PageError, type Page, type ReadOptions } from '../../core/references/hostSources';
import { isLocalHost, type LookUp } from './addresses';
import { decompressed, get } from './get';

const MAX_REDIRECTS = 5;
const MAX_BYTES = 5 * 1024 * 1024;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Download {
  url: URL;
  contentType: string;
  bytes: Uint8Array;
}

export interface AddressRules {
  isApproved: (origin: string) => boolean;
  lookUp: LookUp;
  hasProxy: boolean;
}

/**
 * Each hop's host is looked up once, so the addresses that were judged are those connected to. `read` may find that the
 * page itself redirects, which is one more hop.
 */
export async function download(
  start: URL,
  rules: AddressRules & ReadOptions,
  signal: AbortSignal,
  read: (download: Download) => Promise<Page | { location: string }>,
): Promise<Page | { unapprovedOrigin: string }> {
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    await rules.checkHop?.(url);
    const answers = new Map<string, Promise<string[]>>();
    const lookUp: LookUp = (name) => remember(answers, name, () => rules.lookUp(name));
    if (await needsApproval(url, { ...rules, lookUp })) return { unapprovedOrigin: url.origin };
    const response = await get(url, lookUp, signal, rules.prefersHtml);
    const { statusCode: status = 0, headers } = response;
    if (status >= 200 && status < 300) {
      const bytes = await bytesOf(decompressed(response), rules.onBytes);
      const page = await read({ url, contentType: headers['content-type'] ?? '', bytes });
      if (!('location' in page)) return page;
      url = targetOf(page.location, url);
      continue;
    }
    response.destroy();
    const location = REDIRECTS.includes(status) ? headers.location : undefined;
    if (location === undefined) {
      const remedy = [401, 403].includes(status)
        ? 'Paste the text if it needs a login'
        : 'Check the address, or try later';
      throw new PageError(`the server answered HTTP ${status}`, remedy, status);
    }
    url = targetOf(location, url);
  }
  throw new ExplainedError(`it redirects more than ${MAX_REDIRECTS} times`, 'Use the address that a browser ends at');
}

export async function needsApproval(
  { origin, hostname }: URL,
  { isApproved, lookUp, hasProxy }: AddressRules,
): Promise<boolean> {
  if (isApproved(origin)) return false;
  try {
    return await isLocalHost(hostname, lookUp);
  } catch (error) {
    // The proxy may know a name that this machine does not. It cannot be judged here, so the user decides.
    if (hasProxy) return true;
    throw error;
  }
}

function targetOf(location: string, from: URL): URL {
  const url = URL.canParse(location, from) ? new URL(location, from) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new ExplainedError('it redirects to something other than a plain web address', 'Paste the text instead');
  url.hash = '';
  return url;
}

/** The stream is already decompressed. */
export async function bytesOf(
  body: AsyncIterable<Uint8Array> | null,
  onBytes?: ReadOptions['onBytes'],
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    onBytes?.(chunk.length);
    if ((size += chunk.length) > MAX_BYTES) throw new ExplainedError('it is over 5 MB', 'Name a smaller page');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
