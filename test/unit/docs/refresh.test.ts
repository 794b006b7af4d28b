import { expect, it } from 'vitest';
import { Crawl, CRAWL_LIMITS } from '../../../src/core/references/docs/crawl';
import { fetchSite } from '../../../src/core/references/docs/sites';
import { docsProject, page, plain, redirect, serve } from './support';

const SITE = {
  '/': page('Home', 'a', 'b'),
  '/a': page('Old A', 'child'),
  '/child': page('Old child'),
  '/b': page('Old B'),
};
const LISTED = { '/llms.txt': plain('[A](a) [B](b)'), '/a': plain('Old A'), '/b': plain('Old B') };

/** Stores the site, changes it, and reads it again. */
async function refreshed(first, changes) {
  let routes = first;
  const { origin, web } = await serve(
    (url, request) => (routes[url] === 'drop' ? (request.socket.destroy(), 'hang') : routes[url]),
    2000,
  );
  const { docs } = docsProject();
  await fetchSite(`${origin}/`, docs, web);
  routes = { ...first, ...changes };
  const { gaps, pageCount } = await fetchSite(`${origin}/`, docs, web);
  const texts = (await docs.store.pagesOf(`${origin}/`)).map(({ text }) => text.trim()).sort();
  expect(pageCount).toBe(texts.length);
  return { texts, gaps: gaps.join(' ') };
}

it.each([[[503]], [[500]], [[403]], [[408]], ['hang'], ['drop']])(
  'a page that fails with %j keeps its text, and the pages behind it are renewed',
  async (failure) => {
    const { texts, gaps } = await refreshed(SITE, { '/a': failure, '/b': page('New B'), '/child': page('New child') });
    expect(texts).toEqual(['Home', 'New B', 'New child', 'Old A']);
    expect(gaps).toMatch(/1 page could not be read.*\/a: .*The earlier text of 1 page is kept/);
  },
);

it.each([
  ['a page answers 429', SITE, { '/a': [429] }, ['Home', 'Old A', 'Old B', 'Old child']],
  ['the front page fails', SITE, { '/': [503] }, ['Home', 'Old A', 'Old B', 'Old child']],
  ['a page fails and another is gone', SITE, { '/a': [503], '/child': [404] }, ['Home', 'Old A', 'Old B']],
  ['a listed page fails', LISTED, { '/a': [502] }, ['Old A', 'Old B']],
  [
    'the list and a page fail',
    LISTED,
    { '/llms.txt': [503], '/a': [503], '/': page('Home') },
    ['Home', 'Old A', 'Old B'],
  ],
  [
    'llms-full.txt fails',
    { '/llms-full.txt': plain('All'), '/': page('Home') },
    { '/llms-full.txt': [503] },
    ['All', 'Home'],
  ],
])('nothing good is lost when %s', async (_, site, changes, expected) => {
  const { texts, gaps } = await refreshed(site, changes);
  expect(texts).toEqual(expected);
  expect(gaps).toContain('is kept');
});

it.each([
  ['answers 404', { '/b': [404] }],
  ['answers 410', { '/b': [410] }],
  ['leads to another', { '/b': redirect('a') }],
  ['is linked from nowhere', { '/': page('Home', 'a') }],
])('a page that %s is dropped', async (_, changes) =>
  expect(await refreshed(SITE, changes)).toEqual({ texts: ['Home', 'Old A', 'Old child'], gaps: '' }),
);

it('pages that the time limit cuts off keep their text', async () => {
  const { origin, web } = await serve({ ...LISTED, '/b': 'hang' });
  const earlier = [{ url: `${origin}/b`, text: 'Old B' }];
  const limits = { ...CRAWL_LIMITS, seconds: 2 };
  const { pages } = await new Crawl(new URL(origin), web, new AbortController().signal, () => {}, limits).run(earlier);
  expect(pages.map(({ text }) => text)).toEqual(['Old A', 'Old B']);
});
