import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { startScriptedAgent } from '../support/agents';
import { hold, startModelServer } from '../support/modelServer';
import { call, chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 16_000 });
const agent = await startScriptedAgent({ startMs: 3000 });
afterAll(() => Promise.all([server.close(), agent.close()]));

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

/** The call that turns THEORY into `text`. */
function drafted(text) {
  const [, problem, operating_theory, open_questions] = text.split(/^# .*/m);
  return call('write_theory', { problem, operating_theory, open_questions });
}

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
  server.reply(
    [call('search_files', { text: 'base' })],
    [read],
    [edit],
    [read],
    ['Cents now.'],
    ['Here is the theory.', drafted(THEORY), 'Now run `git add THEORY.MD`.'],
  );
  await enter('Why do totals drift?');
  await button('Accept').click();
  await ended(3);
  expect(server.requests.map(({ text }) => text.includes('# Theorist')).indexOf(true)).toBe(6);
  expect(server.requests[5].text).toContain('base = 250');
  await editor.screenshot('theory-proposed');
  expect(fs.existsSync(editor.path('THEORY.MD'))).toBe(false);
  await button('Accept').click();
  await editor.notification('Should git track', 'Keep it to myself');
  expect(editor.read('THEORY.MD')).toBe(`# Theory\n\n${THEORY.replace(/^#/gm, '##')}`);
  await expect.poll(() => editor.read('.git/info/exclude')).toContain('/THEORY.MD');

  await startAfresh();
  await enter('Hello');
  await ended(1);
  expect(server.requests.at(-1).text).toContain('because fractions drifted');
});

it('auto writes at once but never a draft that was cut short, and off refuses', async () => {
  await startFrom(THEORY);
  await editor.configure({ 'hermesContext.theory': 'auto' });
  server.reply([drafted(REVISED), { finish: 'length' }], [drafted(REVISED)]);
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

it('a passage that both changed is left to settle in the file itself, beside the rewrite', async () => {
  await startFrom(THEORY);
  server.reply([drafted(REVISED)]);
  await enter('/theory');
  await ended(1);
  const own = THEORY.replace('fractions drifted', 'the bank wants them');
  await startFrom(own);
  await button('Accept').click();
  const sides = () =>
    editor.evaluate(async (vscode) => {
      const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {};
      return original && [(await vscode.workspace.openTextDocument(original)).getText(), modified.scheme];
    });
  await expect.poll(sides).toEqual([REVISED, 'file']);
  expect(editor.read('THEORY.MD')).toBe(own);
  await editor.screenshot('theory-conflict');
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

it('an agent is shown to be starting, gets the skill, has its rewrite reverted, and resumes after a reload', async () => {
  await startFrom(THEORY);
  await editor.configure({ 'hermesContext.provider': 'agent', 'hermesContext.agentCommand': agent.command });
  const starting = editor.chat.getByText('Starting the agent…');
  await starting.waitFor();
  await editor.screenshot('agent-starting');
  await starting.waitFor({ state: 'detached' });

  const writing = hold();
  agent.reply(['Writing.', writing, ' Done.']);
  await enter('/theory');
  await expect.poll(() => agent.requests[0]?.text).toContain('# Theorist');
  await startFrom(REVISED);
  await editor.edit('THEORY.MD', `${REVISED}My own note.\n`);
  await editor.execute('workbench.action.files.saveAll');
  writing.release();
  await ended(1);
  expect(await turns().innerText()).toContain('THEORY.MD changed during this turn.');
  await editor.notification("during the agent's turn", 'Revert');
  await expect.poll(() => editor.read('THEORY.MD')).toBe(`${THEORY}My own note.\n`);

  await editor.reload();
  await editor.openChat();
  await ended(1);
  await enter('And now?');
  await ended(2);
  const [first, second] = agent.requests;
  expect(agent.reports('cwd')).toHaveLength(2);
  expect(second.body.sessionId).toBe(first.body.sessionId);
  expect(second.text).toContain('fractions drifted');
  expect(second.text).not.toContain('Writing.');
  expect(await turns().allInnerTexts()).not.toContainEqual(expect.stringContaining('REPLAYED'));
});
