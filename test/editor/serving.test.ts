import fs from 'node:fs';
import { expect, it } from 'vitest';
import { mcpClient } from '../support/mcpClient';
import { useEditor } from './support/editor';

const SETTINGS = '{\n  // Mine\n  "theme": "dark"\n}\n';
const editor = useEditor({
  git: true,
  env: {
    XDG_DATA_HOME: '',
    XDG_CONFIG_HOME: '',
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
    GEMINI_CLI_HOME: '',
    COPILOT_HOME: '',
    HERMES_HOME: '',
  },
  home: { 'mine.md': 'MY RULES\n', '.cursor/mcp.json': SETTINGS },
  files: {
    'AGENTS.md': 'SHARED RULES\n@~/mine.md\n',
    'CLAUDE.md': 'CLAUDE RULES\n',
    'fares.py': 'def price_ride(distance):\n    return 250\n',
    '.env': 'A=1\n',
  },
});

/** As the editor's chat calls a tool. A failure's message comes back as text. */
const invoke = (name, input) =>
  editor.evaluate(
    (vscode, name, input) =>
      vscode.lm.invokeTool(`hermes_${name}`, { input, toolInvocationToken: undefined }).then(
        ({ content }) => content[0].value,
        (error) => `Failed: ${error.message}`,
      ),
    name,
    input,
  );

it("serves the editor's chat, with unsaved text", async () => {
  await editor.edit('fares.py', 'def price_ride(distance):\n    return 975\n');
  expect(await invoke('search_codebase', { question: 'How is a ride priced?' })).toContain('return 975');
  expect(await invoke('attach', { references: '@symbol:price_ride' })).toContain('return 975');
  expect(await invoke('attach', { references: '@file:.env' })).toMatch(/^Failed: [^]*credential/);
  await expect.poll(() => editor.logs()).toMatch(/Served .*attach.*fares\.py/);
  await editor.reset();
});

it('holds to approvals and switches', async () => {
  expect(await invoke('project_rules', {})).toMatch(/^(?![^]*MY RULES)[^]*CLAUDE RULES[^]*SHARED RULES/);
  await editor.configure({ 'hermesContext.trustedRoots': ['~/mine.md'] });
  await editor.execute('hermesContext.sources.focus');
  await editor.page.locator('.sidebar .monaco-list-row', { hasText: 'CLAUDE.md' }).locator('.monaco-checkbox').click();
  await expect.poll(() => invoke('project_rules', {})).toMatch(/^(?![^]*CLAUDE RULES)[^]*MY RULES/);
  expect(await invoke('attach', { references: '@CLAUDE.md' })).toMatch(/^Failed: [^]*switched off/);
});

it('connects an assistant after showing the change, with a command that works, takes a root back, and disconnects it', async () => {
  const settings = () => fs.readFileSync(`${editor.home}/.cursor/mcp.json`, 'utf8');
  await editor.command('Hermes: Connect an Assistant');
  await editor.pick('Cursor');
  await editor.pick('Tools and a hook');
  await editor.page.locator('.monaco-dialog-box').waitFor();
  await editor.screenshot('connect');
  expect(settings()).not.toContain('hermes-context');
  expect(await editor.dialog('Connect')).toMatch(/mcp\.json[^]*\+.*hermes-context/);
  await editor.notification('Cursor is connected');

  const server = JSON.parse(settings().replace('// Mine', '')).mcpServers['hermes-context'];
  expect(server.command).not.toContain('extensions');
  const { call } = await mcpClient({ ...server, cwd: editor.root, env: { HOME: editor.home } });
  expect((await call('project_rules', {})).text).toContain('MY RULES');

  const hooks = () => fs.readFileSync(`${editor.home}/.cursor/hooks.json`, 'utf8');
  expect(hooks()).toContain('mine.md');
  await editor.command('Hermes: Review Approvals');
  await editor.pick('mine.md');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.notification('taken out of the settings of Cursor');
  await editor.screenshot('revoked');
  expect(settings() + hooks()).toMatch(/^(?![^]*--trust)[^]*"mcp"[^]* hook cursor/);

  fs.writeFileSync(`${editor.home}/.cursor/cli-config.json`, '{"permissions": {"deny": ["Mcp(*:*)"]}}');
  await editor.command('Hermes: Connect an Assistant');
  await editor.pick('Cursor');
  await editor.pick('Tools only');
  expect(await editor.dialog('Connect')).toContain('hooks.json (removed)');
  await editor.page.locator('.monaco-dialog-box', { hasText: 'stand in the way' }).waitFor();
  await editor.screenshot('obstacle');
  expect(await editor.dialog('OK')).toContain('permissions.deny');

  await editor.command('Hermes: Disconnect an Assistant');
  await editor.pick('Cursor');
  await editor.dialog('Disconnect');
  await expect.poll(settings).toBe(SETTINGS);
});
