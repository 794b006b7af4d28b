import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it, vi } from 'vitest';
import { CLIENTS } from '../../../src/node/connect/clients';
import { applyWhenAgreed, planConnection, planRevocation } from '../../../src/node/connect/connection';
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
    return planned.diff;
  };
  const valueAt = async (...keys) => (await SettingsFile.read(file)).get(keys);
  return { home, file, write, client, plan, change, valueAt, text: () => fs.readFileSync(file, 'utf8') };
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
  expect(text()).toBe(before);
  expect(await change({ connects: false })).toBe('');
});

it.each([
  ['cursor', '.cursor/mcp.json', undefined],
  ['copilot', '.copilot/mcp-config.json', ''],
  ['gemini', '.gemini/settings.json', '// Only a comment'],
  ['claude', '.claude.json', '{"a":1,"mcpServers":{}}'],
  ['codex', '.codex/config.toml', undefined],
  ['codex', '.codex/config.toml', 'model = "o"'],
  ['codex', '.codex/config.toml', 'mcp_servers = { other = { command = "x" } }'],
  ['hermes', '.hermes/config.yaml', undefined],
  ['hermes', '.hermes/config.yaml', 'model: o'],
  ['hermes', '.hermes/config.yaml', 'mcp_servers:\nmodel: o\n'],
  ['hermes', '.hermes/config.yaml', 'mcp_servers: {} # None\nmodel: o\n'],
])('%s is connected and disconnected where %s is %j', async (id, name, before) => {
  const { change, client, valueAt, file, text } = settingsOf(id, name, before);
  await change();
  expect(await valueAt(client.key, 'hermes-context', 'args')).toEqual([
    'mcp',
    ...(id === 'cursor' ? ['--workspace=${workspaceFolder}'] : []),
  ]);
  await change({ connects: false });
  expect(fs.existsSync(file) ? text() : undefined).toBe(before);
});

