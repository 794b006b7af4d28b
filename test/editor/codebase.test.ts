import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { useEditor } from './support/editor';

const programs = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes git '));
const [ownGit, gitLog] = ['git', 'log'].map((name) => path.join(programs, name));
fs.writeFileSync(ownGit, `#!/bin/sh\necho "$@" >> '${gitLog}'\nexec git "$@"\n`, { mode: 0o755 });
afterAll(() => fs.rmSync(programs, { recursive: true }));

const editor = useEditor({
  files: {
    'src/currency.ts': 'export const toCents = (amount: number) => amount * 100;\n',
    'src/basket.ts': 'import { toCents } from "./currency";\nexport function sumBasket() {\n  return toCents(1);\n}\n',
  },
  git: true,
  settings: { 'git.path': [path.join(programs, 'missing'), ownGit] },
});

const shownMap = async () => {
  await editor.execute('hermesContext.showRepositoryMap');
  return editor.text();
};

it('Show Repository Map opens the map, with the most used file first', async () => {
  await editor.command('Hermes: Show Repository Map');
  await expect.poll(() => editor.text()).toMatch(/```\nsrc\/currency\.ts\n {2}1: export const toCents/);
  await editor.screenshot('repository-map');
});

it('the map follows unsaved text, new files and deletions', async () => {
  await editor.edit('src/basket.ts', 'export function emptyBasket() {}\n');
  await expect.poll(shownMap).toContain('emptyBasket');
  await editor.reset();
  await expect.poll(shownMap).toContain('sumBasket');
  editor.write('src/refund.py', 'def refund(order):\n    pass\n');
  await expect.poll(shownMap).toContain('def refund(order):');
  editor.remove('src/refund.py');
  await expect.poll(shownMap).not.toContain('refund');
});

it("the index runs the git that the editor's git.path names", async () => {
  await shownMap();
  expect(fs.readFileSync(gitLog, 'utf8')).toMatch(/--no-optional-locks .* ls-files/);
});
