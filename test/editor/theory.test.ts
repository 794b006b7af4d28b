import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { call, chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 16_000 });
afterAll(() => server.close());

const editor = useEditor({
  git: true,
  files: { 'fares.ts': 'export const base = 2.5;\n' },
  settings: settingsFor(server),
});
const { turns, button, ended, enter, startAfresh } = chatIn(editor);

const THEORY = `# The problem

Riders must be charged exactly what they were quoted, however the ride is split up or refunded later.

# The operating theory

Money is kept in whole cents in \`fares.ts\`, because fractions drifted.

# Open questions

Nobody knows yet how refunds should round.
`;
const REVISED = THEORY.replace('fractions drifted', 'floats cannot hold a tenth');

async function startFrom(text) {
  editor.write('THEORY.MD', text);
  await expect.poll(() => editor.text('THEORY.MD')).toBe(text);
}

beforeEach(async () => {
  server.reset();
  await startAfresh();
});

it('a short question proposes nothing, sustained work does, and the next conversation holds what was accepted', async () => {
  await enter('What is a fare?');
  await ended(1);
  const read = call('read_file', { path: 'fares.ts' });
  const edit = call('edit_file', { path: 'fares.ts', old_text: '2.5', new_text: '250' });
  server.reply([call('search_files', { text: 'base' })], [read], [edit], [read], ['Cents now.'], [THEORY]);
  await enter('Why do totals drift?');
  await button('Accept').click();
  await ended(3);
  expect(server.requests.map(({ text }) => text.includes('# Theorist')).indexOf(true)).toBe(6);
  expect(server.requests[5].text).toContain('base = 250');
  await editor.screenshot('theory-proposed');
  expect(fs.existsSync(editor.path('THEORY.MD'))).toBe(false);
  await button('Accept').click();
  await editor.notification('Should git track', 'Keep it to myself');
  expect(editor.read('THEORY.MD')).toBe(THEORY);
  await expect.poll(() => editor.read('.git/info/exclude')).toContain('/THEORY.MD');

  await startAfresh();
  await enter('Hello');
  await ended(1);
  expect(server.requests.at(-1).text).toContain('because fractions drifted');
});

it('an edit that the user makes meanwhile survives', async () => {
  await startFrom(THEORY);
  server.reply([REVISED]);
  await enter('Please update the operating theory');
  await ended(1);
  await startFrom(THEORY.replace('Nobody knows', 'Finance does not know'));
  await button('Accept').click();
  await expect.poll(() => editor.read('THEORY.MD')).toBe(REVISED.replace('Nobody knows', 'Finance does not know'));
});

it('auto writes at once but never a draft that was cut short, and off refuses', async () => {
  await startFrom(THEORY);
  await editor.configure({ 'hermesContext.theory': 'auto' });
  server.reply([REVISED, { finish: 'length' }], [REVISED]);
  await enter('/theory');
  await ended(1, 'failed');
  expect(editor.read('THEORY.MD')).toBe(THEORY);
  await editor.execute('hermesContext.updateTheory');
  await ended(2);
  expect(editor.read('THEORY.MD')).toBe(REVISED);
  await editor.notification('rewrote THEORY.MD', 'Revert');
  await expect.poll(() => editor.read('THEORY.MD')).toBe(THEORY);

  await editor.configure({ 'hermesContext.theory': 'off' });
  await editor.execute('hermesContext.updateTheory');
  await editor.notification('turned off');
  expect(await turns().count()).toBe(2);
  await editor.configure({ 'hermesContext.theory': 'propose' });
});

it('a checkbox is reported, and a CodeLens offers a rewrite', async () => {
  await startFrom(`${THEORY}\n- [ ] Refunds\n`);
  await editor.open('THEORY.MD');
  await expect.poll(() => editor.diagnostics('THEORY.MD')).toMatchObject([{ code: 'theory.log', line: 13 }]);
  expect(JSON.stringify(await editor.codeLenses('THEORY.MD'))).toContain('Update theory');
});

it('the skill is installed for Hermes Agent', async () => {
  await editor.execute('hermesContext.installTheoristSkill');
  const installed = path.join(editor.home, '.hermes/skills/software-development/theorist/SKILL.md');
  expect(fs.readFileSync(installed, 'utf8')).toBe(fs.readFileSync('media/skills/theorist/SKILL.md', 'utf8'));
});
