import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { CLI, servedProject } from '../serving/support';
import { npmPackage, plain, serve } from './support';

/** The site is served by this process, so a call must not block it. */
const runIn =
  ({ root, env }, more = {}) =>
  (...args) =>
    new Promise((resolve) =>
      execFile(process.execPath, [CLI, ...args], { cwd: root, env: { ...env, ...more } }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, output: stdout + stderr }),
      ),
    );

it('the command line names, refreshes and removes a site, whose copy the server then searches', async () => {
  const routes = { '/llms-full.txt': plain('Rounding is HALF-EVEN.') };
  const site = await serve(routes);
  const project = servedProject(npmPackage('maps', '1.2.3', { 'README.md': 'Routes are SHORTEST.' }));
  const run = runIn(project);
  expect(await run('docs', 'add', 'fares', site.origin)).toMatchObject({
    status: 1,
    output: expect.stringContaining('--allow-local-urls'),
  });
  expect((await run('docs', 'add', 'fares', site.origin, '--allow-local-urls')).output).toMatch(
    /^fares\thttp.*\t1 page, fetched just now/,
  );

  const { call } = await project.connect();
  const search = async (name) => (await call('search_docs', { name, question: 'rounding routes' })).text;
  expect(await search('maps')).toMatch(/maps 1.2.3[^]*SHORTEST/);
  expect(await search('fares')).toContain('HALF-EVEN');
  routes['/llms-full.txt'] = plain('Rounding is HALF-DOWN.');
  await run('docs', 'refresh', 'Fares', '--allow-local-urls');
  expect(await search('fares')).toContain('HALF-DOWN');

  await run('docs', 'remove', 'fares');
  expect(fs.readdirSync(`${project.home}/.local/share/hermes-context/docs`)).toEqual(['names.json']);
  site.requested.length = 0;
  expect(await search(site.origin)).toContain('only the user can fetch');
  expect((await call('attach', { references: `@docs:${site.origin}` })).isError).toBe(true);
  expect((await call('attach', { references: '@web:fares' })).text).toContain('is not served');
  expect(site.requested).toEqual([]);
}, 60_000);

it('the command line takes the search provider from a flag or a variable', async () => {
  const site = await serve((url, { headers }) => {
    if (url === '/a') return plain('Night fares are DOUBLED.');
    const results = headers.authorization === 'Bearer KEY' ? [{ url: `http://${headers.host}/a` }] : [];
    return plain(JSON.stringify({ results }));
  });
  const project = servedProject();
  const args = ['expand', '@web night fares', '--allow-local-urls'];
  const choice = `tavily=${site.origin}`;
  expect((await runIn(project)(...args, '--web-search', choice)).output).toContain('Put it in TAVILY_API_KEY');
  expect((await runIn(project, { HERMES_WEB_SEARCH: choice, TAVILY_API_KEY: 'KEY' })(...args)).output).toContain(
    'DOUBLED',
  );
  expect((await runIn(project)(...args, '--web-search', 'otter')).status).toBe(2);
}, 60_000);

it('check reports an entry of docs: that names nothing', () => {
  const { run } = servedProject({ '.hermes.md': '---\ndocs:\n  - https://a.example/\n---\nRules\n' });
  expect(run(['check']).stderr).toMatch(/\.hermes\.md:3: warning frontmatter.invalid .*NAME: ADDRESS/);
});
