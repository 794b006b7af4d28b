import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { useEditor } from './support/editor';

const RULES = '# Shop\n\nPrices are in `src/prices.ts`.\n\nRun `npm run gone`.\n';
// A git that waits for as long as the file `held` exists.
const bin = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-git-'));
const [git, held] = [path.join(bin, 'git'), path.join(bin, 'held')];
const hasShell = process.platform !== 'win32';
if (hasShell)
  fs.writeFileSync(
    git,
    `#!/bin/sh\nwhile [ -e '${held}' ]; do touch '${held}.waiting'; sleep 0.1; done\nexec git "$@"\n`,
    { mode: 0o755 },
  );
afterAll(() => fs.rmSync(bin, { recursive: true }));

const editor = useEditor({
  git: true,
  settings: { 'git.path': git },
  files: {
    'AGENTS.md': RULES,
    'package.json': '{"scripts": {"test": "vitest"}}',
    'src/prices.ts': 'export const price = 1;\n',
  },
});
beforeAll(() => {
  editor.git('add', '-A');
  editor.git('commit', '-qm', 'First', '--allow-empty');
  editor.git('mv', 'src/prices.ts', 'src/tariffs.ts');
  editor.git('commit', '-qm', 'Rename');
});
beforeEach(() => editor.reset());

const problems = (file) =>
  expect.poll(async () =>
    (await editor.diagnostics(file)).flatMap(({ code, line }) => (code === 'rule.unseen' ? [] : `${code}:${line}`)),
  );

it('underlines rot, and its quick fixes write the new path and the silencing comment', async () => {
  await editor.open('AGENTS.md');
  await problems('AGENTS.md').toEqual(['rule.stale:3', 'rule.stale:5']);
  await editor.quickFix(3, 'Change to src/tariffs.ts', 'src/');
  await problems('AGENTS.md').toEqual(['rule.stale:5']);
  await editor.quickFix(5, 'Silence rule.stale', 'gone');
  await problems('AGENTS.md').toEqual([]);
  expect(await editor.text()).toBe(
    '# Shop\n\nPrices are in `src/tariffs.ts`.\n\nRun `npm run gone`. <!-- hermes-disable-line rule.stale -->\n',
  );
});

it.runIf(hasShell)('underlines stay while a slow check runs again', async () => {
  await problems('AGENTS.md').toEqual(['rule.stale:3', 'rule.stale:5']);
  fs.writeFileSync(held, '');
  onTestFinished(() => fs.rmSync(held, { force: true }));
  // A new file makes the check list the project again.
  editor.write('src/new.ts', '');
  await expect.poll(() => fs.existsSync(`${held}.waiting`)).toBe(true);
  await editor.edit('AGENTS.md', `${RULES.replace('gone', 'test')}@lost.md\n`);
  await problems('AGENTS.md').toEqual(['file.missing:6', 'rule.stale:3', 'rule.stale:5']);
  fs.rmSync(held);
  await problems('AGENTS.md').toEqual(['file.missing:6', 'rule.stale:3']);
});

it('a glob stops being unmatched when a file for it appears', async () => {
  editor.write('.cursor/rules/go.mdc', '---\nglobs: *.go\n---\nGO\n');
  await problems('.cursor/rules/go.mdc').toEqual(['rule.unmatched:2']);
  editor.write('cmd/main.go', '');
  await problems('.cursor/rules/go.mdc').toEqual([]);
});

it('moves a misplaced rule to where it loads, with its links and includes, and back on undo', async () => {
  const rule = (up) => `---\nalwaysApply: true\n---\n[Prices](${up}src/tariffs.ts)\n@${up}package.json\n`;
  editor.write('README.md', '[Style](.cursor/style.mdc)\n');
  editor.write('.cursor/style.mdc', rule('../'));
  await problems('.cursor/style.mdc').toEqual(['rule.misplaced:1']);
  await editor.open('.cursor/style.mdc');
  await editor.quickFix(1, 'Move to .cursor/rules/style.mdc', '-');
  expect(await editor.notification('the move updated')).toContain('README.md');
  expect(editor.read('.cursor/rules/style.mdc')).toBe(rule('../../'));
  expect(editor.read('README.md')).toBe('[Style](.cursor/rules/style.mdc)\n');
  await problems('.cursor/style.mdc').toEqual([]);

  await editor.open('.cursor/rules/style.mdc');
  await editor.execute('undo');
  await expect.poll(() => editor.read('.cursor/style.mdc')).toBe(rule('../'));
  await expect.poll(() => editor.read('README.md')).toBe('[Style](.cursor/style.mdc)\n');
  editor.remove('.cursor/style.mdc');
});

