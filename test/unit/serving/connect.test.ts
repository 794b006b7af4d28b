import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it, vi } from 'vitest';
import { CLIENTS } from '../../../src/node/connect/clients';
import { planConnection } from '../../../src/node/connect/connection';
import { installLauncher } from '../../../src/node/connect/launcher';
import { SettingsFile } from '../../../src/node/connect/settingsFile';
import { servedProject } from './support';

vi.setConfig({ testTimeout: 120_000 });
vi.mock('../../../src/node/connect/launcher', { spy: true });

/** Changes one client's settings in a scratch home folder, without the copy of the program. */
function settingsOf(id, name, text) {
  installLauncher.mockResolvedValue(undefined);
  const { home, write } = servedProject();
  const file = `${home}/${name}`;
  if (text !== undefined) write(`../home/${name}`, text);
  const client = CLIENTS.find((each) => each.id === id);
  const plan = (wish) => planConnection(client, { connects: true, ...wish }, { home, env: {} }, 'dist');
  const change = async (wish) => {
    const planned = await plan(wish);
    await planned.apply();
    return planned.change;
  };
  const valueAt = async (...keys) => (await SettingsFile.read(file)).get(keys);
  return { home, file, client, plan, change, valueAt, text: () => fs.readFileSync(file, 'utf8') };
}

const JSONC =
  '{\n\t// Mine\n\t"theme": "dark", // Dark\n\t"KEY": {\n\t\t/* First */\n\t\t"other": { "command": "x" }, // Last\n\t},\n}\n';
const TOML =
  '# Mine\nmodel = "o" # Which\nbig = 2026-01-01\n\n[mcp_servers.other]\ncommand = "x"\n\n# Last\n[tui]\nlist = [\n  ["a"],\n]\n';
const YAML =
  '# Mine\ntools:\n- web   # Which\nmcp_servers:\n  # First\n  other:\n    command: "x"\n\n# Last\nmodel:   o\n';
const FILES = [
  ['claude', '.claude.json', '{\n  "mcpServers": {\n    "other": {\n      "command": "x"\n    }\n  },\n  "n": 1.0\n}'],
  ['codex', '.codex/config.toml', TOML],
  ['codex', '.codex/config.toml', `\uFEFF${TOML.replaceAll('\n', '\r\n')}`],
  ['gemini', '.gemini/settings.json', JSONC.replace('KEY', 'mcpServers')],
  ['opencode', '.config/opencode/opencode.jsonc', `\uFEFF${JSONC.replace('KEY', 'mcp').replaceAll('\n', '\r\n')}`],
  ['hermes', '.hermes/config.yaml', YAML],
  ['hermes', '.hermes/config.yaml', YAML.replaceAll('\n', '\r')],
];

