import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Crawl, CRAWL_LIMITS } from '../../../src/core/references/docs/crawl';
import { fetchSite } from '../../../src/core/references/docs/sites';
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

const TOO_LARGE = plain('a'.repeat(6 * 2 ** 20));

/** An index of `count` sitemaps with one page each. */
const sitemaps =
  (count) =>
  (url, { headers }) => {
    const loc = (path) => `<loc>http://${headers.host}${path}</loc>`;
    if (url === '/v2/sitemap.xml')
      return plain(`<sitemapindex>${Array.from({ length: count }, (_, n) => loc(`/map${n}`)).join('')}`);
    if (url.startsWith('/map')) return plain(`<urlset>${loc(`/v2/of${url}`)}`);
    return url.startsWith('/v2/of/') ? plain(url) : undefined;
  };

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

  it('from the lists that its llms.txt lists, whatever they are called', async () => {
    const { paths, gaps } = await crawl({
      '/v2/llms.txt': plain('# Shop\n\n- [A](a/llms.txt)\n- [B](b/llms-full.txt)\n- [C](c.md)\n- [D](d/llms.txt)'),
      '/v2/a/llms.txt': plain('- [Up](../llms.txt)\n- [One](one.md)'),
      '/v2/a/one.md': plain('One'),
      '/v2/b/llms-full.txt': plain('# Two\nSource: /v2/b/two\n\n# Three\nSource: /v2/b/three\n'),
      '/v2/c.md': plain('# C\n\n- [Four](four.md)'),
      '/v2/four.md': plain('Four'),
      '/v2/d/llms.txt': plain('Not Found'),
    });
    expect([paths, gaps]).toEqual([['/v2/a/one.md', '/v2/b/three', '/v2/b/two', '/v2/c.md', '/v2/four.md'], []]);
  });

  it('with a warning, if all that it has is a list', async () => {
    const { gaps } = await crawl({ '/v2/llms.txt': plain('- [A](/v1/a.md)') });
    expect(gaps).toEqual([expect.stringContaining('Only its list of pages')]);
  });

  it.each([
    ['a web page', `<!-- app -->\n<!DOCTYPE html><html>${'<div></div>'.repeat(500)}`, []],
    ['an error in XML', '<?xml version="1.0"?><Error><Code>NoSuchKey</Code></Error>', []],
    ['an error in JSON', '{"message": "no route"}', []],
    ['an error in Markdown', `# Page Not Found\n\n${'Try the search. '.repeat(500)}`, []],
    ['a list of lists that are gone', '- [A](a/llms.txt)', []],
    ['a stub', 'Coming soon.', ['/v2/llms-full.txt']],
  ])('by its links, if its llms-full.txt is %s', async (_, text, more) => {
    const routes = { '/v2/': page('Home', 'a'), '/v2/a': page('A'), '/v2/llms-full.txt': plain(text) };
    expect(await crawl(routes)).toMatchObject({ paths: ['/v2/', '/v2/a', ...more], gaps: [] });
  });

  it('from a long llms-full.txt alone, though it names no pages', async () => {
    const routes = { '/v2/': page('Home', 'a'), '/v2/a': page('A'), '/v2/llms-full.txt': plain('Text.\n'.repeat(500)) };
    expect((await crawl(routes)).paths).toEqual(['/v2/llms-full.txt']);
  });

  it('by its menus, if it would rather send Markdown without them', async () => {
    const routes = { '/v2/': page('Home', 'a'), '/v2/a': page('A', 'b'), '/v2/b': page('B') };
    const { paths } = await crawl((url, { headers }) =>
      headers.accept.includes('markdown') ? [200, { 'content-type': 'text/markdown' }, '# Text'] : routes[url],
    );
    expect(paths).toEqual(Object.keys(routes));
  });

  it('by the links in its Markdown, if it has no HTML', async () => {
    const { paths, requested } = await crawl({
      '/v2/': plain('See [A](a.md).\n\n```\ncalls[0](code)\n```'),
      '/v2/a.md': plain('See [B].\n\n[B]: b.md'),
      '/v2/b.md': plain('B'),
    });
    expect(paths).toEqual(['/v2/', '/v2/a.md', '/v2/b.md']);
    expect(requested).not.toContain('/v2/code');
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

  it('from all the sitemaps of an index, which make up for an llms-full.txt that is too large', async () => {
    const { paths, gaps } = await crawl((url, request) =>
      url === '/v2/llms-full.txt' ? TOO_LARGE : sitemaps(12)(url, request),
    );
    expect([paths.length, gaps]).toEqual([12, []]);
  });

  it('from a front page that has only links', async () => {
    const home = [200, { 'content-type': 'text/html' }, '<nav><a href="a">A</a></nav>'];
    expect((await crawl({ '/v2/': home, '/v2/a': page('A') })).paths).toEqual(['/v2/a']);
  });

  it('with every section of a page that does not mark its content, but no menu', async () => {
    const section = (id, text) => `<div id="${id}"><h2>${id}</h2><p>${text}</p></div>`;
    const html = `<ul><li><a href="#extra">MENU</a></ul>${section('usual', 'Trams run, by day. '.repeat(99))}${section('extra', 'SURCHARGE')}`;
    const [{ text }] = (await crawl({ '/v2/': [200, { 'content-type': 'text/html' }, html] })).pages;
    expect(text).toMatch(/^## usual[^]*SURCHARGE$/);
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
    [
      'with too large an llms-full.txt',
      { '/v2/': page('Home'), '/v2/llms-full.txt': TOO_LARGE },
      {},
      /for want of \/v2\/llms-full.txt \(it is over 5 MB\)/,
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
    ['only too large', { '/v2/llms-full.txt': TOO_LARGE }, /llms-full.txt \(it is over 5 MB\)/],
    ['overloaded', { '/v2/llms-full.txt': [429], '/v2/llms.txt': plain('[A](a)'), '/v2/a': plain('A') }, /own limit/],
    ['silent', () => 'hang', /did not arrive within 1 s/],
    ['circling', (url) => redirect(`${url}x`), /redirects more than 5 times/],
    [
      'closed to robots',
      { '/robots.txt': plain('User-agent: *\nDisallow: /'), '/v2/': plain('A') },
      /robots.txt forbids/,
    ],
  ])('%s, with none', (_, routes, reason) => expect(crawl(routes, '/v2/', {}, 1000)).rejects.toThrow(reason));

  it('with too many sitemaps', async () => {
    const { pages, gaps } = await crawl(sitemaps(30));
    expect([pages.length, gaps]).toEqual([18, [expect.stringContaining('for want of 12 of its sitemaps')]]);
  });

  it('whose pages fail after they were downloaded', async () => {
    const home = page('Home', ...Array.from({ length: 50 }, (_, n) => `big${n}`));
    const routes = (url) => (url === '/v2/' ? home : url.includes('big') ? TOO_LARGE : undefined);
    const { gaps, requested } = await crawl(routes, '/v2/', { megabytes: 8 });
    expect(gaps[0]).toContain('limit of 8 MB');
    expect(requested.filter((url) => url.includes('big')).length).toBeLessThan(7);
  });

  it('that asks for long pauses', async () => {
    const routes = { '/robots.txt': plain('User-agent: *\nCrawl-delay: 60'), '/v2/': plain('A') };
    await expect(crawl(routes, '/v2/', { seconds: 1 })).rejects.toThrow('60 s between requests');
  });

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

  it('that could not be renewed is not tried again for an hour', async () => {
    const { ask, question, age, routes, requested } = await stored();
    await ask(question);
    await age(8);
    routes['/robots.txt'] = [503];
    await ask(question);
    delete routes['/robots.txt'];
    requested.length = 0;
    expect([(await ask(question)).messages, requested]).toEqual([expect.stringContaining('HTTP 503'), []]);
    vi.setSystemTime(Date.now() + 61 * 60_000);
    onTestFinished(vi.useRealTimers);
    expect((await ask(question)).attachments[0].detail).toBe('just now');
  });

  it('is refreshed even if the clock was ahead when it was made', async () => {
    const { ask, question, age, routes, address, docs, web } = await stored();
    await ask(question);
    await age(-1);
    routes['/llms-full.txt'] = plain('Rounding is HALF-DOWN.');
    await fetchSite(address, docs, web);
    expect((await ask(question)).text).toContain('HALF-DOWN');
  });

  it('need not be waited for when another reading is making it', async () => {
    const { routes, address, docs, web } = await stored();
    const [first, second] = [new AbortController(), new AbortController()];
    routes['/llms-full.txt'] = 'hang';
    const readings = [first, second].map(({ signal }) => fetchSite(address, docs, web, signal));
    second.abort();
    await expect(readings[1]).rejects.toThrow('cancelled');
    first.abort();
    await expect(readings[0]).rejects.toThrow('cancelled');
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
