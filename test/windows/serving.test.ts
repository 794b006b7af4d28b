import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { CLIENTS, serverFiles } from '../../src/node/connect/clients';
import { built, cli, env, folderWith, withServer } from './support';

const outside = folderWith({ 'team.md': 'Outside rule.' });
const project = folderWith({
  '.hermes.md': `Use tabs.\r\n@"${path.join(outside, 'team.md')}"\r\n`,
  'src/AGENTS.md': 'Source rule.',
  'src/cart.py': 'def cart_total(items):\r\n    return sum(items)\r\n',
});
const server = { command: process.execPath, args: [built('cli.js'), 'mcp'] };

test('the server searches, and gives the rules for a path with a drive', () =>
  withServer({ ...server, cwd: project }, async (call) => {
    assert.match(await call('search_codebase', { question: 'cart total' }), /src\/cart\.py:1-2/);
    assert.match(await call('project_rules', { paths: [path.join(project, 'src', 'cart.py')] }), /Source rule/);
    fs.writeFileSync(path.join(project, 'src', 'tax.py'), 'def tax_rate():\r\n    return 1\r\n');
    assert.match(await call('search_codebase', { question: 'tax rate' }), /src\/tax\.py:1-2/);
  }));

test("the server takes a client's root, written as VS Code writes it", () => {
  const uri = pathToFileURL(project).href.replace(/\/(\w):/, (_, drive) => `/${drive.toLowerCase()}%3A`);
  return withServer(
    { ...server, cwd: outside },
    async (call) => assert.match(await call('project_rules'), /Use tabs/),
    (client) => {
      client.registerCapabilities({ roots: {} });
      client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri }] }));
    },
  );
});

/** Returns a reader of the settings that it wrote. */
function connect(assistant) {
  const home = folderWith();
  const { status, stderr } = cli(project, 'connect', assistant, '--hook', '--yes', '--home', home, '--trust', outside);
  assert.equal(status, 0, stderr);
  return (name) => JSON.parse(fs.readFileSync(path.join(home, name), 'utf8'));
}

function assertHookRuns({ hooks }, shell) {
  const output = execSync(hooks.SessionStart[0].hooks[0].command, { shell, cwd: project, env, input: '{}' });
  assert.match(String(output), /Use tabs.*Outside rule/);
}

test('what connect writes starts the server, with spaces in more than one path', () => {
  const { command, args } = connect('claude')('.claude.json').mcpServers['hermes-context'];
  return withServer({ command, args, cwd: project }, async (call) =>
    assert.match(await call('project_rules'), /Use tabs[^]*Outside rule/),
  );
});

test("Codex's hook runs in cmd", () => assertHookRuns(connect('codex')('.codex/hooks.json'), 'cmd.exe'));

test("Claude Code's hook runs in Git Bash", { skip: process.env.HERMES_UNDER_WINE && 'Wine has no Git Bash' }, () =>
  assertHookRuns(connect('claude')('.claude/settings.json'), path.join(process.env.ProgramFiles, 'Git/bin/bash.exe')),
);

for (const client of CLIENTS)
  test(`${client.name} connects once, and disconnects`, () => {
    const home = folderWith();
    const run = (command) => cli(project, command, client.id, '--yes', '--home', home).stdout;
    const settings = () => fs.readFileSync(serverFiles(client, { home, env: {} })[0], 'utf8');
    assert.match(run('connect'), /is connected from its next session/);
    assert.match(settings(), /hermes-context\.cmd/);
    assert.match(run('connect'), /need no change/);
    assert.match(run('disconnect'), /not connected any more/);
    assert.throws(settings, /ENOENT/);
  });