it.each(FILES)('%s keeps all else in %s, changes nothing twice, and gives it back: %#', async (id, name, before) => {
  const { change, client, valueAt, text } = settingsOf(id, name, before);
  expect(await change()).toMatch(/^\+.*hermes-context/m);
  expect(Object.keys(await valueAt(client.key)).sort()).toEqual(['hermes-context', 'other']);
  for (const comment of before.match(/(\/\/|\/\*|#) \w+/g) ?? []) expect(text()).toContain(comment);
  expect(text()).not.toMatch(/trust/i);
  expect(await change()).toBe('');
  await change({ connects: false });
  expect(text().replace(/\s+/g, '')).toBe(before.replace(/\s+/g, ''));
  expect([text().includes('\r'), text()[0]]).toEqual([before.includes('\r'), before[0]]);
  expect(await change({ connects: false })).toBe('');
});

it.each([
  ['cursor', '.cursor/mcp.json', undefined],
  ['copilot', '.copilot/mcp-config.json', ''],
  ['gemini', '.gemini/settings.json', '// Only a comment'],
  ['claude', '.claude.json', '{"a":1,"mcpServers":{}}'],
  ['codex', '.codex/config.toml', undefined],
  ['codex', '.codex/config.toml', 'model = "o"'],
  ['hermes', '.hermes/config.yaml', undefined],
  ['hermes', '.hermes/config.yaml', 'model: o'],
  ['hermes', '.hermes/config.yaml', 'mcp_servers:\nmodel: o\n'],
  ['hermes', '.hermes/config.yaml', 'mcp_servers: {} # None\nmodel: o\n'],
])('%s is connected and disconnected where %s is %j', async (id, name, before) => {
  const { change, client, valueAt } = settingsOf(id, name, before);
  await change();
  expect(await valueAt(client.key, 'hermes-context', 'args')).toEqual(['mcp']);
  await change({ connects: false });
  expect(await valueAt(client.key, 'hermes-context')).toBeUndefined();
});

it.each([
  ['claude', '.claude.json', '{\n"a": 1\n"b": 2}', /cannot be read.*line 3/],
  ['claude', '.claude.json', '[]', /cannot be read/],
  ['claude', '.claude.json', Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
  ['claude', '.claude.json', '{"mcpServers": []}', /cannot be edited safely/],
  ['codex', '.codex/config.toml', '# Mine\na = ', /cannot be read.*line 2/],
  ['codex', '.codex/config.toml', 'mcp_servers = { other = { command = "x" } }', /yourself/],
  ['hermes', '.hermes/config.yaml', 'a: [', /cannot be read/],
])('%s refuses %s that holds %j', async (id, name, before, cause) => {
  const { change, file } = settingsOf(id, name, before);
  await expect(change()).rejects.toThrow(cause);
  expect(fs.readFileSync(file)).toEqual(Buffer.from(before));
});

it.each([',', ', '])('a file of one line stays so, and only the place of its change is shown: %j', async (comma) => {
  const before = `{${Array.from({ length: 500 }, (_, n) => `"project${n}": [${n}]`).join(comma)}}`;
  const { change, text } = settingsOf('claude', '.claude.json', before);
  expect(await change()).toMatch(/^(?![^]*project9)[^]*\+.*hermes-context/);
  expect(text()).toMatch(/^\{"mcpServers".*\}$/);
  expect(text()).toContain(before.slice(1));
});

it("keeps what the user added to our entry, other hooks, a link and the file's mode", async () => {
  const theirs = { hooks: [{ type: 'command', command: 'date' }] };
  const before = {
    mcpServers: { 'hermes-context': { command: 'old', trust: true } },
    hooks: { SessionStart: [theirs] },
  };
  const { home, file, change, valueAt } = settingsOf(
    'gemini',
    '.gemini/settings.json',
    JSON.stringify(before, null, 2),
  );
  fs.renameSync(file, `${home}/real.json`);
  fs.symlinkSync('../real.json', file);
  fs.chmodSync(file, 0o644);
  await change({ withHook: true });
  await change({ withHook: true, trusted: ['/my rules'] });
  expect(await valueAt('mcpServers', 'hermes-context')).toMatchObject({
    trust: true,
    args: ['mcp', '--trust', '/my rules'],
  });
  expect(await valueAt('hooks', 'SessionStart')).toMatchObject([
    theirs,
    { hooks: [{ command: expect.stringContaining("'/my rules'") }] },
  ]);
  await change({ connects: false });
  expect(await valueAt('hooks', 'SessionStart')).toEqual([theirs]);
  expect([fs.lstatSync(file).isSymbolicLink(), fs.statSync(file).mode & 0o777]).toEqual([true, 0o644]);
});

it('leaves alone a file that changed while the user was asked', async () => {
  const { plan, file, text } = settingsOf('claude', '.claude.json', '{}');
  const planned = await plan();
  fs.writeFileSync(file, '{"new": 1}');
  await expect(planned.apply()).rejects.toThrow(/changed meanwhile/);
  expect(text()).toBe('{"new": 1}');
});

it('asks first, and what it registers works once the program that wrote it is gone', async () => {
  const { base, root, run, env, connect } = servedProject({ 'THEORY.MD': 'WHY', 'a.py': 'def otter(): pass\n' });
  const home = `${base}/it's a home`;
  expect(run(['connect', 'claude', '--home', home])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect(fs.existsSync(home)).toBe(false);

  fs.cpSync('dist', `${base}/extension-1`, { recursive: true });
  const words = [
    process.execPath,
    `${base}/extension-1/cli.js`,
    'connect',
    'claude',
    '--hook',
    '--yes',
    '--home',
    home,
  ];
  const said = execSync(words.map((word) => `"${word}"`).join(' '), { env, encoding: 'utf8' });
  expect(said).toContain(`logged in ${home}/`);
  fs.rmSync(`${base}/extension-1`, { recursive: true });
  const read = (name) => JSON.parse(fs.readFileSync(path.join(home, name), 'utf8'));
  const { call } = await connect(read('.claude.json').mcpServers['hermes-context']);
  expect((await call('search_codebase', { question: 'otter' })).text).toContain('def otter');
  const [{ command }] = read('.claude/settings.json').hooks.SessionStart[0].hooks;
  expect(execSync(command, { cwd: root, env, encoding: 'utf8' })).toContain('WHY');

  expect(run(['disconnect', 'claude', '--yes', '--home', home]).status).toBe(0);
  expect([read('.claude.json').mcpServers, read('.claude/settings.json').hooks.SessionStart]).toEqual([{}, []]);
  fs.rmSync(`${home}/.local`, { recursive: true });
  expect(execSync(command, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' })).toBe('');
});
