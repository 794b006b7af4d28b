import { fencedLines } from '../../docs/prose';
import type { TextPage } from '../../docs/search';
import type { Page } from '../hostSources';

/** What the files that describe a site say. Addresses are as written, and may be relative. */

const ENTITIES: Record<string, string> = { amp: '&', apos: "'", quot: '"', lt: '<', gt: '>' };
const PAGE_ADDRESS = /^(?:url|source): *['"<]?((?:https?:\/)?\/[^\s'">]*)['">]?\s*$/i;
const HEADER_LINES = 4;

/** Inline, or defined on a line of its own. */
const LINK_TARGET = /(?:\]\(|^ {0,3}\[[^\]^]{1,200}\]: *)<?([^\s()<>]{1,2000})/g;
const LISTED_LINK = /^\s*(?:[-*+]|\d+\.)?\s*\[.{0,300}\]\(/;
const MARKUP_OR_JSON = /^\s*(?:<!--[^]{0,2000}?-->\s*)?(?:<(?:!doctype|\?xml|html|head|body|meta|script)\b|\{\s*")/i;
const ERROR_TITLE =
  /^\W*(?:error\W*)?[45]\d\d\b|\b(?:not (?:be )?found|does not exist|access denied|forbidden|unauthorized|server error)\b/i;
/** In characters. An error message or a stub is shorter, and hardly any whole documentation is. */
const SHORTEST_FULL_TEXT = 2000;

export function linksInMarkdown(text: string): string[] {
  const lines = text.split('\n');
  const isFenced = fencedLines(lines);
  return lines.flatMap((line, at) =>
    isFenced[at] ? [] : Array.from(line.matchAll(LINK_TARGET), ([, address = '']) => address),
  );
}

/** Such as `llms.txt` and `llms-full.txt`. */
export const isLlmsFile = ({ pathname }: URL): boolean => /\/llms[\w-]*\.txt$/i.test(pathname);

/** Whether an answer is what was asked for, and not a web page or an error message sent with the status 200. */
export function isLlmsText({ text, links }: Page): boolean {
  const title = /\S.{0,100}/.exec(text)?.[0];
  return !links && title !== undefined && !MARKUP_OR_JSON.test(text) && !ERROR_TITLE.test(title);
}

/** Whether most of its lines, headings aside, only point to other pages. */
export function isListOfLinks(text: string): boolean {
  const lines = text.split('\n').filter((line) => /^\s*[^\s#>]/.test(line));
  return 2 * lines.filter((line) => LISTED_LINK.test(line)).length > lines.length;
}

/** Whether an `llms-full.txt` can stand for the site: it names several pages, or is far longer than the front page. */
export const holdsWholeSite = (full: TextPage, frontPage = ''): boolean =>
  pagesInFullText(full).filter(({ url }) => url !== full.url).length > 1 ||
  (full.text.length > Math.max(SHORTEST_FULL_TEXT, 2 * frontPage.length) && !isListOfLinks(full.text));

export function addressesInSitemap(xml: string): string[] {
  return Array.from(xml.matchAll(/<loc>\s{0,200}(?:<!\[CDATA\[)?([^<\s\]]{1,2000})/g), ([, address = '']) =>
    address.replace(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole),
  );
}

/** The pages of an `llms-full.txt`. Generators put a page's address in a header above its title, or just below it. */
export function pagesInFullText({ url, text }: TextPage): TextPage[] {
  const lines = text.split('\n');
  const isFenced = fencedLines(lines);
  const starts = new Map([[0, url]]);
  let title = -Infinity;
  lines.forEach((line, at) => {
    if (isFenced[at]) return;
    if (line.startsWith('# ')) title = at;
    const written = PAGE_ADDRESS.exec(line)?.[1];
    if (!written || !URL.canParse(written, url)) return;
    const isInHeader = lines[at - 1] === '---';
    starts.set(isInHeader ? at - 1 : at - title < HEADER_LINES ? title : at, new URL(written, url).href);
  });
  const places = [...starts.keys()].sort((a, b) => a - b);
  return places
    .map((start, index) => ({ url: starts.get(start) ?? url, text: lines.slice(start, places[index + 1]).join('\n') }))
    .filter((page) => page.text.trim());
}
