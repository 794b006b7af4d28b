import { remember } from '../../base/memoize';
import { ExplainedError, reasonOf } from '../../base/problems';
import { grouped, listOf, plural } from '../../base/text';
import { withoutLinkTargets } from '../../docs/prose';
import type { TextPage } from '../../docs/search';
import { NO_TEXT, PageError, type Page, type ReadOptions, type Web } from '../hostSources';
import { isOverloaded, readRobots, type Robots } from './robots';
import {
  addressesInSitemap,
  holdsWholeSite,
  isListOfLinks,
  isLlmsFile,
  isLlmsText,
  linksInMarkdown,
  pagesInFullText,
} from './siteFiles';

export const CRAWL_LIMITS = { pages: 500, megabytes: 50, seconds: 90, atOnce: 4 };
const MAX_SITEMAPS = 20;
/** Of the time and the bytes. The rest is for the pages. */
const SITEMAPS_SHARE = 1 / 3;
const SITE_LIMIT = "the site's own limit on requests";
const MAX_QUEUED = 20_000;
const NOT_A_PAGE =
  /\.(png|jpe?g|gif|webp|avif|svg|ico|pdf|epub|zip|t?gz|bz2|xz|whl|exe|dmg|mp[34]|webm|woff2?|css|map|xml|rss|inv)$/i;
/** Generators' word lists, search forms and copies of the source repeat the pages. */
const REPEATS_PAGES = /\/(_sources|_modules|_static)\/|\/((genindex|py-modindex)[^/]*\/?|(search|print|404)\.html)$/;

export interface Crawled {
  pages: TextPage[];
  movedTo?: string;
  /** Why pages are missing. Each is a sentence. */
  gaps: string[];
}

/** A hop is local, and the user has not approved it. */
export class Unapproved extends Error {
  constructor(readonly origin: string) {
    super(`it leads to ${origin}, which is not a public address. Approve it to let it load`);
  }
}

/** In place of an HTTP status, for a page that is not to be read. */
const OUT_OF_BOUNDS = 0;
/** Most sites have a dead link or two. */
const NO_LOSS = [OUT_OF_BOUNDS, 404, 410];

/** Any other failure may pass. */
const isGone = (error: unknown): boolean => error instanceof PageError && NO_LOSS.includes(error.status);

/** The folder that an address stands for. That of a file, such as `index.html`, is the one that holds it. */
const folderOf = ({ origin, pathname }: URL): string =>
  origin + pathname.replace(/[^/]+\.(html?|mdx?|txt|php|aspx?)$/i, '').replace(/\/?$/, '/');

const linksOf = ({ links, text }: Page): string[] => links ?? linksInMarkdown(text);

/** Reads the pages below one address, once. */
export class Crawl {
  private folder: string;
  private readonly robots = new Map<string, Promise<Robots>>();
  private readonly seen = new Set<string>();
  private readonly queue: URL[] = [];
  /** By their text, since one page often has several addresses. */
  private readonly pages = new Map<string, TextPage>();
  /** The addresses that gave a page, or that are gone. */
  private readonly settled = new Set<string>();
  /** Text from `llms` files that is worth keeping, but is no sign that the site has been read. */
  private readonly fragments: TextPage[] = [];
  private readonly failures: string[] = [];
  /** The site's lists of its pages that could not be read, and for which no other list made up. */
  private readonly unreadLists: string[] = [];
  private readonly stopping = new AbortController();
  private readonly signal: AbortSignal;
  private limitReached?: string;
  /** The site was too slow or too busy, so another reading may get further. */
  private wasInterrupted = false;
  private hasOnlyList = false;
  private asked = 0;
  private answered = 0;
  private bytes = 0;
  private disallowed = 0;
  private lastRequestAt = 0;

  constructor(
    private readonly start: URL,
    private readonly web: Web,
    private readonly cancelled: AbortSignal,
    private readonly report: (message: string) => void,
    private readonly limits = CRAWL_LIMITS,
  ) {
    this.folder = folderOf(start);
    this.signal = AbortSignal.any([cancelled, this.stopping.signal]);
  }

