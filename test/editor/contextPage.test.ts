import { afterAll, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { writeSession } from '../support/sessionRecords';
import { call, chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 16_000 });
afterAll(() => server.close());

const editor = useEditor({
  git: true,
  settings: settingsFor(server),
  files: {
    'AGENTS.md': 'SHARED RULES <img src=x>\n@docs/style.md\n@docs/nameing.md\n',
    'CLAUDE.md': 'CLAUDE RULES\n',
    'docs/style.md': 'STYLE RULES\n',
    'docs/naming.md': 'NAMING RULES\n',
    '.cursor/rules/ui.mdc': '---\nglobs: *.tsx\n---\nUI RULES\n',
    'app.tsx': 'export const fare = 250;\n',
    '.claude/skills/ship/SKILL.md': '---\nname: ship\ndescription: For releases.\n---\nTAG FIRST\n',
    '.claude/commands/review.md': '---\ndescription: Review a file\n---\nReview @$0 after !`git status`.\n',
  },
});
const { turns, ended, enter } = chatIn(editor);

const region = (name) => editor.contextPage.getByRole('region', { name, exact: true });
const exactText = () => expect.poll(() => region('Exact text').innerText());
const activeFile = () => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.uri.path);

it('lists the sources and the exact text, as text, and follows an edit', async () => {
  await editor.open('CLAUDE.md');
  await editor.command('Hermes: Show Project Context');
  await exactText().toMatch(/CLAUDE RULES[^]*SHARED RULES <img src=x>[^]*STYLE RULES/);
  expect(await region('Sources').innerText()).toMatch(/docs\/style\.md\s+loaded · Included by AGENTS\.md\s+~\d+/);
  expect(await region('Not sent now').innerText()).toContain('No file in play matches *.tsx');
  await editor.execute('workbench.action.focusFirstEditorGroup');
  await editor.edit('CLAUDE.md', 'EDITED RULES\n');
  await exactText().toContain('EDITED RULES');
  await editor.screenshotInEachTheme('context-page');
});

it('opens a source by keyboard', async () => {
  await region('Sources').getByRole('button', { name: 'CLAUDE.md' }).focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await editor.press(key);
  await expect.poll(activeFile).toMatch(/docs\/style\.md$/);
});

it('copies and opens the exact text', async () => {
  const shown = await region('Exact text').locator('pre').textContent();
  await region('Exact text').getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => editor.evaluate((vscode) => vscode.env.clipboard.readText())).toBe(shown);
  await region('Exact text').getByRole('button', { name: 'Open as text' }).click();
  await expect.poll(() => editor.text()).toBe(shown);
});

it("applies a problem's fix", async () => {
  await region('Problems')
    .getByRole('button', { name: /Change to .*naming\.md/ })
    .click();
  await exactText().toContain('NAMING RULES');
  await expect.poll(() => region('Problems').innerText()).not.toContain('file.missing');
  await editor.execute('workbench.action.files.saveAll');
});

it("shows a gap in the grid, and an assistant's view, which survives a reload", async () => {
  const grid = region('Who reads what');
  expect(await grid.getByRole('row', { name: /^AGENTS\.md/ }).textContent()).toContain('Hidden by another file');
  await grid.getByRole('button', { name: 'Claude Code' }).click();
  await exactText().not.toContain('SHARED RULES');
  await editor.screenshot('context-page-claude');
  await editor.reload();
  await expect.poll(() => editor.contextPage.getByRole('status').innerText()).toMatch(/Claude Code.*recorded runs/);
  await exactText().toContain('EDITED RULES');
  await exactText().not.toContain('SHARED RULES');
});

it('reads the records of sessions when their section is opened, and only then', async () => {
  const { home, root } = editor;
  const section = region('Recorded sessions');
  const heading = section.getByRole('button', { name: /^Recorded sessions/ });
  await heading.waitFor();
  // Written after the page has loaded, so a page that had read by itself would not know them.
  const time = Date.now() + 60_000;
  const steps = [
    { read: 'app.tsx', text: 'PRIVATE '.repeat(9000) },
    { read: '<img src=x>.ts', text: 'PRIVATE '.repeat(900) },
    { say: 'PRIVATE '.repeat(2000) },
    { tool: ['hermes-context', 'search_codebase'], text: 'PRIVATE' },
    { edit: 'app.tsx' },
  ];
  const rules = { 'CLAUDE.md': 'PRIVATE rule. '.repeat(900) };
  writeSession(home, 'claude', { id: 'c1a0de00-1', root, time, rules, skills: ['ship'], steps });
  writeSession(home, 'gemini', { id: '9e3141aa-2', root, time });
  await heading.click();
  const table = (name) => section.getByRole('table', { name });
  await expect.poll(() => table('Not loaded').innerText()).toMatch(/ui\.mdc\s+Claude Code edited app\.tsx/);
  expect(await table('Skills never used').innerText()).toContain('ship');
  await heading.evaluate((element) => element.scrollIntoView());
  await editor.screenshot('context-page-sessions');

  await section.getByRole('button', { name: 'c1a0de00' }).click();
  await expect.poll(() => table('Largest files read').innerText()).toContain('<img src=x>.ts');
  expect(await section.innerText()).toMatch(/Fullest window: 33,852 tokens/);
  expect(await section.innerText()).not.toContain('PRIVATE');
  await heading.evaluate((element) => element.scrollIntoView());
  await editor.screenshotInEachTheme('context-page-session');
  await table('Largest files read').getByRole('button', { name: 'app.tsx' }).click();
  await expect.poll(activeFile).toMatch(/app\.tsx$/);

  // The page loads anew after it was hidden, and that is no opening.
  await editor.command('Hermes: Show Project Context');
  await editor.execute('workbench.action.webview.reloadWebviewAction');
  await expect.poll(() => heading.getAttribute('aria-expanded')).toBe('false');
});

it('a command completes, and is sent with its reference and a notice of its shell insert', async () => {
  await editor.openChat();
  await editor.composer.fill('/rev');
  await editor.chat.getByRole('option', { name: /Review a file/ }).waitFor();
  await editor.screenshot('project-command');
  await editor.press('Tab');
  await expect.poll(() => editor.composer.inputValue()).toBe('/review ');
  await enter('/review app.tsx');
  await ended(1);
  expect(server.requests.at(-1).text).toMatch(/Review @app\.tsx after .*not run[^]*fare = 250/);
  expect(await turns().innerText()).toContain('never run: git status');
});

it("the model reads a project's skill and our own", async () => {
  server.reply([call('read_skill', { name: 'ship' })], [call('read_skill', { name: 'theorist' })], ['Shipped.']);
  await enter('Release it');
  await ended(2);
  const [offered, , read] = server.requests.slice(1).map(({ text }) => text);
  expect([offered.includes('For releases.'), offered.includes('TAG FIRST')]).toEqual([true, false]);
  expect(read).toMatch(/TAG FIRST[^]*# Theorist/);
  await editor.screenshot('project-skill');
});
