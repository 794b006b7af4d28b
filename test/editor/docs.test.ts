import { afterAll, beforeEach, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { startWebServer } from '../support/webServer';
import { chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const plain = (body) => [200, { 'content-type': 'text/plain' }, body];
const server = await startModelServer();
const result = await startWebServer({ '/': plain('Night trams run on HOLIDAYS.') });
let isStalled = true;
const site = await startWebServer((url, { headers }) => {
  if (url.startsWith('/res/v1/web/search')) {
    const results = headers['x-subscription-token'] === 'KEY' ? [{ url: `${result.origin}/` }] : [];
    return plain(JSON.stringify({ type: 'search', web: { results } }));
  }
  if (url.endsWith('/llms.txt')) return plain('- [A](a.md)\n- [B](b.md)\n');
  if (url.endsWith('/a.md')) return plain('# Timetable\n\nNight trams run HOURLY.');
  if (url.endsWith('/b.md')) return isStalled ? 'hang' : plain('# Colours\n\nBlue.');
});
afterAll(() => Promise.all([server.close(), site.close(), result.close()]));

const editor = useEditor({
  files: {
    '.hermes.md': `---\ndocs:\n  trams: ${site.origin}/trams/\n---\nBe brief.\n`,
    'manual/a.md': '# Depots\n\nThere are three.\n',
    'package.json': '{"dependencies": {"fares": "^2", "@city/maps": "1"}}',
    'node_modules/fares/package.json': '{"name": "fares", "version": "2.4.1"}',
    'node_modules/fares/README.md': '# Rounding\n\nHALF-EVEN.\n',
  },
  settings: {
    ...settingsFor(server),
    'hermesContext.theory': 'off',
    'hermesContext.webSearch': `brave=${site.origin}`,
  },
});
const { enter, ended, startAfresh } = chatIn(editor);
const chips = () => editor.chat.getByRole('list', { name: 'Attachments to send' });
const lastRequest = () => server.requests.at(-1).text;

beforeEach(startAfresh);

it('the picker offers dependencies, and the chip has the installed version', async () => {
  await editor.composer.pressSequentially('Rounding? @docs:');
  const option = editor.chat.getByRole('option', { name: /fares/ });
  await option.waitFor();
  await editor.screenshot('docs-picker');
  await option.click();
  await chips().getByText('2.4.1').waitFor();
  await editor.composer.press('Enter');
  await ended(1);
  expect(lastRequest()).toContain('HALF-EVEN');
});

it("the project's site is fetched after the user agrees, can be cancelled, and is managed", async () => {
  await enter('When do night trams run? @docs:trams');
  await editor.page.getByText('Fetch this documentation?').waitFor();
  await editor.screenshot('docs-consent');
  expect(site.requested).toEqual([]);
  expect(await editor.dialog('Fetch')).toContain('.hermes.md names this address');
  await editor.page.getByText('Let Hermes fetch from').waitFor();
  await editor.dialog('Fetch');
  await editor.notification('1 of 2 pages');
  await editor.screenshot('docs-progress');
  await editor.notification('Reading', 'Cancel');
  await ended(1);
  expect(lastRequest()).toContain('the reading was cancelled');

  isStalled = false;
  await enter('And now? Night trams @docs:trams');
  await editor.dialog('Fetch');
  await ended(2);
  expect(lastRequest()).toContain('HOURLY');

  const managing = editor.execute('hermesContext.manageDocumentation');
  await editor.quickInput.getByText('2 pages, fetched just now').waitFor();
  await editor.screenshot('docs-manage');
  await editor.pick('trams');
  await editor.pick('Remove the copy');
  await managing;
  await editor.composer.fill('@docs:trams');
  await chips().getByText('read when sent').waitFor();
});

it('Manage Documentation names a site', async () => {
  isStalled = false;
  const managing = editor.execute('hermesContext.manageDocumentation');
  await editor.pick('Add a site');
  await editor.answer(`${site.origin}/buses/`, 'address');
  await editor.answer('buses', 'A name for');
  await editor.dialog('Fetch');
  await managing;
  await editor.notification('@docs:buses has 2 pages');
  await editor.composer.fill('Night trams? @docs:buses');
  await chips().getByText('just now').waitFor();
});

it('Manage Documentation names a folder', async () => {
  const managing = editor.execute('hermesContext.manageDocumentation');
  await editor.pick('Add a folder');
  await editor.pick('manual');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.answer('handbook', 'A name for');
  await managing;
  await enter('@docs:handbook Depots?');
  await ended(1);
  expect(lastRequest()).toContain('Documentation in manual.');
});

it('@web shows its words, and searches with the key that was set up', async () => {
  const settingUp = editor.execute('hermesContext.setUpWebSearch');
  await editor.pick('Brave');
  await editor.answer('KEY', site.origin);
  await settingUp;
  const words = 'When do the night trams run on a public holiday, and do they stop at the depot on the way?';
  await editor.composer.fill(`@docs:fares @web ${words}`);
  await chips().getByText(words).waitFor();
  await editor.screenshot('docs-chips');
  const searches = () => site.requested.flatMap((url) => new URL(url, site.origin).searchParams.get('q') ?? []);
  expect(searches()).toEqual([]);
  await editor.composer.press('Enter');
  expect(await editor.dialog('Fetch')).toContain(result.origin);
  await ended(1);
  expect(searches()).toEqual([words]);
  expect(lastRequest()).toContain('HOLIDAYS');
});
