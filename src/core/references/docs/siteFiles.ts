import { fencedLines } from '../../docs/prose';
import type { TextPage } from '../../docs/search';

/** What the files that describe a site say. Addresses are as written, and may be relative. */

const ENTITIES: Record<string, string> = { amp: '&', apos: "'", quot: '"', lt: '<', gt: '>' };
const PAGE_ADDRESS = /^(?:url|source): *['"<]?((?:https?:\/)?\/[^\s'">]*)['">]?\s*$/i;
const HEADER_LINES = 4;

export const linksInMarkdown = (text: string): string[] =>
  Array.from(text.matchAll(/\]\(<?([^\s()<>]{1,2000})/g), ([, address = '']) => address);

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
