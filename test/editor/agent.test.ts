import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { agentDoes, EXAMPLE_AGENT, isAlive, startScriptedAgent } from '../support/agents';
import { mcpClient } from '../support/mcpClient';
import { hold } from '../support/modelServer';
import { useEditor } from './support/editor';

let peer: Awaited<ReturnType<typeof startScriptedAgent>>;
const bin = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bin-'));
const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}` };

beforeAll(async () => {
  peer = await startScriptedAgent({ name: 'hermes-agent' });
  fs.writeFileSync(path.join(bin, 'hermes'), `#!/bin/sh\nexec ${peer.command}\n`, { mode: 0o755 });
  fs.writeFileSync(path.join(bin, 'hermes.cmd'), `@${peer.command}\r\n`);
});
beforeEach(() => peer.reset());
afterAll(async () => {
  await peer.close();
  fs.rmSync(bin, { recursive: true });
});

async function send(editor) {
  await editor.openChat();
  await editor.execute('hermesContext.newChat');
  await editor.chat.getByRole('article').waitFor({ state: 'detached' });
  await editor.composer.fill('Hello');
  await editor.composer.press('Enter');
}
const finished = (editor) => editor.chat.locator('article:not([data-status=running])').innerText();

describe('in a trusted workspace', () => {
  const editor = useEditor({ env, files: { 'a.txt': '' } });
  const setting = (name) =>
    editor.evaluate((vscode, name) => vscode.workspace.getConfiguration('hermesContext').get(name), name);

  it('Hermes answers by default, from the workspace folder', async () => {
    await send(editor);
    expect(await finished(editor)).toContain('OK');
    expect(await editor.chat.getByRole('button', { name: /^Model: / }).innerText()).toContain('hermes-agent');
    expect(peer.reports('cwd')).toMatchObject([{ cwd: fs.realpathSync(editor.root) }]);

    const [{ command, args, env }] = peer.reports('mcpServers')[0].mcpServers;
    const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
    const { call } = await mcpClient({ command, args, env: { ...variables, HOME: editor.home } });
    expect((await call('attach', { references: '@folder:.' })).text).toContain('a.txt');
  });

  it('the context views say when Hermes reads a file that is switched off', async () => {
    editor.write('AGENTS.md', 'Use tabs.\n');
    await editor.execute('hermesContext.newChat');
    await editor.chat.getByText('Expected to be read by the agent: AGENTS.md').waitFor();
    await editor.execute('hermesContext.sources.focus');
    const row = editor.page.locator('.monaco-list-row', {
      hasText: 'AGENTS.md',
      has: editor.page.getByRole('checkbox'),
    });
    await expect.poll(() => row.innerText()).toMatch(/AGENTS\.md\s*~\d+ tokens/);
    await row.getByRole('checkbox').click();
    await expect.poll(() => row.innerText()).toContain('the agent still reads it');
    await editor.execute('hermesContext.showProjectContextAsText');
    const report = () => editor.projectContext();
    await expect.poll(report).toContain('whatever their state here: AGENTS.md.');
    await editor.chat.getByText('No rule files').waitFor();
    await editor.screenshot('agent-reads-anyway');
    await editor.configure({ 'hermesContext.provider': 'agent', 'hermesContext.agentCommand': EXAMPLE_AGENT });
    await expect.poll(() => row.innerText()).toMatch(/AGENTS\.md\s*inactive/);
    await expect.poll(report).not.toContain('whatever their state');
  });

  it("one agent's failure is not shown while the next one starts", async () => {
    const slow = await startScriptedAgent({ startMs: 3000 });
    onTestFinished(slow.close);
    const failure = editor.chat.getByText('"no-such-agent" was not found');
    const starting = editor.chat.getByText('Starting the agent…');
    await editor.configure({ 'hermesContext.provider': 'agent', 'hermesContext.agentCommand': 'no-such-agent' });
    await failure.waitFor();
    await editor.screenshot('agent-not-found');
    await starting.waitFor({ state: 'detached' });
    await editor.configure({ 'hermesContext.agentCommand': slow.command });
    await starting.waitFor();
    expect(await failure.count()).toBe(0);
    await starting.waitFor({ state: 'detached' });
    expect(await failure.count()).toBe(0);
    await editor.configure({ 'hermesContext.provider': undefined, 'hermesContext.agentCommand': undefined });
  });

  it('Choose Model explains a missing command, and saves one that answers', async () => {
    await editor.command('Hermes: Choose Model');
    await editor.pick('Another agent');
    await editor.answer('no-such-agent', 'starts the agent');
    await editor.quickInput.getByPlaceholder(/"no-such-agent" was not found/).waitFor();
    await editor.pick(/Change the command/);
    await editor.answer(peer.command, 'starts the agent');
    await expect.poll(() => setting('provider')).toBe('agent');
    expect(await setting('agentCommand')).toBe(peer.command);
  });

  it('Choose Model finds an agent on the PATH, signs in both ways, and saves one of its models', async () => {
    const signedIn = path.join(bin, 'signed-in');
    const traits = {
      isSignedOut: true,
      authMethods: [
        { id: 'browser', name: 'In a browser' },
        { id: 'tty', name: 'In a terminal', type: 'terminal', args: ['login'], env: { MARK: signedIn } },
      ],
      models: {
        currentModelId: 's',
        availableModels: ['Small', 'Large'].map((name) => ({ modelId: name[0].toLowerCase(), name })),
      },
    };
    const agent = await startScriptedAgent(traits);
    onTestFinished(agent.close);
    const script = `#!/bin/sh\n[ "$2" = login ] && exec touch "$MARK"\nexec ${agent.command}\n`;
    fs.writeFileSync(path.join(bin, 'opencode'), script, { mode: 0o755 });
    const asked = (method) => agent.reports('method').flatMap((each) => (each.method === method ? each.params : []));
    const signIn = async (way) => {
      await editor.quickInput.getByPlaceholder(/is not signed in/).waitFor();
      await editor.screenshot('agent-sign-in');
      await editor.pick(/Sign in…/);
      await editor.quickInput.getByPlaceholder('How do you sign in?').waitFor();
      traits.isSignedOut = way === 'In a browser';
      await editor.pick(way);
    };

    await editor.command('Hermes: Choose Model');
    await editor.pick('opencode acp');
    await signIn('In a browser');
    await signIn('In a terminal');
    await editor.quickInput.getByPlaceholder('Which model?').waitFor();
    expect([asked('authenticate'), fs.existsSync(signedIn)]).toEqual([[{ methodId: 'browser' }], true]);
    await editor.screenshot('agent-models');
    await editor.pick('Large');
    await expect.poll(() => setting('model')).toBe('l');

    const select = editor.chat.getByRole('region', { name: 'Agent' }).getByLabel('Model');
    await expect.poll(() => select.inputValue()).toBe('l');
    await select.selectOption('Small');
    await expect.poll(() => asked('session/set_model').map(({ modelId }) => modelId)).toEqual(['l', 's']);

    const file = path.join(editor.root, 'a.txt');
    await editor.open('a.txt');
    await editor.evaluate((vscode) =>
      vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'Unsaved\n')),
    );
    agent.reply([
      agentDoes.read(file),
      agentDoes.write(file, 'Unsaved\nAdded\n'),
      agentDoes.write(`${file}/../.env`, 'A=1'),
      'OK',
    ]);
    await send(editor);
    expect(await finished(editor)).toMatch(/Write a\.txt[^]*Write \.env/);
    expect(agent.reports('served')[0].served.result).toEqual({ content: 'Unsaved\n' });
    const text = await editor.evaluate((vscode) => vscode.window.visibleTextEditors[0].document.getText());
    expect([text, fs.readFileSync(file, 'utf8')]).toEqual(['Unsaved\nAdded\n', '']);
    await editor.screenshot('agent-writes');
    await editor.execute('workbench.action.files.saveAll');
    await editor.configure({ 'hermesContext.model': undefined });
  });

  it("a turn with a permission request completes against the SDK's example agent", async () => {
    await editor.configure({ 'hermesContext.provider': 'agent', 'hermesContext.agentCommand': EXAMPLE_AGENT });
    await send(editor);
    const allow = editor.chat.getByRole('button', { name: 'Allow this change' });
    await allow.waitFor();
    await editor.screenshot('agent-permission');
    await allow.click();
    expect(await finished(editor)).toContain('The changes have been applied');
  });

  const killHost = async () => process.kill(await editor.evaluate(() => process.pid), 'SIGKILL');
  it.each([
    ['the window', () => editor.reload()],
    ['an extension host that is killed', killHost],
  ])('no process outlives %s', async (_, end) => {
    await editor.configure({ 'hermesContext.provider': 'agent', 'hermesContext.agentCommand': peer.command });
    peer.reply([agentDoes.startChild({ detached: true }), hold()]);
    await send(editor);
    await expect.poll(() => peer.reports('child')).toHaveLength(1);
    const [{ pid, child }] = peer.reports('child');
    expect([pid, child].map(isAlive)).toEqual([true, true]);
    await end();
    await expect.poll(() => [pid, child].map(isAlive)).toEqual([false, false]);
  });
});

describe('in Restricted Mode', () => {
  const editor = useEditor({ env, files: { 'a.txt': '' }, restricted: true });

  it('no agent is started, by default, by the settings or by Choose Model', async () => {
    await editor.openChat();
    await expect.poll(() => editor.chat.getByRole('button', { name: /^Model: / }).innerText()).toContain('No model');
    await editor.configure({ 'hermesContext.provider': 'agent' });
    await send(editor);
    expect(await finished(editor)).toMatch(/Restricted Mode. Trust the workspace/);
    await editor.command('Hermes: Choose Model');
    await editor.pick('hermes acp');
    await editor.notification('Restricted Mode');
    expect(peer.lookups).toEqual([]);
  });
});
