import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished, vi } from 'vitest';
import { withinMessageLimit } from '../../../src/mcp/messageLimit';
import { CLI, servedProject } from './support';

vi.setConfig({ testTimeout: 120_000 });

const FILES = {
  'AGENTS.md': 'TOP',
  'src/deep/AGENTS.md': 'NESTED',
  'src/deep/fare.ts': 'export function nightFare() {}\n',
  'docs/a.md': 'A',
  '.cursor/rules/ts.mdc': '---\nglobs: src/**/*.ts\n---\nSCOPED\n',
  '.env': 'A=1',
  '../payments/AGENTS.md': 'PAYMENTS',
};
const marksIn = ({ text }) =>
  text
    .match(/\b(TOP|NESTED|SCOPED|PAYMENTS)\b/g)
    ?.sort()
    .join(' ');

it('shows strict schemas, and reads arguments as they are meant', async () => {
  const { client, call } = await servedProject(FILES).connect();
  expect((await client.listTools()).tools[0].inputSchema).toMatchObject({
    required: ['question'],
    properties: { tokens: { type: 'integer', minimum: 256 } },
  });
  for (const input of [{ tokens: null, folder: null }, { tokens: '2000' }, { tokens: '', folder: '' }])
    expect((await call('search_codebase', { question: 'night fare', ...input })).text).toContain('nightFare');
  for (const paths of ['src/a.ts', '["src/a.ts"]', ['src/a.ts', null]])
    expect(marksIn(await call('project_rules', { paths, all: 'true' }))).toBe('SCOPED TOP');
  for (const tokens of ['many', 5])
    expect(await call('search_codebase', { question: 'a', tokens })).toEqual({
      isError: true,
      text: '"tokens" must be a whole number from 256 to 32,000.',
    });
});

it('a folder brings the rules of its files, a refused path is named, and a project that is gone is an error', async () => {
  const { root, connect } = servedProject(FILES);
  const { call } = await connect();
  expect(marksIn(await call('project_rules', { paths: ['src'] }))).toBe('NESTED SCOPED TOP');
  expect(marksIn(await call('project_rules', { paths: ['docs'] }))).toBe('TOP');
  const mixed = await call('project_rules', { paths: ['.env', 'src/a.ts', '../payments'] });
  expect([marksIn(mixed), mixed.isError]).toEqual(['SCOPED TOP', false]);
  expect(mixed.text).toMatch(/passed over:\n- \.env .*\n- \.\.\/payments /);
  fs.renameSync(root, `${root}-moved`);
  expect(await call('project_rules', {})).toEqual({ isError: true, text: expect.stringContaining('is gone') });
  fs.renameSync(`${root}-moved`, root);
  expect(marksIn(await call('project_rules', {}))).toBe('TOP');
});

// Windows deletes no folder that a process runs in.
it.skipIf(process.platform === 'win32')('searches a project that was deleted and made again', async () => {
  const { root, write, connect } = servedProject({ 'a.py': 'def heron(): pass\n' });
  const { call } = await connect();
  await call('project_rules', {});
  fs.rmSync(root, { recursive: true });
  write('a.py', 'def otter(): pass\n');
  expect((await call('search_codebase', { question: 'otter' })).text).toContain('a.py:1-1 (otter)');
});

it('takes a plain path as a root, and names every root that an answer leaves out', async () => {
  const { root, base, home, connect } = servedProject(FILES);
  const roots = [home, { uri: 'untitled:one' }, `${base}/gone`, { uri: root }, `${base}/payments`];
  const { call } = await connect({ roots, cwd: home });
  const first = await call('project_rules', {});
  expect(marksIn(first)).toBe('TOP');
  expect(first.text).toMatch(/leaves out \S+\/payments\. .*\/home, untitled:one.* \S+\/gone\./);
  const second = await call('project_rules', { paths: `${base}/payments` });
  expect([marksIn(second), second.text.includes('leaves out')]).toEqual(['PAYMENTS', false]);
});

it('--cwd . overrides the roots', async () => {
  const { base, connect } = servedProject(FILES);
  const { call } = await connect({ roots: [`${base}/payments`], args: [CLI, 'mcp', '--cwd', '.'] });
  expect(marksIn(await call('project_rules', {}))).toBe('TOP');
});

it("Cursor's entry finds the project from the home folder, and also where its variable is not filled in", async () => {
  const { root, home, run, connect } = servedProject(FILES);
  run(['connect', 'cursor', '--yes']);
  const { command, args } = JSON.parse(fs.readFileSync(`${home}/.cursor/mcp.json`, 'utf8')).mcpServers[
    'hermes-context'
  ];
  const filled = args.map((word) => word.replace('${workspaceFolder}', root));
  for (const start of [
    { args: filled, cwd: home },
    { args, cwd: root },
  ])
    expect(marksIn(await (await connect({ command, ...start })).call('project_rules', {}))).toBe('TOP');
});

it('a message of over 10 MB gets an error, and the next call an answer', async () => {
  const { call } = await servedProject(FILES).connect();
  await expect(call('search_codebase', { question: 'a'.repeat(11_000_000) })).rejects.toThrow(/over 10 MB/);
  expect(marksIn(await call('project_rules', {}))).toBe('TOP');
});

it.each([
  ['{"jsonrpc": "2.0", "id": "a\\"b", "params": {"id": 1, "text": "LONG"}}', 'a"b'],
  ['{"params":{"id":1,"text":"LONG","id":2},"id":7,"jsonrpc":"2.0"}\r', 7],
  ['{"params":{"id":1,"text":"LONG","id":2}}', null],
])('the refusal of %s has the id %s', async (message, id) => {
  const refusals = [];
  const lines = withinMessageLimit((refusal) => refusals.push(JSON.parse(refusal).id));
  lines.end(`before\n${message.replace('LONG', 'a'.repeat(11_000_000))}\nafter\n`);
  expect([(await lines.toArray()).map(String), refusals]).toEqual([['before\n', 'after\n'], [id]]);
});

it('serves a client of revision 2026-07-28, which never initializes and gives its roots with a call', async () => {
  const { root, base, env } = servedProject(FILES);
  const server = spawn(process.execPath, [CLI, 'mcp'], { cwd: root, env });
  onTestFinished(() => void server.stdin.end());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  async function ask(method, params, capabilities = {}, name = 'test') {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientInfo': { name, version: '1' },
      'io.modelcontextprotocol/clientCapabilities': capabilities,
    };
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params: { ...params, _meta } })}\n`);
    return JSON.parse((await lines.next()).value).result;
  }
  const rules = { name: 'project_rules', arguments: {} };
  expect((await ask('server/discover', {})).supportedVersions).toContain('2026-07-28');
  expect(marksIn((await ask('tools/call', rules)).content[0])).toBe('TOP');
  expect((await ask('tools/call', rules, {}, 'codex-mcp-client')).content[0].text).toContain('yourself: AGENTS.md');

  const { inputRequests, requestState } = await ask('tools/call', rules, { roots: {} });
  expect(inputRequests).toEqual({ roots: { method: 'roots/list' } });
  const again = async (inputResponses) =>
    marksIn((await ask('tools/call', { ...rules, requestState, inputResponses }, { roots: {} })).content[0]);
  expect(await again({ roots: { roots: [{ uri: `${base}/payments` }] } })).toBe('PAYMENTS');
  expect(await again(undefined)).toBe('TOP');
});
