import { PageError, type Page } from '../hostSources';

export interface Robots {
  allows(url: URL): boolean;
  delayMs: number;
  sitemaps: string[];
}

const AGENT = 'hermes-context';

export const isOverloaded = (error: unknown): boolean => error instanceof PageError && error.status === 429;

/** As RFC 9309 has it: a missing file allows everything, and a server that fails allows nothing. */
export async function readRobots(origin: string, read: (url: URL) => Promise<Page>): Promise<Robots> {
  const url = new URL('/robots.txt', origin);
  const page = await read(url).catch((error) => {
    if (error instanceof PageError && error.status < 500 && !isOverloaded(error)) return undefined;
    throw error;
  });
  const { default: parse } = await import('robots-parser');
  const rules = parse(url.href, page && !page.links ? page.text : '');
  return {
    allows: ({ href }) => rules.isAllowed(href, AGENT) !== false,
    delayMs: 1000 * (rules.getCrawlDelay(AGENT) ?? 0),
    sitemaps: rules.getSitemaps(),
  };
}
