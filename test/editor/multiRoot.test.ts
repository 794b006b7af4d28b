import { afterAll, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { call, chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 32_000 });
afterAll(() => server.close());

const editor = useEditor({
  folders: {
    api: { 'src/fares.ts': 'export const baseFare = 250;\n', 'AGENTS.md': 'API RULES\n@lost.md\n' },
    app: {
      'src/Refunds.kt': 'fun refundTicket(price: Int): Int {\n    return price - 40\n}\n',
      'src/Zones.kt': 'fun countZones(): Int {\n    return 6\n}\n',
      'notes.txt': 'old\n',
      'CLAUDE.md': 'APP RULES\n@gone.md\n',
    },
  },
  git: true,
  settings: settingsFor(server),
});
const { button, ended, enter, startAfresh } = chatIn(editor);

it("the page shows one folder's context and problems, and any folder can be chosen", async () => {
  const page = editor.contextPage;
  const textOf = (name) => expect.poll(() => page.getByRole('region', { name, exact: true }).innerText());
  await editor.command('Hermes: Show Project Context');
  await textOf('Exact text').toContain('API RULES');
  await textOf('Problems').toMatch(/^(?![^]*gone\.md)[^]*lost\.md/);
  await page.getByLabel('Folder').selectOption({ label: 'app' });
  await textOf('Exact text').toMatch(/^(?![^]*API RULES)[^]*APP RULES/);
  await textOf('Problems').toMatch(/^(?![^]*lost\.md)[^]*gone\.md/);
  await textOf('Who reads what').toContain('CLAUDE.md');
  await page.getByLabel('As seen by').selectOption({ label: 'Claude Code' });
  await expect.poll(() => page.getByRole('status').innerText()).toContain('started in app');
  await editor.screenshot('context-page-folders');
  await page.getByRole('button', { name: 'Open as text' }).click();
  await expect.poll(() => editor.text()).toMatch(/^# CLAUDE\.md\s+APP RULES/);
});

it('references and tools reach the folder that is not the primary one', async () => {
  editor.write('app/notes.txt', 'edited elsewhere\n');
  await startAfresh();
  server.reply(
    [call('repo_map', { question: 'count the zones' })],
    [call('search_files', { text: 'refundTicket' })],
    ['Done.'],
  );
  await enter('@codebase how is a ticket refunded? @symbol:countZones @diff');
  await ended(1);

  const [first, ...later] = server.requests;
  expect(first.text).toMatch(/In app\/[^]*return price - 40/);
  expect(first.text).toContain('app/src/Zones.kt:1-3');
  expect(first.text).toMatch(/modified: app\/notes\.txt[^]*\+edited elsewhere/);
  expect(later.map(({ body }) => body.messages.findLast(({ role }) => role === 'tool').content)).toEqual([
    expect.stringMatching(/In app\/[^]*return 6/),
    expect.stringContaining('app/src/Refunds.kt:1:'),
  ]);

  await editor.chat.getByText(/files? from @codebase/).click();
  await button('app/src/Refunds.kt:1').click();
  await expect.poll(() => editor.text()).toContain('fun refundTicket');
});
