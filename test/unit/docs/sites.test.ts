import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Crawl, CRAWL_LIMITS } from '../../../src/core/references/docs/crawl';
import { ReferenceResolver } from '../../../src/core/references/resolve';
import { docsProject, page, plain, redirect, serve } from './support';

async function crawl(routes, path = '/v2/', limits = {}, timeLimit = undefined) {
  const site = await serve(routes, timeLimit);
  const all = { ...CRAWL_LIMITS, ...limits };
  const { signal } = new AbortController();
  const crawled = await new Crawl(new URL(site.origin + path), site.web, signal, () => {}, all).run();
  return { ...site, ...crawled, paths: crawled.pages.map(({ url }) => url.slice(site.origin.length)).sort() };
}

const endless = (url) => (/\/\d*$/.test(url) ? page(`Page ${url}`, ...[1, 2, 3].map((n) => `${url}${n}`)) : undefined);

describe('a site is read', () => {
  it('from its llms-full.txt, by the pages that it names', async () => {
    const full = '---\nurl: /v2/a.md\n---\n# A\nText\n\n# B\nSource: /v2/b\n\n```\nurl: /not\n```\n';
    const { paths, requested } = await crawl({ '/v2/': page('Home', 'c'), '/v2/llms-full.txt': plain(full) });
    expect(paths).toEqual(['/v2/a.md', '/v2/b']);
    expect(requested).not.toContain('/v2/c');
  });

  it('from its llms.txt, below the address only', async () => {
    const routes = {
      '/v2/llms.txt': plain('- [A](a.md): x\n- [B](/v1/b.md)'),
      '/v2/a.md': plain('A'),
      '/v1/b.md': plain('B'),
    };
    expect((await crawl(routes)).paths).toEqual(['/v2/a.md']);
  });

  it('from its sitemaps and links, even if it answers every address with its front page', async () => {
    const { paths, gaps } = await crawl((url, { headers }) => {
      const list = (tag, ...paths) =>
        plain(`<${tag}>${paths.map((path) => `<loc>http://${headers.host}${path}</loc>`).join('')}`);
      const routes = {
        '/sitemap.xml': list('sitemapindex', '/more.xml'),
        '/more.xml': list('urlset', '/v2/a?x=1&amp;y=2', '/v1/old'),
        '/v2/a?x=1&y=2': page('A'),
        '/v2/b': page('B'),
      };
      return routes[url] ?? page('Home', '/v2/b#part', '/v2/index.html', '/v2/logo.png', 'mailto:a@a.example');
    });
    expect([paths, gaps]).toEqual([['/v2/', '/v2/a?x=1&y=2', '/v2/b'], []]);
  });

  it('without a request beside the address, by a link or a redirect', async () => {
    const routes = {
      '/v2': page('Home', '/v2/a', '/v2/dead', '/v2/out', '/v20/a', '/v2/../v1/a'),
      '/v2/a': page('A'),
      '/v2/out': redirect('/v1/b'),
    };
    const { paths, requested, gaps } = await crawl(routes, '/v2');
    expect([paths, gaps]).toEqual([['/v2', '/v2/a'], []]);
    expect(requested.filter((url) => /v1|v20/.test(url))).toEqual([]);
  });

  it('where its address redirects to', async () => {
    const routes = { '/latest/': redirect('/v2/'), '/v2/': page('Home', 'a'), '/v2/a': page('A') };
    expect(await crawl(routes, '/latest/')).toMatchObject({
      paths: ['/v2/', '/v2/a'],
      movedTo: expect.stringMatching(/\/v2\/$/),
    });
  });

  it('as far as its robots.txt allows, redirects too', async () => {
    const { paths, requested, gaps } = await crawl({
      '/robots.txt': plain('User-agent: *\nDisallow: /\n\nUser-agent: hermes-context\nDisallow: /v2/private'),
      '/v2/': page('Home', 'private/a', 'hop'),
      '/v2/hop': redirect('private/b'),
    });
    expect([paths, gaps]).toEqual([['/v2/'], ['Its robots.txt forbids 2 pages.']]);
    expect(requested.join()).not.toContain('private');
  });

  it.each([
    ['', 4],
    ['User-agent: *\nCrawl-delay: 0.001', 1],
  ])('with few requests at once: %j', async (robots, expected) => {
    let [open, most] = [0, 0];
    const links = Array.from({ length: 9 }, (_, n) => `${n}.md`);
    await crawl(async (url) => {
      if (!url.endsWith('.md')) return { '/robots.txt': plain(robots), '/v2/': page('Home', ...links) }[url];
      most = Math.max(most, ++open);
      await sleep(expected > 1 ? 300 : 20);
      open--;
      return plain(url);
    });
    expect(most).toBe(expected);
  });
});

describe('a bad site gives a clear result', () => {
  it.each([
    ['endless', endless, { pages: 12 }, /stopped at the limit of 12 pages/],
    ['large', endless, { megabytes: 0.002 }, /stopped at the limit of 0.002 MB/],
    [
      'slow',
      { '/v2/llms.txt': plain('[A](a) [B](b)'), '/v2/a': plain('A'), '/v2/b': 'hang' },
      { seconds: 2 },
      /limit of 2 s/,
    ],
    [
      'circling',
      { '/v2/': page('Home', 'a'), '/v2/a': redirect('a') },
      {},
      /1 page could not be read.*redirects more than 5/,
    ],
    ['overloaded', (url) => (url === '/v2/1' ? [429] : endless(url)), {}, /own limit on requests/],
  ])('%s, with some pages', async (_, routes, limits, gap) => {
    const { gaps, pages, requested } = await crawl(routes, '/v2/', limits);
    expect(gaps).toEqual([expect.stringMatching(gap)]);
    expect(pages.length).toBeGreaterThan(0);
    expect(pages.length).toBeLessThanOrEqual(limits.pages ?? 40);
    expect(requested.length).toBeLessThan(40);
  });

  it.each([
    ['empty', {}, /HTTP 404/],
    ['failing', () => [503], /HTTP 503/],
    ['silent', () => 'hang', /did not arrive within 1 s/],
    ['circling', (url) => redirect(`${url}x`), /redirects more than 5 times/],
    [
      'closed to robots',
      { '/robots.txt': plain('User-agent: *\nDisallow: /'), '/v2/': plain('A') },
      /robots.txt forbids/,
    ],
  ])('%s, with none', (_, routes, reason) => expect(crawl(routes, '/v2/', {}, 1000)).rejects.toThrow(reason));

  it('leading to a local address that is not approved', async () => {
    const other = await serve({});
    await expect(crawl({ '/v2/': redirect(other.origin) })).rejects.toThrow(`${other.origin}, which is not a public`);
    expect(other.requested).toEqual([]);
  });
});

describe('a copy', () => {
  async function stored(files = undefined) {
    const routes = { '/llms-full.txt': plain('Rounding is HALF-EVEN.') };
    const site = await serve(routes);
    const address = `${site.origin}/`;
    const project = docsProject(files?.(address), { web: site.web });
    const age = async (days) => ((await project.docs.store.copyOf(address)).fetchedAt -= days * 86_400_000);
    return { ...site, ...project, routes, address, age, question: `Rounding? @docs:${address}` };
  }

  it('is made on sending, never for a draft, and then serves both', async () => {
    const { ask, question, requested } = await stored();
    expect((await ask(question, { isDraft: true })).attachments[0].state).toBe('inactive');
    expect(requested).toEqual([]);
    await Promise.all([ask(question), ask(question)]);
    expect(requested.splice(0).filter((url) => url === '/llms-full.txt')).toHaveLength(1);
    for (const isDraft of [true, false]) expect((await ask(question, { isDraft })).text).toContain('HALF-EVEN');
    expect(requested).toEqual([]);
  });

  it('shows its age, is renewed after a week, and serves when the site is gone', async () => {
    const { ask, question, age, routes, close } = await stored();
    await ask(question);
    routes['/llms-full.txt'] = plain('Rounding is HALF-DOWN.');
    await age(3);
    expect((await ask(question)).attachments).toMatchObject([
      { detail: '3 days ago', content: expect.stringContaining('EVEN') },
    ]);
    await age(5);
    expect((await ask(question)).attachments).toMatchObject([
      { detail: 'just now', content: expect.stringContaining('DOWN') },
    ]);
    await age(9);
    await close();
    const { text, messages } = await ask(question);
    expect(text).toContain('HALF-DOWN');
    expect(messages).toMatch(/from 9 days ago, and was not renewed: the connection failed/);
  });

  it('is not replaced by a login page', async () => {
    const { ask, question, age, routes } = await stored();
    await ask(question);
    await age(8);
    Object.assign(routes, { '/llms-full.txt': redirect('/'), '/': page('Log in') });
    expect(await ask(question)).toMatchObject({
      text: expect.stringContaining('HALF-EVEN'),
      messages: expect.stringContaining('less than half'),
    });
  });

  it('is not made when the reading is cancelled', async () => {
    const { ask, question, docs, routes, requested } = await stored();
    routes['/llms-full.txt'] = 'hang';
    const cancelling = new AbortController();
    docs.withProgress = (_, work) => work(() => {}, cancelling.signal);
    const asking = ask(question);
    await expect.poll(() => requested).toContain('/llms-full.txt');
    cancelling.abort();
    expect((await asking).messages).toContain('was cancelled');
    expect(await docs.store.copies()).toEqual([]);
  });

  it.each(['by a name', 'in context:'])('of an address that the repository gives %s needs agreement', async (way) => {
    const { host, address, docs, requested } = await stored((to) => ({
      '.hermes.md': `---\ndocs:\n  fares: ${to}\n---\n`,
    }));
    const written = way === 'by a name' ? { value: 'fares' } : { value: address, origin: { path: '.hermes.md' } };
    const state = async () =>
      (await new ReferenceResolver().resolve([{ kind: 'docs', text: '@docs:x', ...written }], host()))[0].state;
    expect(await state()).toBe('untrusted');
    docs.agrees = async () => false;
    expect([await state(), requested]).toEqual(['untrusted', []]);
    docs.agrees = async (asked, asker) => asked === address && asker === '.hermes.md';
    expect(await state()).toBe('loaded');
  });
});
