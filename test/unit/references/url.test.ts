import v8 from 'node:v8';
import vm from 'node:vm';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isLocalHost } from '../../../src/node/web/addresses';
import { needsApproval } from '../../../src/node/web/download';
import { convertPage } from '../../../src/node/web/markdown';
import { createWeb } from '../../../src/node/web/web';
import { startWebServer } from '../../support/webServer';
import { diskProject } from '../support/diskProject';
import { expandIn, keyLine, privateKey } from './support';

const typed = (type, body, headers = {}) => [200, { 'content-type': type, ...headers }, body];
const redirect = (location) => [302, { location }];
const refresh = (content) => typed('text/html', `<meta http-equiv="refresh" content="${content}"><p>Moved`);
const prose = `<p>${'Trams leave the depot at dawn, and return at dusk. '.repeat(20)}</p>`;

async function serve(routes) {
  const server = await startWebServer(routes);
  onTestFinished(server.close);
  return server;
}

/** Attaches `/` of a server that is approved unless the options say otherwise. */
async function attach(
  routes,
  { approved = true, timeLimit = undefined, workerFile = './dist/pageWorker.js', ...rest } = {},
) {
  const server = await serve(routes);
  const web = createWeb((origin) => approved && origin === server.origin, {
    timeLimit,
    workerFile,
  });
  return { ...server, ...(await expandIn({}, `@url:${server.origin}/`, { web, ...rest })) };
}

describe('@url', () => {
  it.each([
    ['JSON as it is', typed('application/json', '{"a": "<b>"}'), '{"a": "<b>"}'],
    ['text as it is', typed('text/plain', '<p>a_b</p>'), '<p>a_b</p>'],
    ['the charset of the header', typed('text/plain; charset=Shift_JIS', iconv.encode('電車', 'sjis')), '電車'],
    [
      'the charset of the page',
      typed('text/html', iconv.encode('<meta charset="koi8-r"><p>Привет', 'koi8-r')),
      'Привет',
    ],
    ['Latin-1 as browsers read it', typed('text/plain; charset=iso-8859-1', Buffer.from([0x93, 0xe9, 0x94])), '“é”'],
    ['a byte order mark over the header', typed('text/plain; charset=iso-8859-1', '\ufeffé'), 'é'],
    ['an unknown charset as UTF-8', typed('text/plain; charset=nonsense', 'é'), 'é'],
    ['a compressed body', typed('text/plain', gzipSync('small'), { 'content-encoding': 'gzip' }), 'small'],
  ])('reads %s', async (_, route, content) => {
    expect(await attach({ '/': route })).toMatchObject({ contents: [content], codes: [] });
  });

  it.each([
    ['HTTP 404', [404]],
    ['needs a login', [403]],
    ['over 5 MB', typed('text/plain', gzipSync('a'.repeat(5 * 1024 * 1024 + 1)), { 'content-encoding': 'gzip' })],
    ['application/pdf, not text', typed('application/pdf', '%PDF-1.7')],
    ['other than a plain web address', redirect('data:text/plain,a')],
    ['other than a plain web address', refresh('0; url=data:text/plain,a')],
    ['span too many cells', typed('text/html', '<main><table><tr><td colspan=999999999>a</table></main>')],
    ['until its scripts run', typed('text/html', '<html><body><div></div><script>draw()</script></body></html>')],
  ])('fails with "%s"', async (words, route) => {
    const { problems } = await attach({ '/': route });
    expect(problems).toMatchObject([{ code: 'reference.failed', message: expect.stringContaining(words) }]);
  });

  it.each([
    ['for (;;);', 'it arrived, but was not converted to text within 2 s'],
    ['throw Object.assign(new Error("No room"), { code: "ERR_OOM" })', 'it could not be converted to text (No room)'],
  ])('does not blame the network for a converter that does `%s`', async (code, words) => {
    const workerFile = `${diskProject({ 'worker.cjs': code }, { repository: false }).root}/worker.cjs`;
    expect((await attach({ '/': typed('text/html', prose) }, { timeLimit: 2000, workerFile })).text).toContain(words);
  });

  it('gives up on a body that never ends, also when garbage is collected meanwhile', async () => {
    v8.setFlagsFromString('--expose-gc');
    const collecting = setInterval(vm.runInNewContext('gc'), 50);
    onTestFinished(() => clearInterval(collecting));
    expect((await attach({ '/': 'hang' }, { timeLimit: 200 })).text).toContain('did not arrive within 0.2 s');
  });

  it.each([
    [5, []],
    [6, ['reference.failed']],
  ])('follows five redirects and no more (%i)', async (hops, codes) => {
    const routes = Object.fromEntries(Array.from({ length: hops }, (_, n) => [`/${n || ''}`, redirect(`/${n + 1}`)]));
    expect((await attach({ ...routes, [`/${hops}`]: typed('text/plain', 'end') })).codes).toEqual(codes);
  });

  it('asks before it contacts a local address', async () => {
    const { problems, requested, origin } = await attach({}, { approved: false });
    expect(problems).toMatchObject([{ code: 'file.untrusted', fixes: [{ kind: 'approveUrl', origin }] }]);
    expect(requested).toEqual([]);
  });

  it('follows a meta refresh, and counts it among the redirects', async () => {
    expect((await attach({ '/': refresh('0; url=/b'), '/b': typed('text/plain', 'end') })).contents).toEqual(['end']);
    const circle = await attach({ '/': refresh('0; url=/b'), '/b': redirect('/') });
    expect([circle.requested.length, circle.text]).toEqual([6, expect.stringContaining('more than 5 times')]);
  });

  it.each([
    ['a redirect', redirect],
    ['a meta refresh', (to) => refresh(`0; url=${to}`)],
  ])('asks again when %s leads to another local origin', async (_, leadingTo) => {
    const other = await serve({});
    const { problems } = await attach({ '/': leadingTo(`${other.origin}/`) });
    expect(problems[0].fixes).toEqual([{ kind: 'approveUrl', origin: other.origin }]);
    expect(other.requested).toEqual([]);
  });

  it('fetches nothing for a draft', async () => {
    const result = await attach({}, { isDraft: true });
    expect(result).toMatchObject({
      requested: [],
      codes: [],
      attachments: [{ state: 'inactive', note: 'Fetched on sending' }],
    });
  });

  it('hides secrets', async () => {
    const { text, codes } = await attach({ '/': typed('text/plain', privateKey()) });
    expect(text).not.toContain(keyLine(3));
    expect(codes).toEqual(['secret.redacted']);
  });

  it.each([
    ['a.example/b#c', ['https://a.example/b']],
    ['localhost:3000/a', ['http://localhost:3000/a']],
    ['file:///a.txt', []],
    ['/a.txt', []],
    ['https://me:pw@a.example', []],
  ])('reads the address %s', async (written, expected) => {
    const asked = [];
    const read = async ({ href }) => (asked.push(href), { url: href, text: 'a', language: '' });
    const { codes } = await expandIn({}, `@url:${written}`, { web: { read } });
    expect([asked, codes]).toEqual([expected, expected.length > 0 ? [] : ['reference.invalid']]);
  });
});

