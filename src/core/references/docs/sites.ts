import { unlessStopped } from '../../base/abort';
import { plural } from '../../base/text';
import type { Docs, SiteCopy, Web } from '../hostSources';
import { urlOf } from '../kinds/url';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const FRESH_FOR = 7 * DAY;

const RENEWAL_PAUSE = 60 * MINUTE;

/** The readings under way, by site. */
const fetching = new Map<string, Promise<SiteCopy>>();
const failedRenewals = new Map<string, { error: unknown; at: number }>();

/** The address under which a site is stored. Undefined for anything but a plain web address. */
export function siteAddress(written: string): string | undefined {
  const url = urlOf(written);
  if (!url || url.username || url.password) return undefined;
  url.hash = '';
  return url.href;
}

/** With or without its last slash, an address is one site. */
export const siteKey = (address: string): string => address.replace(/\/$/, '');

export const isSameSite = (a: string, b: string): boolean => siteKey(a) === siteKey(b);

/** `socket.io` is a package, so without a scheme only a port or a path makes an address. */
export const looksLikeAddress = (written: string): boolean =>
  /^([a-z][a-z\d+.-]*:\/\/|[\w-]+(\.[\w-]+)+\/|[\w.-]+:\d+(\/|$))/i.test(written);

export const isStale = ({ fetchedAt }: SiteCopy): boolean => Date.now() - fetchedAt > FRESH_FOR;

export function ageOf({ fetchedAt }: SiteCopy): string {
  const age = Date.now() - fetchedAt;
  const units = [[DAY, 'day'] as const, [60 * MINUTE, 'hour'] as const, [MINUTE, 'minute'] as const];
  const unit = units.find(([length]) => age >= length);
  return unit ? `${plural(Math.floor(age / unit[0]), unit[1])} ago` : 'just now';
}

export const describeCopy = (copy: SiteCopy): string => `${plural(copy.pageCount, 'page')}, fetched ${ageOf(copy)}`;

/** Reads a site and stores it. Rejects with the cause and the remedy, and then leaves any earlier copy as it is. */
export async function fetchSite(address: string, docs: Docs, web: Web, signal?: AbortSignal): Promise<SiteCopy> {
  const { store } = docs;
  return docs.withProgress(`Reading ${address}`, async (report, cancelled) => {
    const stopped = AbortSignal.any([signal, cancelled].filter((each) => each !== undefined));
    const read = async () => {
      const earlier = await store.copyOf(address);
      // A refresh is the remedy for a damaged copy.
      const earlierPages = earlier ? await store.pagesOf(address).catch(() => []) : [];
      const { Crawl } = await import('./crawl');
      const { pages, ...rest } = await new Crawl(new URL(address), web, stopped, report).run(earlierPages);
      const characters = pages.reduce((sum, { text }) => sum + text.length, 0);
      // As when a login page answers for the whole site.
      if (earlier && characters < earlier.characters / 2)
        throw new Error('less than half of the stored text came. If the site has really shrunk, remove its copy first');
      const copy = { address, fetchedAt: Date.now(), pageCount: pages.length, characters, ...rest };
      await store.save(copy, pages);
      return copy;
    };
    // Preview and Send, or two spellings, may ask at once. The later one reads only if the earlier one fails.
    const key = siteKey(address);
    const reading: Promise<SiteCopy> = (fetching.get(key)?.catch(read) ?? read()).finally(() => {
      if (fetching.get(key) === reading) fetching.delete(key);
    });
    fetching.set(key, reading);
    return unlessStopped(reading, stopped).catch((error) => {
      throw stopped.aborted ? new Error('the reading was cancelled') : error;
    });
  });
}

/** After a failure it rejects at once for a while, or every message would wait for a site that is down. */
export async function renewSite({ address, fetchedAt }: SiteCopy, docs: Docs, web: Web, signal?: AbortSignal) {
  const key = `${fetchedAt} ${address}`;
  const last = failedRenewals.get(key);
  if (last && Date.now() - last.at < RENEWAL_PAUSE) throw last.error;
  return fetchSite(address, docs, web, signal).catch((error: unknown) => {
    failedRenewals.set(key, { error, at: Date.now() });
    throw error;
  });
}