  /**
   * Rejects with the cause and the remedy when no page could be read, or when it is cancelled. `earlier` are the pages
   * of the stored copy, which stand in for those that a failure keeps from being read.
   */
  async run(earlier: TextPage[] = []): Promise<Crawled> {
    // The user may be asked about the address here, which is not the site's time.
    const { delayMs } = await this.robotsOf(this.start);
    const { seconds } = this.limits;
    const pace = delayMs > 0 ? `, with the ${delayMs / 1000} s between requests that its robots.txt asks for` : '';
    const timer = setTimeout(() => this.interrupt(`the limit of ${seconds} s${pace}`), 1000 * seconds);
    try {
      await this.readSite(earlier);
    } catch (error) {
      if (!this.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
    }
    this.cancelled.throwIfAborted();
    this.fragments.forEach((page) => this.keep(page));
    if (this.pages.size === 0)
      throw new Error(`no page came before ${this.limitReached}. Try again later, or attach single pages with @url`);
    const kept = this.hasFailed() ? this.keepUnsettled(earlier) : 0;
    const [failure] = this.failures;
    const gaps = [
      this.limitReached && `The reading stopped at ${this.limitReached}. Name a narrower address for the rest.`,
      failure &&
        `${plural(this.failures.length, 'page')} could not be read, such as ${failure}. Refresh the copy to try again.`,
      this.unreadLists.length > 0 && `Pages may be missing, for want of ${listOf(this.unreadLists, 2)}.`,
      this.hasOnlyList && 'Only its list of pages was read. If they lie at another address, name that one.',
      kept > 0 && `The earlier text of ${plural(kept, 'page')} is kept.`,
      this.disallowed > 0 && `Its robots.txt forbids ${plural(this.disallowed, 'page')}.`,
    ].filter((gap) => typeof gap === 'string');
    const movedTo = this.folder === folderOf(this.start) ? undefined : this.folder;
    // In the order of their addresses, so that a copy does not depend on which answer came first.
    const pages = [...this.pages.values()].sort((a, b) => a.url.length - b.url.length || (a.url < b.url ? -1 : 1));
    return { pages, gaps, movedTo };
  }

  private async readSite(earlier: TextPage[]): Promise<void> {
    let failure: unknown;
    // The address itself may redirect anywhere, as with `@url`.
    const home = await this.read(this.start, { isAnywhere: true }).catch((error) => {
      if (!(error instanceof PageError) || isOverloaded(error)) throw error;
      failure = error;
    });
    if (home && !this.isBelow(new URL(home.url))) this.folder = folderOf(new URL(home.url));

    const lists: Page[] = [];
    for (const name of ['llms-full.txt', 'llms.txt']) {
      const file = this.pages.size > 0 ? undefined : await this.readList(name);
      if (!file || !isLlmsText(file)) continue;
      lists.push(file);
      this.takeLlmsFile(file, home?.text);
    }
    await this.readQueue(false);
    if (this.pages.size > 0) {
      this.unreadLists.length = 0;
      return;
    }

    this.asked = this.answered = 1;
    if (home) this.keep(home);
    // Many a site has no page at the folder itself, and answers 403 there.
    else if (failure instanceof PageError && failure.status >= 500) this.noteFailure(this.start, failure);
    if (home) this.enqueue(linksOf(home), home.url);
    await this.readSitemaps();
    await this.readQueue(true);
    if (this.hasFailed()) {
      // What failed may have been the only way to these.
      this.enqueue(
        earlier.map(({ url }) => url),
        this.folder,
      );
      await this.readQueue(true);
    }
    if (this.pages.size + this.fragments.length > 0) return;
    lists.forEach((list) => this.keep(list));
    if ((this.hasOnlyList = this.pages.size > 0)) return;
    if (this.unreadLists.length > 0)
      throw new Error(`no page was found, for want of ${listOf(this.unreadLists, 2)}. Attach single pages with @url`);
    if (failure instanceof Error) throw failure;
    throw home?.links ? new ExplainedError(...NO_TEXT) : new Error('it has no text. Check the address');
  }

  /** Its name does not settle what it is: the whole documentation, a list of pages, or a few words. */
  private takeLlmsFile(file: Page, frontPage?: string): void {
    const isIndex = /\/llms\.txt$/i.test(new URL(file.url).pathname);
    if (!isIndex && holdsWholeSite(file, frontPage)) return pagesInFullText(file).forEach((page) => this.keep(page));
    const isList = isListOfLinks(file.text);
    if (isIndex || isList) this.enqueue(linksOf(file), file.url);
    if (!isList) this.fragments.push(...pagesInFullText(file));
  }

  /** Undefined when it is not there. Some sites answer every address with their front page, and some with 403. */
  private async readList(address: string, isAnywhere = false): Promise<Page | undefined> {
    const url = new URL(address, this.folder);
    const page = await this.read(url, { isAnywhere }).catch((error) => {
      if (isOverloaded(error)) this.interrupt(SITE_LIMIT);
      this.signal.throwIfAborted();
      if (!(error instanceof PageError && error.status < 500))
        this.unreadLists.push(`${url.pathname.slice(-100)} (${reasonOf(error)})`);
    });
    return page && !page.links ? page : undefined;
  }

  /** Queues the addresses that the site's sitemaps list. One may list further sitemaps. */
  private async readSitemaps(): Promise<void> {
    const { origin } = new URL(this.folder);
    const { sitemaps } = await this.robotsOf(new URL(origin));
    const { pages, megabytes, seconds } = this.limits;
    const until = Date.now() + SITEMAPS_SHARE * 1000 * seconds;
    const mostBytes = this.bytes + SITEMAPS_SHARE * megabytes * 2 ** 20;
    const [queuedBefore, unreadBefore] = [this.queue.length, this.unreadLists.length];
    const maps = new Set<string>();
    const add = (addresses: string[]) => addresses.forEach((each) => each.startsWith(`${origin}/`) && maps.add(each));
    add([`${this.folder}sitemap.xml`, ...sitemaps, `${origin}/sitemap.xml`]);
    let read = 0;
    for (const address of maps) {
      if (this.queue.length >= pages) break;
      if (read >= MAX_SITEMAPS || Date.now() > until || this.bytes > mostBytes) {
        this.unreadLists.push(`${grouped(maps.size - read)} of its sitemaps (past the limit on those)`);
        break;
      }
      read++;
      const xml = (await this.readList(address, true))?.text ?? '';
      if (xml.includes('<sitemapindex')) add(addressesInSitemap(xml));
      else this.enqueue(addressesInSitemap(xml), address);
    }
    if (this.queue.length > queuedBefore) this.unreadLists.splice(0, unreadBefore);
  }

  private async readQueue(followsLinks: boolean): Promise<void> {
    const { pages, megabytes, atOnce } = this.limits;
    const width = (await this.robotsOf(new URL(this.folder))).delayMs > 0 ? 1 : atOnce;
    const running = new Set<Promise<unknown>>();
    while (!this.signal.aborted && this.queue.length + running.size > 0) {
      const limit =
        this.asked >= pages ? plural(pages, 'page') : this.bytes >= megabytes * 2 ** 20 ? `${megabytes} MB` : undefined;
      const url = !limit && running.size < width ? this.queue.shift() : undefined;
      if (url) {
        const reading: Promise<unknown> = this.readPage(url, followsLinks).then(() => running.delete(reading));
        running.add(reading);
      } else if (running.size > 0) await Promise.race(running);
      else this.stop(`the limit of ${limit}`);
    }
    await Promise.all(running);
    this.signal.throwIfAborted();
  }

  private async readPage(url: URL, followsLinks: boolean): Promise<void> {
    this.asked++;
    try {
      const page = await this.read(url, { prefersHtml: followsLinks });
      if (isLlmsFile(url)) {
        if (isLlmsText(page)) this.takeLlmsFile(page);
      } else if (page.links || !/json|xml/.test(page.language)) {
        this.keep(page);
        if (followsLinks || (!page.links && isListOfLinks(page.text))) this.enqueue(linksOf(page), page.url);
      }
      if (page.links && !page.text && !isLlmsFile(url)) throw new ExplainedError(...NO_TEXT);
      this.settled.add(url.href);
    } catch (error) {
      if (isOverloaded(error)) this.interrupt(SITE_LIMIT);
      else if (isGone(error)) this.settled.add(url.href);
      else if (!this.signal.aborted) this.noteFailure(url, error);
    }
    const known = Math.min(this.limits.pages, this.asked + this.queue.length);
    this.report(`${grouped(++this.answered)} of ${plural(known, 'page')}`);
  }

  private noteFailure({ href }: URL, error: unknown): void {
    this.seen.add(href);
    this.failures.push(`${href.slice(0, 200)}: ${reasonOf(error)}`);
  }

  private hasFailed(): boolean {
    return this.wasInterrupted || this.failures.length > 0 || this.unreadLists.length > 0;
  }

  /** Returns how many were kept. */
  private keepUnsettled(earlier: TextPage[]): number {
    const { size } = this.pages;
    for (const page of earlier)
      if (!this.settled.has(page.url) && !this.pages.has(page.text)) this.pages.set(page.text, page);
    return this.pages.size - size;
  }

  private enqueue(addresses: string[], base: string): void {
    for (const address of addresses) {
      const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
      if (!url || url.username || url.password || !this.isBelow(url) || this.queue.length >= MAX_QUEUED) continue;
      url.hash = '';
      const isWanted = !NOT_A_PAGE.test(url.pathname) && !REPEATS_PAGES.test(url.pathname);
      if (isWanted && this.seen.size < this.seen.add(url.href).size) this.queue.push(url);
    }
  }

  private keep({ url, text }: TextPage): void {
    this.seen.add(url);
    const plain = withoutLinkTargets(text);
    if (plain.trim()) this.settled.add(url);
    if (plain.trim() && url.length < (this.pages.get(plain)?.url.length ?? Infinity))
      this.pages.set(plain, { url, text: plain });
  }

  private isBelow({ origin, pathname }: URL): boolean {
    return `${origin}${pathname}/`.startsWith(this.folder);
  }

  private async read(url: URL, { isAnywhere = false, prefersHtml = true }): Promise<Page> {
    await this.waitForTurn(url);
    const checkHop = async (hop: URL): Promise<void> => {
      if (!isAnywhere && !this.isBelow(hop))
        throw new PageError('it is not below the address', 'Name the address that it leads to', OUT_OF_BOUNDS);
      if ((await this.robotsOf(hop)).allows(hop)) return;
      if (this.seen.has(url.href)) this.disallowed++;
      throw new PageError('its robots.txt forbids reading it', 'Attach single pages with @url', OUT_OF_BOUNDS);
    };
    return this.fetch(url, { checkHop, prefersHtml });
  }

  private async waitForTurn(url: URL): Promise<void> {
    const { delayMs } = await this.robotsOf(url);
    while (Date.now() < this.lastRequestAt + delayMs && !this.signal.aborted)
      await new Promise((resume) => setTimeout(resume, 50));
    this.lastRequestAt = Date.now();
  }

  private robotsOf({ origin }: URL): Promise<Robots> {
    return remember(this.robots, origin, () => readRobots(origin, (url) => this.fetch(url, { prefersHtml: true })));
  }

  private async fetch(url: URL, options: ReadOptions): Promise<Page> {
    const onBytes = (count: number) => (this.bytes += count);
    const page = await this.web.read(url, this.signal, { ...options, keepsAll: true, onBytes });
    if ('unapprovedOrigin' in page) throw new Unapproved(page.unapprovedOrigin);
    return page;
  }

  private interrupt(limit: string): void {
    this.wasInterrupted = true;
    this.stop(limit);
  }

  private stop(limit: string): void {
    this.limitReached ??= limit;
    this.stopping.abort();
  }
}
