import { expect, it } from 'vitest';
import { useEditor } from './support/editor';

const editor = useEditor({
  git: true,
  files: {
    'AGENTS.md': 'SHARED RULES\n',
    'CLAUDE.md': '@AGENTS.md\n',
    'GEMINI.md': '@AGENTS.md\n',
    '.hermes.md': 'Never run `cat .env`.\n',
  },
});

it('tells a copy and a dropped file from one that is read, and lists an imported file once', async () => {
  await editor.command('Hermes: Show Project Context');
  const grid = editor.contextPage.getByRole('region', { name: 'Who reads what', exact: true });
  const firstCell = (name) => grid.getByRole('row', { name }).getByRole('cell').first().textContent();
  expect(await firstCell(/^AGENTS\.md/)).toContain('Always read');
  expect(await firstCell(/^GEMINI\.md/)).toContain('Copy of a file that is read');
  expect(await grid.getByRole('row', { name: /^\.hermes\.md/ }).textContent()).toContain('Cut or dropped');
  await grid.getByRole('button', { name: 'Claude Code' }).click();
  const page = editor.contextPage.locator('body');
  await expect.poll(() => page.innerText()).toContain('Imported by CLAUDE.md');
  expect(await page.innerText()).not.toContain('Hidden by CLAUDE.md');
  await editor.screenshot('context-grid');
});
