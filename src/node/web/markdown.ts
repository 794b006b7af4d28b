import type Turndown from 'turndown';
import { fenced, plural } from '../../core/base/text';
import { revealContent } from './hiddenContent';
import { tableRules } from './tables';

const NEVER_CONTENT =
  'script, style, template, svg, iframe, object, canvas, [hidden], a.headerlink, a.hash-link, a.header-anchor, span.lang:has(+ pre)';
const AROUND_CONTENT = 'nav, noscript, body > header, body > footer, [role=navigation]';
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s*)([\w+#-]+)/;
// Below this, Readability has found no article and only guesses.
const MIN_ARTICLE = 400;
const LEAST_SHARE = 2 / 3;

// A page that waits longer is there to be read, and then reloads or signs its reader out.
const MAX_REDIRECT_SECONDS = 10;
const REFRESH = /^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/i;

/** `links` are those of the whole page, its navigation too. `location` is where the page redirects to. */
export type Converted = { markdown: string; links: string[] } | { location: string };

/** A page's main content. No script runs and nothing more is fetched. */
export async function convertPage(html: string, url: URL, keepsAll = false): Promise<Converted> {
  const [{ parseHTML }, { default: Turndown }] = await Promise.all([import('linkedom'), import('turndown')]);
  // This parser does not supply the elements that HTML lets a page leave out.
  const whole = /<body[\s>]/i.test(html)
    ? html
    : `<body>${html.replace(/<\/?(?:!doctype|html|head)\b[^<>]*>/gi, '')}</body>`;
  const { document } = parseHTML(/<html[\s>]/i.test(whole) ? whole : `<html>${whole}</html>`);
  const title = document.querySelector('title')?.textContent.replace(/\s+/g, ' ').trim();
  const refresh = refreshOf(document, url);
  if (refresh?.isRedirect) return { location: refresh.location };
  revealContent(document);
  const links = resolveLinks(document, url);
  for (const element of document.querySelectorAll(`title, ${NEVER_CONTENT}, ${AROUND_CONTENT}`)) element.remove();
  document.querySelectorAll('pre').forEach(flattenCode);
  document.querySelectorAll('dt.sig').forEach(headSignature);

  // A page that marks its main content knows better than Readability, which drops lists of links and short sections.
  const main = document.querySelector('main, [role=main]');
  const content = main?.textContent.trim()
    ? main.innerHTML
    : keepsAll
      ? withoutMenus(document)
      : await articleOf(document);
  const markdown = withRules(new Turndown({ headingStyle: 'atx', bulletListMarker: '-' })).turndown(content);
  if (!markdown && refresh) return { location: refresh.location };
  const needsTitle = markdown && title && !markdown.startsWith('# ');
  return { markdown: needsTitle ? `# ${title}\n\n${markdown}` : markdown, links };
}

const lettersOf = ({ textContent }: Element): string => textContent.replace(/\s/g, '');

const paragraphsIn = (parent: ParentNode): string[] =>
  Array.from(parent.querySelectorAll('p, pre'), lettersOf).filter(Boolean);

const lettersIn = (elements: Iterable<Element>): number =>
  Array.from(elements).reduce((sum, element) => sum + lettersOf(element).length, 0);

/**
 * Readability's guess. It may take one section of a manual for the whole, so it must hold most of the paragraphs, and
 * the rest are counted.
 */
async function articleOf(document: Document): Promise<string> {
  const { Readability } = await import('@mozilla/readability');
  const body = document.querySelector('body')?.innerHTML ?? '';
  const paragraphs = paragraphsIn(document);
  const article = new Readability(document, { serializer: (node) => node as Element }).parse()?.content;
  if (!article || lettersIn([article]) < Math.max(MIN_ARTICLE, LEAST_SHARE * paragraphs.join('').length)) return body;
  const kept = new Set(paragraphsIn(article));
  const lost = paragraphs.filter((paragraph) => !kept.has(paragraph)).length;
  const marker = `<p>[Left out: ${plural(lost, 'paragraph')} outside what seems to be the page's main text]</p>`;
  return article.innerHTML + (lost > 0 ? marker : '');
}

/** The body without its lists of nothing but links, which would match every question. */
function withoutMenus(document: Document): string {
  for (const list of document.querySelectorAll('ul, ol'))
    if (lettersIn(list.querySelectorAll('a')) >= lettersIn([list])) list.remove();
  return document.querySelector('body')?.innerHTML ?? '';
}

/** The other page that a meta refresh leads to. One in `<noscript>` mostly leads to a plea to turn scripts on. */
function refreshOf(document: Document, url: URL): { location: string; isRedirect: boolean } | undefined {
  const meta = Array.from(document.querySelectorAll('meta')).find((each) =>
    /^refresh$/i.test(attribute(each, 'http-equiv')),
  );
  const [, seconds, ...forms] = (meta && REFRESH.exec(attribute(meta, 'content'))) ?? [];
  const written = forms.join('').trim();
  const base = baseOf(document, url);
  if (!written || !URL.canParse(written, base)) return undefined;
  const location = new URL(written, base).href;
  if (location.split('#')[0] === url.href) return undefined;
  return { location, isRedirect: Number(seconds) <= MAX_REDIRECT_SECONDS && !meta?.closest('noscript') };
}

/** This parser keeps the letter case of an attribute's name, and old pages write `HTTP-EQUIV`. */
const attribute = (element: Element, name: string): string =>
  Array.from(element.attributes).find((each) => each.name.toLowerCase() === name)?.value ?? '';

function baseOf(document: Document, url: URL): URL {
  const written = document.querySelector('base')?.getAttribute('href') ?? '';
  return URL.canParse(written, url) ? new URL(written, url) : url;
}

/** Readability strips classes, and takes a highlighter's `comment` spans for readers' comments. */
function flattenCode(pre: HTMLElement): void {
  const holders = [pre.querySelector('code'), pre, pre.parentElement, pre.parentElement?.parentElement];
  const languages = holders.map(
    (holder) =>
      holder?.getAttribute('data-language') ??
      holder?.getAttribute('data-lang') ??
      LANGUAGE_CLASS.exec(holder?.className ?? '')?.[1],
  );
  pre.setAttribute('data-language', languages.find((name) => name && /^[\w+#-]+$/.test(name)) ?? '');
  for (const element of pre.querySelectorAll('button, .linenos, .lineno')) element.remove();
  for (const lineBreak of pre.querySelectorAll('br')) lineBreak.replaceWith('\n');
  for (const line of pre.querySelectorAll('div'))
    if (!line.textContent.endsWith('\n') && line.nextSibling?.nodeName === 'DIV') line.append('\n');
  const code = pre.textContent;
  pre.textContent = code;
}

/** Sphinx sets an API's classes and functions as terms of a list. Each heads what follows it, a member below its class. */
function headSignature(term: Element): void {
  const isMember = term.parentElement?.closest('dd');
  const heading = term.ownerDocument.createElement(isMember ? 'h6' : 'h5');
  term.querySelector('.viewcode-link')?.remove();
  heading.textContent = term.textContent.replace(/\s+/g, ' ').trim();
  term.replaceWith(heading);
}

/** Returns their targets. */
function resolveLinks(document: Document, url: URL): string[] {
  const base = baseOf(document, url);
  const targets = new Set<string>();
  for (const link of document.querySelectorAll('a[href]')) {
    const href = link.getAttribute('href') ?? '';
    const target = !href.startsWith('#') && URL.canParse(href, base) ? new URL(href, base).href : '';
    if (/^(https?|mailto):/.test(target) && link.textContent.trim()) link.setAttribute('href', target);
    else link.removeAttribute('href');
    if (target) targets.add(target);
  }
  return [...targets];
}

function withRules(turndown: Turndown): Turndown {
  // A model reads `snake_case` better than its escaped form.
  turndown.escape = (text) => text;
  return turndown
    .addRule('code', {
      filter: 'pre',
      replacement: (_, pre) => `\n\n${fenced(pre.textContent, pre.getAttribute('data-language') ?? '')}\n\n`,
    })
    .addRule('image', {
      filter: 'img',
      replacement: (_, image) => (image.getAttribute('alt') ? `[image: ${image.getAttribute('alt')}]` : ''),
    })
    .addRule('meaningful', {
      // Markdown has no form for these, and without one 2<sup>10</sup> reads as 210.
      filter: ['sup', 'sub', 'del', 's'],
      replacement: (content, { localName }) => content && `<${localName}>${content}</${localName}>`,
    })
    .use(tableRules);
}
