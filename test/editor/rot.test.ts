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

it('moves a misplaced rule to where it loads', async () => {
  editor.write('.cursor/style.mdc', '---\nalwaysApply: true\n---\nMOVED RULE\n');
  await problems('.cursor/style.mdc').toEqual(['rule.misplaced:1']);
  await editor.open('.cursor/style.mdc');
  await editor.quickFix(1, 'Move to .cursor/rules/style.mdc', '-');
  await expect.poll(() => editor.read('.cursor/rules/style.mdc')).toContain('MOVED RULE');
  await problems('.cursor/style.mdc').toEqual([]);
});

it('Create .hermes.md offers to add to AGENTS.md, or else points to it', async () => {
  await editor.command('Hermes: Create .hermes.md');
  expect(await editor.dialog('Add to AGENTS.md')).toContain('no longer AGENTS.md.');
  await expect.poll(() => editor.text('AGENTS.md')).toMatch(/^# Shop[^]*gone`\.\n\nWritten in[^]*`npm run test`/);
  expect(() => editor.read('.hermes.md')).toThrow();

  await editor.reset();
  await editor.command('Hermes: Create .hermes.md');
  await editor.dialog('Create');
  await expect.poll(() => editor.read('.hermes.md')).toContain('The rules in `AGENTS.md` apply too.');
  expect(editor.read('AGENTS.md')).toBe(RULES);
});
