import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { agentDoes, startScriptedAgent } from '../support/agents';
import { startModelServer } from '../support/modelServer';
import { call, chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 16_000 });
const agent = await startScriptedAgent({ name: 'hermes-agent' });
afterAll(() => Promise.all([server.close(), agent.close()]));

const FARES = 'export const base = 250;\nexport const perMinute = 15;\n';
const editor = useEditor({
  files: { 'AGENTS.md': 'Be brief.\n', 'api/.hermes.md': 'Version the API.\n', 'api/fares.ts': FARES },
  settings: settingsFor(server),
});
const { turns, button, ended, enter, startAfresh } = chatIn(editor);
const raise = call('edit_file', { path: 'api/fares.ts', old_text: '250', new_text: '300' });
const lastResult = () => server.requests.at(-1).body.messages.findLast(({ role }) => role === 'tool').content;

beforeEach(async () => {
  server.reset();
  agent.reset();
  await startAfresh();
});

describe('a direct model', () => {
  beforeEach(async () => {
    editor.write('api/fares.ts', FARES);
    await expect.poll(() => editor.text('api/fares.ts')).toBe(FARES);
  });

  it("reads a file, gets its folder's rules, and makes an edit that one undo takes back", async () => {
    const read = call('read_file', { path: 'api/fares.ts' });
    server.reply(['Let me look.', read], [raise], ['Raised.']);
    await enter('Raise the base fare');
    await button('Open the diff').click();
    await editor.page.getByRole('tab', { name: /fares.ts \(proposed\)/ }).waitFor();
    const shown = () => editor.page.locator('.monaco-diff-editor').textContent();
    for (const side of [/base\s=\s250/, /base\s=\s300/]) await expect.poll(shown).toMatch(side);
    await editor.screenshot('tools-edit');
    expect(editor.read('api/fares.ts')).toBe(FARES);
    await button('Accept').click();
    await ended(1);
    expect(editor.read('api/fares.ts')).toBe(FARES.replace('250', '300'));
    expect(server.requests.map(({ text }) => text.includes('Version the API'))).toEqual([false, true, true]);
    const offered = server.requests[0].body.tools.map((tool) => tool.function.name);
    expect(offered).toEqual(expect.arrayContaining(['read_file', 'edit_file', 'run_command']));
    await editor.open('api/fares.ts');
    await editor.execute('undo');
    await expect.poll(() => editor.text('api/fares.ts')).toBe(FARES);
  });

  it('is told of a rejected edit, and of one to a file that changed meanwhile', async () => {
    server.reply([raise], ['As you wish.'], [raise], ['I see.']);
    await enter('Raise it');
    await button('Reject').click();
    await ended(1);
    expect(lastResult()).toMatch(/rejected/);
    await enter('Raise it after all');
    await button('Accept').waitFor();
    await editor.edit('api/fares.ts', `// Mine\n${FARES}`);
    await button('Accept').click();
    await ended(2);
    expect(lastResult()).toMatch(/changed since/);
    expect(await editor.text('api/fares.ts')).toBe(`// Mine\n${FARES}`);
  });
});

describe('an agent', () => {
  const use = (command) =>
    editor.configure({ 'hermesContext.provider': 'agent', 'hermesContext.agentCommand': command });

  it('shows its plan, calls and modes, gets the option that was chosen, and keeps its own commands', async () => {
    await use(agent.command);
    const bar = editor.chat.getByRole('region', { name: 'Agent' });
    await expect.poll(() => bar.innerText()).toMatch(/unsaved edits[^]*read by the agent: AGENTS\.md/);
    const entry = (content, status) => ({ content, status, priority: 'medium' });
    const diff = {
      type: 'diff',
      path: editor.path('api/fares.ts'),
      oldText: FARES,
      newText: FARES.replace('250', '300'),
    };
    agent.reply([
      agentDoes.update('plan', { entries: [entry('Find the fare', 'completed'), entry('Raise it', 'in_progress')] }),
      agentDoes.update('tool_call', { toolCallId: 'a', title: 'Read api/fares.ts', kind: 'read', status: 'completed' }),
      agentDoes.ask({ toolCallId: 'b', title: 'Edit api/fares.ts', kind: 'edit', content: [diff] }),
      'Raised.',
    ]);
    await enter('Raise the fare in @api/fares.ts');
    await button('Allow always').waitFor();
    await editor.screenshot('agent-dark');
    await editor.theme('light');
    await editor.resizeSideBar(250);
    await editor.screenshot('agent-light-narrow');
    await button('Allow always').click();
    await ended(1);
    expect(agent.reports('outcome')).toMatchObject([{ outcome: { optionId: 'always' } }]);

    await enter('And now?');
    await ended(2);
    await enter('/help');
    await ended(3);
    expect(agent.requests[0].text).toContain('Version the API');
    expect(agent.requests[0].text).not.toContain('Be brief');
    expect(agent.requests.slice(1).map(({ text }) => text)).toEqual(['And now?', '/help']);

    await bar.getByRole('combobox').selectOption('code');
    await expect.poll(() => JSON.stringify(agent.reports('method'))).toMatch(/set_?mode/i);
    await turns().nth(1).getByRole('button', { name: 'Retry' }).click();
    await expect.poll(() => agent.requests[3]?.text).toMatch(/Version the API[^]*Raised\.[^]*And now\?$/);
  });
});