it.each([
  ['claude', '.claude.json', '{\n"a": 1\n"b": 2}', /cannot be read.*line 3/],
  ['claude', '.claude.json', '[]', /cannot be read/],
  ['claude', '.claude.json', Buffer.from('\uFEFF{}', 'utf16le'), /UTF-8/],
  ['claude', '.claude.json', '{"mcpServers": []}', /cannot be edited safely/],
  ['codex', '.codex/config.toml', '# Mine\na = ', /cannot be read.*line 2/],
  ['hermes', '.hermes/config.yaml', 'mcp_servers: &all\n  a: {}\nspare: *all\n', /yourself/],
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

const WITH_HOOK = CLIENTS.filter(({ hook }) => hook).map(({ id }) => id);

/** All that a home folder holds, but for our own data. */
const contentsOf = (home) =>
  Object.fromEntries(
    fs
      .readdirSync(home, { recursive: true })
      .filter((name) => !name.startsWith('.local'))
      .map((name) => [name, fs.statSync(`${home}/${name}`).isFile() && fs.readFileSync(`${home}/${name}`, 'utf8')]),
  );

it.each(CLIENTS.map(({ id }) => id))('%s loses the files and folders that were made for it', async (id) => {
  const { home, change } = settingsOf(id);
  expect(await change({ withHook: true })).toContain('(new)');
  expect(await change({ connects: false })).toContain('(removed)');
  expect(contentsOf(home)).toEqual({});
  expect(fs.readdirSync(`${home}/.local/share/hermes-context/connections`)).toEqual([]);
});

it.each(WITH_HOOK)('%s loses its hook, and its trusted folders, when connected without them', async (id) => {
  const { home, change } = settingsOf(id);
  await change();
  const toolsOnly = contentsOf(home);
  await change({ withHook: true, trusted: ['/rules'] });
  await change({ withHook: true });
  expect(JSON.stringify(contentsOf(home))).toMatch(/^(?!.*--trust).* hook /);
  await change();
  expect(contentsOf(home)).toEqual(toolsOnly);
});

it.each(CLIENTS.map(({ id }) => id))('%s loses a revoked folder, and keeps the others', async (id) => {
  const { home, client, change } = settingsOf(id);
  const revoke = async (...roots) => (await planRevocation(client, roots, { home, env: {} })).apply();
  await revoke('/rules');
  expect(fs.readdirSync(home)).toEqual([]);
  const meaning = () => JSON.stringify(contentsOf(home)).replace(/\\n|\s/g, '');
  await change({ withHook: true, trusted: ['/rules2', '/rules 3'] });
  const expected = meaning();
  await change({ withHook: true, trusted: ['/rules', '/rules2', "/it's $& mine", '/rules 3'] });
  await revoke('/rules', "/it's $& mine");
  expect(meaning()).toBe(expected);
});

it('changes an entry that the assistant has printed in its own way, and keeps the comments in it', async () => {
  const before =
    'mcp_servers:\n  hermes-context:\n    args:\n    - mcp\n    - --trust\n    - /a\n    # Mine\n    id: 0089\nb: 1\n';
  const { change, text } = settingsOf('hermes', '.hermes/config.yaml', before);
  await change();
  expect(text()).toMatch(/ {4}command: .*\n {4}args: \["mcp"\]\n {4}# Mine\n {4}id: 0089\nb: 1\n$/);
  await change({ connects: false });
  expect(text()).toBe('mcp_servers:\n    # Mine\nb: 1\n');
});

it('keeps what the user has added since, in a file and a table that we made', async () => {
  const { change, file, text } = settingsOf('cursor', '.cursor/mcp.json');
  await change();
  fs.writeFileSync(file, text().replace('"hermes-context"', '// Mine\n    "hermes-context"'));
  await change({ connects: false });
  expect(text()).toBe('{\n  "mcpServers": {\n    // Mine\n  }\n}\n');
});

it('leaves the version that hooks which the user has added since need', async () => {
  const { change, file, text } = settingsOf('cursor', '.cursor/hooks.json');
  await change({ withHook: true });
  fs.writeFileSync(file, text().replace('"sessionStart"', '"stop": [{"command": "date"}], "sessionStart"'));
  await change({ connects: false });
  expect(JSON.parse(text())).toEqual({ version: 1, hooks: { stop: [{ command: 'date' }] } });
});

const ENTRY = '"hermes-context": {\n      "command": "/l/hermes-context"\n    }';
it.each([
  ['cursor', '.cursor/mcp.json', `{\n  "mcpServers": {\n    ${ENTRY}\n  }\n}\n`, undefined],
  ['claude', '.claude.json', `{\n  "mcpServers": {\n    ${ENTRY}\n  },\n  "a": 1\n}`, '{\n  "a": 1\n}'],
  [
    'claude',
    '.claude.json',
    `{\n  "a": 1,\n  "mcpServers": {\n    ${ENTRY}\n  }\n}`,
    '{\n  "a": 1,\n  "mcpServers": {}\n}',
  ],
  ['codex', '.codex/config.toml', 'a = 1\n\n[mcp_servers.hermes-context]\nargs = [ "mcp" ]\n', 'a = 1\n'],
  ['hermes', '.hermes/config.yaml', 'a: 1\nmcp_servers:\n  hermes-context:\n    args:\n      - mcp\n', 'a: 1\n'],
])('takes out what release 0.2 wrote for %s in %s: %#', async (id, name, connected, before) => {
  const { change, file, text } = settingsOf(id, name, connected);
  fs.chmodSync(file, 0o600);
  await change({ connects: false });
  expect(fs.existsSync(file) ? text() : undefined).toBe(before);
});

it("finds our entry in OpenCode's other file", async () => {
  const { home, write, change, text } = settingsOf('opencode', '.config/opencode/opencode.jsonc', '{}');
  await change();
  write('../home/.config/opencode/opencode.json', '{}');
  await change({ trusted: ['/rules'] });
  expect(text()).toContain('/rules');
  await change({ connects: false });
  expect([text(), fs.readFileSync(`${home}/.config/opencode/opencode.json`, 'utf8')]).toEqual(['{}', '{}']);
});

it.each([
  ['elsewhere', '{\n  "a": 2\n}', 1],
  ['where ours goes', '{\n  "mcpServers": {\n    "b": {}\n  }\n}', 2],
])('plans again when the file changes %s while the user is asked', async (_, meanwhile, questions) => {
  const { plan, change, file, text } = settingsOf('claude', '.claude.json', '{\n  "a": 1\n}');
  const agrees = vi.fn(async () => (fs.writeFileSync(file, meanwhile), true));
  await applyWhenAgreed(plan, agrees);
  expect(agrees).toHaveBeenCalledTimes(questions);
  expect(text()).toContain('hermes-context');
  await change({ connects: false });
  expect(text()).toBe(meanwhile);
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

  const disconnected = run(['disconnect', 'claude', '--yes', '--json', '--home', home]);
  expect(JSON.parse(disconnected.stdout)).toMatchObject({ written: true, diff: expect.stringContaining('(removed)') });
  expect(fs.readdirSync(home)).toEqual(['.local']);
  fs.rmSync(`${home}/.local`, { recursive: true });
  expect(execSync(command, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' })).toBe('');
});

it('shows a new file as a unified diff from nothing', async () =>
  expect((await settingsOf('cursor', '.cursor/mcp.json').plan()).diff).toMatch(/\(new\)\n@@ -0,0 \+1,/));

it('connects the active profile of Hermes, and revokes a folder in every profile', async () => {
  const { home, client, write, change, text } = settingsOf('hermes', '.hermes/config.yaml', 'a: 1\n');
  const ofProfile = () => fs.readFileSync(`${home}/.hermes/profiles/work/config.yaml`, 'utf8');
  write('../home/.hermes/profiles/work/config.yaml', 'b: 1\n');
  write('../home/.hermes/active_profile', 'work\r\n');
  await change({ trusted: ['/rules'] });
  expect([text(), ofProfile()]).toEqual(['a: 1\n', expect.stringContaining('/rules')]);

  write('../home/.hermes/active_profile', 'default\n');
  await change({ trusted: ['/rules'] });
  await (await planRevocation(client, ['/rules'], { home, env: {} })).apply();
  for (const each of [text(), ofProfile()]) expect(each).toMatch(/^(?![^]*--trust)[^]*hermes-context/);
});