it('moves a skill with its folder', async () => {
  const file = '.claude/skill/ship/SKILL.md';
  editor.write(file, '---\nname: deploy\ndescription: Ships.\n---\n[Run](run.sh)\n');
  editor.write('.claude/skill/ship/run.sh', 'true\n');
  await problems(file).toEqual(['rule.misplaced:1']);
  await editor.open(file);
  await editor.quickFix(1, 'Move to .claude/skills/deploy', '-');
  await expect.poll(() => editor.read('.claude/skills/deploy/run.sh')).toBe('true\n');
  expect(editor.read('.claude/skills/deploy/SKILL.md')).toContain('[Run](run.sh)');
});

it("on the page, a click never reaches the fix of a problem that has just taken another's place", async () => {
  const rules = (...names) => names.map((name) => `Run \`npm run ${name}\`.\n`).join('');
  const list = editor.contextPage.getByRole('region', { name: 'Problems', exact: true });
  const fixOf = (name) =>
    list
      .getByRole('listitem')
      .filter({ hasText: `"${name}"` })
      .getByRole('button', { name: 'Silence' });
  await editor.edit('AGENTS.md', rules('first', 'second', 'third', 'fourth'));
  await editor.command('Hermes: Show Project Context');
  const change = (line) =>
    editor.evaluate(
      (vscode, path, line) => {
        const edit = new vscode.WorkspaceEdit();
        edit.replace(vscode.Uri.file(path), new vscode.Range(line, 0, line, 99), 'Done.');
        return vscode.workspace.applyEdit(edit);
      },
      editor.path('AGENTS.md'),
      line,
    );

  // The list changes between the press and the release.
  await fixOf('first').hover();
  await editor.page.mouse.down();
  await change(0);
  await fixOf('first').waitFor({ state: 'detached' });
  await editor.page.mouse.up();

  // It changes just before the press. The click is made in the page, since a busy machine would make it late.
  await fixOf('second').hover();
  await fixOf('second').evaluate((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    const watcher = new MutationObserver(() => {
      if (button.isConnected) return;
      watcher.disconnect();
      const below = document.elementFromPoint(x + width / 2, y + height / 2).closest('button');
      document.body.dataset.clicked = below.closest('li').textContent;
      below.dispatchEvent(new MouseEvent('click', { detail: 1, bubbles: true }));
    });
    watcher.observe(document.body, { childList: true, subtree: true, characterData: true });
  });
  await change(1);
  await expect.poll(() => editor.contextPage.locator('body').getAttribute('data-clicked')).toContain('"third"');

  await fixOf('fourth').click();
  await expect.poll(() => editor.text('AGENTS.md')).toContain('fourth`. <!--');
  expect((await editor.text('AGENTS.md')).match(/hermes-disable/g)).toHaveLength(1);
});

it('Create .hermes.md offers to add to AGENTS.md, or else points to it', async () => {
  await editor.command('Hermes: Create .hermes.md');
  expect(await editor.dialog('Add to AGENTS.md')).toContain('no longer AGENTS.md.');
  await expect.poll(() => editor.text('AGENTS.md')).toMatch(/^# Shop[^]*gone`\.\n\nWritten in[^]*`npm run test`/);
  expect(() => editor.read('.hermes.md')).toThrow();
  const once = await editor.text('AGENTS.md');
  await editor.command('Hermes: Create .hermes.md');
  await editor.dialog('Add to AGENTS.md');
  await editor.notification('already has every part');
  expect(await editor.text('AGENTS.md')).toBe(once);

  await editor.reset();
  await editor.command('Hermes: Create .hermes.md');
  await editor.dialog('Create');
  await expect.poll(() => editor.read('.hermes.md')).toContain('The rules in `AGENTS.md` apply too.');
  expect(editor.read('AGENTS.md')).toBe(RULES);
});

it('the top of the page leads to the problems, where one click makes the certain corrections', async () => {
  const rules = (name) =>
    `Prices are in \`src/${name}.ts\`.\n\nKeep \`src/${name}.ts\` sorted.\n\nRun \`npm run gone\`.\n`;
  await editor.edit('AGENTS.md', rules('prices'));
  await editor.command('Hermes: Show Project Context');
  const list = editor.contextPage.getByRole('region', { name: 'Problems', exact: true });
  await list.getByRole('button', { name: /^Problems/ }).press('Enter');
  await editor.contextPage.getByRole('button', { name: /^\d+ problems$/ }).press('Enter');
  await expect.poll(() => list.locator('code').allInnerTexts()).toContain('src/tariffs.ts');
  const correct = list.getByRole('button', { name: 'Make the 2 corrections that are certain' });
  // The second click comes before the first has had its effect.
  await correct.evaluate((button) => (button.click(), button.click()));
  await correct.waitFor({ state: 'detached' });
  await expect.poll(() => editor.text('AGENTS.md')).toBe(rules('tariffs'));
  expect(editor.read('AGENTS.md')).toBe(RULES);
});