describe('a host', () => {
  const local =
    '127.0.0.1 2130706433 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 [::1] [fe80::1] [fd00::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] localhost app.localhost. mixed.example';
  const addresses = { 'mixed.example': ['11.0.0.1', '10.0.0.1'], 'public.example': ['11.0.0.1'] };
  const isLocal = (host) => isLocalHost(new URL(`http://${host}`).hostname, async (name) => addresses[name]);

  it('whose name is unknown fails, but behind a proxy is left to the user', async () => {
    const rules = { isApproved: () => false, lookUp: () => Promise.reject(new Error('unknown')) };
    const judge = (hasProxy) => needsApproval(new URL('https://a.example'), { ...rules, hasProxy });
    await expect(judge(false)).rejects.toThrow('unknown');
    expect(await judge(true)).toBe(true);
  });

  it.each(local.split(' '))('%s is local', async (host) => expect(await isLocal(host)).toBe(true));
  it.each(['11.0.0.1', '172.32.0.1', '[2a00::1]', '[64:ff9b::b00:1]', 'public.example'])('%s is public', async (host) =>
    expect(await isLocal(host)).toBe(false),
  );
});

describe('a page', () => {
  const convert = (html) => convertPage(html, new URL('https://a.example/docs/'));
  const markdown = async (html) => (await convert(html)).markdown;

  it.each(['main', 'article'])('gives its %s with the title, links, tables and code languages', async (tag) => {
    const text =
      await markdown(`<!doctype html><html><head><title>Trams</title></head><body><nav>MENU</nav><${tag}>${prose}
      <p>See <a href="../fares">fare_table</a>.<script>RUN()</script></p>
      <pre><code class="language-ts"><span class="comment">// a &lt;b&gt;</span>\n  go();</code></pre>
      <div class="highlight-python"><div class="highlight"><pre>\`\`\`<br>x</pre></div></div>
      <table><thead><tr><th>Line</th><th>Stops</th></tr></thead><tbody><tr><td><code>a|b</code></td><td>9</td></tr></tbody></table>
      </${tag}><footer>LEGAL</footer></body></html>`);
    expect(text).toMatch(/^# Trams\n\nTrams leave/);
    expect(text).toContain('[fare_table](https://a.example/fares)');
    expect(text).toContain('```ts\n// a <b>\n  go();\n```');
    expect(text).toContain('````python\n```\nx\n````');
    expect(text).toContain('| Line | Stops |\n| --- | --- |\n| `a\\|b` | 9 |');
    expect(text).not.toMatch(/MENU|RUN|LEGAL/);
  });

  it.each([
    [`<META HTTP-EQUIV="Refresh" CONTENT="5;URL='../new'">Moved`, { location: 'https://a.example/new' }],
    ['<base href="/v2/"><meta http-equiv=refresh content="0, new">', { location: 'https://a.example/v2/new' }],
    ['<noscript><meta http-equiv=refresh content="0;url=a"></noscript>', { location: 'https://a.example/docs/a' }],
    ['<noscript><meta http-equiv=refresh content="0;url=a"></noscript>Text', { markdown: 'Text' }],
    ['<meta http-equiv=refresh content="1800;url=/logout">Text', { markdown: 'Text' }],
    ['<meta http-equiv=refresh content="5">Text', { markdown: 'Text' }],
    ['<meta http-equiv=refresh content="5;url=/docs/#top">Text', { markdown: 'Text' }],
    ['<!-- <meta http-equiv=refresh content="0;url=a"> -->Text', { markdown: 'Text' }],
  ])('redirects or stays: %s', async (html, expected) => expect(await convert(html)).toMatchObject(expected));

  it('has its streamed parts in their places, without what stood in for them', async () => {
    const slot = (n) => `<!--$?--><template id="B:${n}"></template><!--$--><p>Loading</p><!--/$-->…<!--/$-->`;
    const html = `<body><main><p>One</p>${slot(0)}<p>Five</p><p hidden>Unseen</p></main>
      <div hidden id="S:0"><p>Two</p>${slot('a')}<template id="P:2"></template></div>
      <div hidden id="S:2"><p>Four</p></div><div hidden id="S:a"><p>Three</p></div></body>`;
    expect(await markdown(html)).toBe('One\n\nTwo\n\nThree\n\nFour\n\nFive');
  });

  it.each([
    `<div role=tablist><button role=tab id=a>npm</button><button role=tab aria-controls=q>yarn</button></div>
     <div role=tabpanel aria-labelledby=a><pre>npm i</pre></div>
     <div role=tabpanel id=q class=hidden aria-hidden=true style="display:none"><pre>yarn add</pre></div>`,
    `<ul role=tablist><li role=tab>npm</li><li role=tab>yarn</li></ul>
     <div><div role=tabpanel><pre>npm i</pre></div><div role=tabpanel hidden><pre>yarn add</pre></div></div>`,
  ])('gives every tab under its name (%#)', async (tabs) => {
    for (const tag of ['main', 'article'])
      expect(await markdown(`<${tag}>${prose}${tabs}</${tag}>`)).toContain(
        'npm:\n\n```\nnpm i\n```\n\nyarn:\n\n```\nyarn add\n```',
      );
  });

  it.each([
    ['<p>2<sup>10</sup> H<sub>2</sub>O <del>9</del>5', '2<sup>10</sup> H<sub>2</sub>O <del>9</del>5'],
    [
      '<table><caption>Fares</caption><tr><th colspan=2>Line<th>Fare<tr><td rowspan=2>A<td>day<td rowspan=0>1<tr><td>night<tr><td><td>x</table>',
      'Fares\n\n| Line | Line | Fare |\n| --- | --- | --- |\n| A | day | 1 |\n| A | night | 1 |\n|  | x | 1 |',
    ],
    [
      '<table><thead><tr><th rowspan=9>a</th></tr></thead><tbody><tr><td>b</td><td>c</td></tr></tbody></table>',
      '| a |\n| --- | --- |\n| b | c |',
    ],
    ['<table><tr><td><h2>Part</h2></td><td><pre>a\nb</pre></td></tr></table>', '## Part\n\n```\na\nb\n```'],
  ])('keeps the meaning of %s', async (html, expected) =>
    expect(await markdown(`<main>${html}</main>`)).toBe(expected),
  );

  it('is not reduced to one of its sections', async () => {
    const sections = ['fares', 'related-lines', 'extra-stops'].map(
      (id) => `<div id="${id}">${prose}<p>${id}</p></div>`,
    );
    expect(await markdown(sections.join(''))).toMatch(/fares[^]*related-lines[^]*extra-stops/);
  });

  it('counts the paragraphs that a guess at its main text leaves out', async () => {
    const article = `<article>${prose.repeat(3)}</article>`;
    const text = await markdown(`${article}<div class="sidebar"><p>Night fares differ.</p><p>Ask us.</p></div>`);
    expect(text).not.toContain('Night fares');
    expect(text).toMatch(/\[Left out: 2 paragraphs [^\n]*\]$/);
    expect(await markdown(article)).not.toContain('Left out');
  });

  // Quadratic work on this many rows would outlast the limit on a fetch.
  it('converts a long table', async () => {
    const text = await markdown(`<main><table>${'<tr><td>a</td><td>b</td></tr>'.repeat(10_000)}</table></main>`);
    expect(text.split('| a | b |')).toHaveLength(10_001);
  });

  it.each([
    '<title>T</title><p>Short',
    '<!doctype html><html><head><title>T</title></head><p>Short</html>',
    '<title>T</title><body>Short',
  ])('may leave out tags: %s', async (html) => expect(await markdown(html)).toBe('# T\n\nShort'));
});
