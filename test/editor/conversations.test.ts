import http from 'node:http';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { hold, startModelServer } from '../support/modelServer';
import { chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 8000 });
afterAll(() => server.close());

const editor = useEditor({
  git: true,
  files: {
    '.hermes.md': '\ufeff---\r\n# Ours\r\ncontext: [] # none yet\r\n---\r\nPrices are whole cents.\r\n',
    'package.json': '{}\n',
    'api/AGENTS.md': 'Version the API.\n',
    'api/schema.sql': 'create table rides;\n',
    'notes.txt': 'Plain notes.\n',
  },
  settings: { ...settingsFor(server), 'hermesContext.theory': 'off' },
});

const button = (name, within = editor.chat) => within.getByRole('button', { name, exact: true });
const { turns, ended, enter } = chatIn(editor);
const draft = () => editor.composer.inputValue();
const output = (name) => editor.chat.getByRole('region', { name: `Output of ${name}` }).innerText();
const row = (title) =>
  editor.chat.getByRole('list', { name: 'Conversations' }).getByRole('listitem').filter({ hasText: title });

async function ask(text, reply = 'OK') {
  const count = await turns().count();
  server.reply([reply]);
  await enter(text);
  await ended(count + 1);
}

async function newChat() {
  await editor.execute('hermesContext.newChat');
  await expect.poll(() => turns().count()).toBe(0);
}

beforeEach(async () => {
  server.reset();
  await editor.reset();
  await editor.openChat();
  await newChat();
  await editor.composer.fill('');
});

it('a pin, the draft and a half-streamed reply survive a reload', async () => {
  await enter('/add api/schema.sql');
  const pause = hold();
  server.reply(['The first half', pause, ' and the second']);
  await enter('Tell me');
  await editor.chat.getByText('The first half').first().waitFor();
  await editor.composer.fill('Still typing');
  await editor.reload();
  pause.release();
  await editor.openChat();
  await ended(1, 'stopped');
  expect(await turns().innerText()).toContain('The first half');
  await expect.poll(draft).toBe('Still typing');
  await button('Unpin @file:api/schema.sql').waitFor();

  editor.write('api/schema.sql', 'create table fares;\n');
  await ask('And @api/schema.sql now?');
  const { text } = server.requests[1];
  expect(text.match(/create table \w+/g)).toEqual(['create table fares']);
  expect(text).toMatch(/Version the API[^]*The first half/);
  await editor.screenshot('conversation-after-reload');
  await button('Unpin @file:api/schema.sql').click();
  await editor.chat.getByRole('list', { name: 'Pins' }).waitFor({ state: 'detached' });
});

it('History reopens, renames, exports and deletes, and @chat attaches', async () => {
  await ask('About otters', 'They hold hands.');
  await newChat();
  await editor.execute('hermesContext.showHistory');
  await row('About otters').hover();
  await button('Rename', row('About otters')).click();
  await editor.chat.getByRole('textbox', { name: 'Title' }).fill('Otters');
  await editor.press('Enter');
  await row('About otters').waitFor({ state: 'detached' });
  await editor.screenshot('conversation-history');
  await row('Otters').getByRole('button').first().click();
  await ended(1);

  await editor.page.locator('.pane-header').getByText('Otters', { exact: true }).waitFor();
  const exported = editor.execute('hermesContext.exportChat');
  await expect.poll(() => editor.quickInput.locator('input[type=text]').inputValue()).toMatch(/Otters\.md$/);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await exported;
  expect(editor.read('Otters.md')).toMatch(/^# Otters\n\n## You\n\nAbout otters[^]*They hold hands\./);

  await newChat();
  await ask('Recall @chat:Otters');
  expect(server.requests[1].text).toContain('They hold hands.');
  await editor.execute('hermesContext.showHistory');
  const first = row(/^Otters/);
  await first.hover();
  await button('Delete', first).click();
  await editor.dialog('Delete');
  await first.waitFor({ state: 'detached' });
  await row('Recall').getByRole('button').first().click();
});

it('Compact is offered when history is dropped, and its summary is sent from then on', async () => {
  for (const name of ['one', 'two', 'three']) await ask(`Question ${name}`, `The answer is ${name}. `.repeat(500));
  await button('Compact').last().waitFor();
  await editor.screenshot('conversation-crowded');
  server.reply(['Half a summary.'], ['The whole summary.']);
  await button('Compact').last().click();
  await ended(4);
  expect(server.requests.at(-1).text).toContain('Half a summary.');
  await ask('Go on');
  expect(server.requests.at(-1).text).toMatch(/Question one[^]*The whole summary\.[^]*Go on$/);
  expect(server.requests.at(-1).text).not.toContain('The answer is');
});

it('/project shows the rules that a pin brings in, until it is dropped', async () => {
  await enter('/read api/schema.sql');
  await button('Unpin @file:api/schema.sql').waitFor();
  await enter('/project');
  const page = () => editor.contextPage.getByRole('main').innerText();
  await expect.poll(page).toContain('Version the API.');
  await enter('/drop');
  await expect.poll(page).not.toContain('Version the API.');
  await enter('/project reload');
  expect(await output('/project')).toContain('read again');
  await enter('/init');
  await editor.notification('already has its .hermes.md');
});

it('Add to Hermes Chat inserts a file, and sharing its pin changes one line of .hermes.md', async () => {
  await editor.chat.getByRole('group', { name: 'Suggestions' }).getByText('package.json').waitFor();
  const before = editor.read('.hermes.md');
  await editor.open('notes.txt');
  await editor.execute('hermesContext.addToChat');
  await expect.poll(draft).toBe('@file:notes.txt ');
  await enter('/add @file:notes.txt ');
  await button('Share with the team').click();
  await expect.poll(() => editor.read('.hermes.md')).toBe(before.replace('[]', '[notes.txt]'));
  await ask('Hello');
  expect(server.requests[0].text.match(/Plain notes/g)).toHaveLength(1);
});

it('@url asks before it fetches a local page, and fetches nothing for a draft', async ({ onTestFinished }) => {
  let fetches = 0;
  const site = http.createServer((_, response) =>
    response.setHeader('content-type', 'text/plain').end(`Visit ${++fetches}`),
  );
  await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => site.close().closeAllConnections());
  const text = `Read @url:http://127.0.0.1:${site.address().port}/`;
  await enter(text);
  await editor.page.getByText('Let Hermes fetch from').waitFor();
  expect(fetches).toBe(0);
  await editor.dialog('Fetch');
  await ended(1);
  expect(server.requests[0].text).toContain('Visit 1');
  await editor.composer.fill(text);
  await editor.chat.getByRole('list', { name: 'Attachments to send' }).getByText('127.0.0.1').waitFor();
  expect(fetches).toBe(1);
});

it('a pin follows a folder that is renamed', async () => {
  await enter('/read api/schema.sql');
  await editor.evaluate(
    (vscode, from, to) => {
      const edit = new vscode.WorkspaceEdit();
      edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
      return vscode.workspace.applyEdit(edit);
    },
    editor.path('api'),
    editor.path('server'),
  );
  await button('Unpin @file:server/schema.sql').click();
});
