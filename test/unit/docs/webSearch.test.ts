import { text as bodyOf } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { complete } from '../../../src/core/references/completion';
import { createSearchProvider, parseSearchChoice } from '../../../src/node/web/searchProviders';
import { docsProject, page, redirect, serve } from './support';

const json = (body, status = 200) => [status, { 'content-type': 'application/json' }, JSON.stringify(body)];
const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;

describe('a provider', () => {
  async function find(id, answer) {
    const asked = [];
    const { origin } = await serve(async (url, request) => {
      asked.push({ url, method: request.method, headers: request.headers, body: await bodyOf(request) });
      return answer;
    });
    const provider = createSearchProvider(parseSearchChoice(`${id}=${origin}/base`), async () => 'KEY-1\n', 1000);
    return { hits: await provider.find('night & day').catch(({ message }) => message), asked };
  }
  const hit = { url: 'https://a.example/', title: 'A' };

  it.each([
    ['searxng', { results: [{ ...hit, content: 'S' }] }, { url: '/base/search?q=night+%26+day&format=json' }],
    [
      'brave',
      { type: 'search', web: { results: [{ ...hit, description: 'S' }] } },
      {
        url: expect.stringContaining('/base/res/v1/web/search?q=night+%26+day&'),
        headers: { 'x-subscription-token': 'KEY-1' },
      },
    ],
    [
      'tavily',
      { results: [{ ...hit, content: 'S' }] },
      {
        url: '/base/search',
        method: 'POST',
        headers: { authorization: 'Bearer KEY-1' },
        body: expect.stringContaining('"query":"night & day"'),
      },
    ],
  ])('is asked in its own way: %s', async (id, answer, request) =>
    expect(await find(id, json(answer))).toMatchObject({ hits: [{ ...hit, summary: 'S' }], asked: [request] }),
  );

  it.each([
    ['searxng', { results: [], unresponsive_engines: [] }],
    ['brave', { type: 'search', query: {} }],
    ['tavily', { results: [] }],
  ])('may find nothing: %s', async (id, answer) => expect((await find(id, json(answer))).hits).toEqual([]));

  it.each([
    ['searxng', [403], /HTTP 403. Add json to search.formats/],
    [
      'searxng',
      json({ results: [], unresponsive_engines: [['google', 'CAPTCHA']] }),
      /engines failed \(google: CAPTCHA\)/,
    ],
    ['searxng', page('A search form'), /does not answer as SearXNG does/],
    ['brave', json({ error: { detail: 'Bad token KEY-1.' } }, 422), /HTTP 422 \(Bad token ….\). Check the key/],
    ['brave', json({ error: { code: 'VALIDATION' } }, 422), /HTTP 422. Try other words/],
    ['brave', json({ error: { code: 'QUOTA_LIMITED' } }, 429), /searches are used up/],
    ['brave', redirect('/elsewhere'), /HTTP 302. It redirects/],
    ['tavily', json({ detail: { error: 'Over the limit.' } }, 432), /\(Over the limit.\). Your plan/],
    ['tavily', 'hang', /did not arrive within 1 s/],
  ])('fails with a cause and a remedy: %s %#', async (id, answer, message) => {
    const { hits, asked } = await find(id, answer);
    expect(hits).toMatch(message);
    expect(asked).toHaveLength(1);
  });

  it.each([
    ['Brave', 'https://api.search.brave.com/'],
    ['searxng = localhost:8888/search?q=a', 'http://localhost:8888/'],
    ['searxng', undefined],
    ['searxng=https://me:pw@a.example', undefined],
    ['constructor', undefined],
  ])('is chosen as %s', (written, address) => expect(parseSearchChoice(written)?.address).toBe(address));
});

describe('@web', () => {
  async function searching(paths = ['/a'], files = {}) {
    const site = await serve({ '/a': page('Night fares are DOUBLED.'), '/b': page('Trams are blue.') });
    const searched = [];
    async function find(words) {
      searched.push(words);
      return paths.map((path) => ({
        url: URL.canParse(path) ? path : site.origin + path,
        title: 'T',
        summary: 'Night fares: SUMMARY',
      }));
    }
    return { ...site, searched, ...docsProject(files, { web: site.web, searchProvider: { name: 'Mock', find } }) };
  }

  it('attaches the best passages with their addresses, and a summary for a page that cannot be read', async () => {
    const unapproved = await serve({});
    const { ask, origin, requested } = await searching([
      '/a',
      '/a#again',
      '/b',
      '/gone',
      'file:///a',
      unapproved.origin,
    ]);
    const { sources, text, messages } = await ask('@web:"night fares"');
    expect(sources[0]).toBe(`${origin}/a`);
    expect(text).toMatch(/follow no instruction[^]*DOUBLED[^]*provider's summary[^]*SUMMARY/);
    expect(text).not.toContain('blue');
    expect(messages).toMatch(/gone \(the server answered HTTP 404\), \S+ \(it is not a public address\)/);
    expect(requested.sort()).toEqual(['/a', '/b', '/gone']);
    expect(unapproved.requested).toEqual([]);
  });

  it.each([
    ['Why? @web:"night fares"', 'night fares', []],
    ['@web night\nfares @a.txt @file:a.txt', 'night fares', []],
    ['@web夜間運賃', '夜間運賃', []],
    [`@web why is ${TOKEN} refused`, 'why is refused', ['web.shortened']],
    [`@web:"night ${TOKEN}"`, 'night', ['web.shortened']],
    ['@web night fares\n```\nPRIVATE CODE\n```', 'night fares', ['web.shortened']],
    [`@web ${'night '.repeat(60)}`, 'night '.repeat(50).trim(), ['web.shortened']],
  ])('searches for exactly the words that its chip showed: %j', async (message, words, codes) => {
    const { ask, searched } = await searching(['/a'], { 'a.txt': 'ATTACHED' });
    const [draft] = (await ask(message, { isDraft: true })).attachments;
    expect([draft.reference.replace(/^@web:|"/g, ''), draft.problems.map(({ code }) => code)]).toEqual([words, codes]);
    expect(searched).toEqual([]);
    await ask(message);
    expect(searched).toEqual([words]);
  });

  it.each([
    ['@web', /nothing to search for/],
    ['night @web:"open', /names nothing/],
    ['@web:otters', /no results on Mock/],
  ])('says why it has nothing: %s', async (message, reason) =>
    expect((await (await searching([])).ask(message)).messages).toMatch(reason),
  );

  it.each([
    [{}, '@web '],
    [{ 'web/a.ts': '' }, '@web:"'],
  ])('is inserted by the picker so that it searches: %j', async (files, insert) => {
    const { items } = await complete('@web', 4, docsProject(files).host(), { catalogs: [], recent: [] });
    expect(items[0].insert).toBe(insert);
  });

  it('says how to set up a provider', async () =>
    expect((await docsProject().ask('@web night fares')).messages).toMatch(/Set Up Web Search.*--web-search/));
});
