import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 16_000 });
afterAll(() => server.close());

const SECRET = `ghp_${'aB3dE6gH9'.repeat(4)}`;
const RULES = `# Fares

- Round with \`roundFare()\`.
- Split with \`splitFare()\`.
- The client is \`src/client.ts\`.
- Zones are in \`src/zones/\`.
- Mind \`retryBudget\`.
`;
const body = (name) => `export function ${name}(cents: number): number {\n  return Math.round(cents);\n}\n`;
const FARES = `export const base = 250;\n\n${body('roundFare')}\n${body('splitFare')}`;

const editor = useEditor({
  git: true,
  settings: settingsFor(server),
  files: {
    'AGENTS.md': RULES,
    'package.json': '{"scripts": {"test": "vitest"}}',
    'src/fares.ts': FARES,
    'src/client.ts': `export const token = '${SECRET}';\n`,
    'src/zones/north.ts': 'export const north = 1;\n',
  },
});
const { ended } = chatIn(editor);
beforeAll(() => {
  editor.git('add', '-A');
  editor.git('commit', '-qm', 'First', '--allow-empty');
});
beforeEach(() => editor.reset());

const stale = () =>
  expect.poll(async () =>
    (await editor.diagnostics('AGENTS.md')).flatMap(({ code, message }) => (code === 'rule.stale' ? message : [])),
  );

async function pointAt(text) {
  const span = editor.page.locator('.editor-instance .view-line span span').filter({ hasText: text }).first();
  const { x, y, width, height } = await span.boundingBox();
  await editor.page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
  return span;
}

it('the hover shows a definition, a file without its secret, and a folder', async () => {
  await editor.open('AGENTS.md');
  await expect
    .poll(() => editor.hover('AGENTS.md', 'roundFare'))
    .toBe(`**src/fares.ts:3**\n\n\`\`\`ts\n${body('roundFare')}\`\`\``);
  const client = await editor.hover('AGENTS.md', 'src/client.ts');
  expect([client.includes('export const token'), client.includes(SECRET)]).toEqual([true, false]);
  expect(await editor.hover('AGENTS.md', 'src/zones')).toContain('north.ts');
  expect(await editor.hover('AGENTS.md', 'retryBudget')).toBe('');
  await pointAt('roundFare');
  await editor.page.locator('.monaco-hover').filter({ hasText: 'Math.round' }).waitFor();
  await editor.screenshot('claim-hover');
});

it('Ctrl-click goes to a definition, and shows a folder in the Explorer', async () => {
  await editor.open('AGENTS.md');
  await (await pointAt('splitFare')).click({ modifiers: ['ControlOrMeta'] });
  const cursor = () =>
    editor.evaluate(({ window: { activeTextEditor: active } }) => [
      active?.document.uri.fsPath,
      active?.selection.active.line,
    ]);
  await expect.poll(cursor).toEqual([editor.path('src/fares.ts'), 6]);

  await editor.open('AGENTS.md');
  const link = editor.page.locator('.editor-instance .detected-link').filter({ hasText: 'src/zones' });
  await link.click({ modifiers: ['ControlOrMeta'] });
  await editor.page.locator('.explorer-folders-view .monaco-list-row.selected', { hasText: 'zones' }).waitFor();
});

it('offers the twin of a misspelt name', async () => {
  const rules = (name) => `Split with \`${name}()\` in \`src/fares.ts\`.\n`;
  await editor.edit('AGENTS.md', rules('splitFares'));
  await stale().toEqual([expect.stringContaining('splitFares')]);
  await editor.quickFix(1, 'Change to splitFare', 'splitFares');
  await expect.poll(() => editor.text()).toBe(rules('splitFare'));
});

it("a command's finding and hover follow a saved manifest", async () => {
  await editor.edit('AGENTS.md', 'Run `npm run lint`.\n');
  await stale().toEqual([expect.stringContaining('lint')]);
  await editor.edit('package.json', '{"scripts": {"lint": "eslint"}}');
  await editor.execute('workbench.action.files.save');
  await stale().toEqual([]);
  expect(await editor.hover('AGENTS.md', 'lint')).toMatch(/package\.json:1[^]*"lint": "eslint"/);
});

it('Audit Rules sends the skill with the unconfirmed claims, and shows both', async () => {
  await editor.command('Hermes: Audit Rules');
  await ended(1);
  expect(server.requests[0].text).toMatch(/# Audit rules[^]*AGENTS\.md:7: unconfirmed name retryBudget/);
  await editor.screenshot('audit-rules');
});

it('findings follow a save, a commit and a branch switch, and their fixes rename or remove', async () => {
  await editor.open('AGENTS.md');
  await stale().toEqual([]);
  await editor.edit('src/fares.ts', FARES.replace('roundFare', 'toWholeCents'));
  await editor.execute('workbench.action.files.save');
  await stale().toEqual([expect.stringMatching(/roundFare.*not committed yet/)]);

  editor.git('checkout', '-qb', 'cents');
  editor.git('commit', '-qam', 'Rename');
  await stale().toEqual([expect.stringContaining(editor.git('rev-parse', '--short=7', 'HEAD').trim())]);

  await editor.open('AGENTS.md');
  await editor.quickFix(3, 'Change to toWholeCents', 'roundFare');
  await expect.poll(() => editor.text()).toBe(RULES.replace('roundFare', 'toWholeCents'));
  await stale().toEqual([]);
  await editor.execute('undo');
  await stale().toHaveLength(1);
  await editor.quickFix(3, 'Remove this bullet', 'roundFare');
  await expect.poll(() => editor.text()).toBe(RULES.replace(/- Round.*\n/, ''));

  await editor.reset();
  await stale().toHaveLength(1);
  editor.git('checkout', '-q', '-');
  await stale().toEqual([]);
});
