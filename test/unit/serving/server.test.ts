import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { CLI, servedProject } from './support';

vi.setConfig({ testTimeout: 120_000 });

const KEY = ['ghp', 'R8kq2LmZ7vX4nB9cT1wY6pD3sF5hJ0gA2eU4'].join('_');
const CODE = {
  'fares/price.py': `TOKEN = "${KEY}"\n\ndef price_ride(distance):\n    return 250 + distance\n`,
  'maps/route.py': 'def price_route(a, b):\n    return [a, b]\n',
};
const skill = (name) => `---\nname: ${name}\ndescription: For ${name} work.\n---\nSTEPS\n`;
const RULES = {
  'AGENTS.md': 'SHARED\n@docs/style.md\n',
  'CLAUDE.md': 'CLAUDES\n',
  'docs/style.md': 'STYLE\n',
  'THEORY.MD': 'WHY\n',
  'fares/AGENTS.md': 'NESTED\n',
  '.claude/skills/ship/SKILL.md': skill('ship'),
};
const marksIn = (text) => text.match(/SHARED|CLAUDES|STYLE|WHY|NESTED|For ship/g)?.join(' ');

it('offers read-only tools, names them early in its instructions, and serves each', async () => {
  const project = servedProject({ ...CODE, ...RULES });
  const { client, call } = await project.connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['search_codebase', true],
    ['project_rules', true],
    ['attach', true],
    ['search_docs', true],
    ['check_rules', true],
  ]);
  for (const { name } of tools) expect(client.getInstructions().slice(0, 250)).toContain(name);

  expect((await call('search_codebase', { question: 'How is a ride priced?' })).text).toContain('250 + distance');
  const narrowed = await call('search_codebase', { question: 'price', folder: 'maps' });
  expect([narrowed.text.includes('price_route'), narrowed.text.includes('price_ride')]).toEqual([true, false]);
  const attached = await call('attach', { references: '@symbol:price_route @file:fares/price.py @nothing.py' });
  expect(attached).toMatchObject({
    isError: false,
    text: expect.stringMatching(/\[a, b\][^]*REDACTED[^]*nothing\.py/),
  });
  expect(marksIn((await call('project_rules', { paths: ['fares/new.py'] })).text)).toBe(
    'CLAUDES SHARED STYLE NESTED For ship WHY',
  );

  const calls = project.logged().trim().split('\n').map(JSON.parse);
  expect(calls.map(({ tool }) => tool)).toEqual(['search_codebase', 'search_codebase', 'attach', 'project_rules']);
  expect(calls[2]).toMatchObject({ client: 'test', files: expect.arrayContaining([`${project.root}/fares/price.py`]) });
  expect(Math.min(...calls.map(({ tokens }) => tokens))).toBeGreaterThan(10);
  expect(project.logged()).not.toMatch(/distance|priced|SHARED/);
});

it.each([
  ['codex-mcp-client', 'CLAUDES STYLE For ship WHY', 'AGENTS.md'],
  ['claude-code', 'SHARED STYLE WHY', 'CLAUDE.md'],
  ['claude-ai', 'CLAUDES SHARED STYLE For ship WHY', undefined],
])('%s gets %s, and is told what it has', async (name, marks, had) => {
  const { call } = await servedProject(RULES).connect({ name });
  const { text } = await call('project_rules', {});
  expect([marksIn(text), /yourself: (\S+)\. /.exec(text)?.[1]]).toEqual([marks, had]);
  expect(marksIn((await call('project_rules', { all: true })).text)).toBe('CLAUDES SHARED STYLE For ship WHY');
});

it('a rule is sent after all if the client has only its start, or an older text', async () => {
  const project = servedProject({ 'AGENTS.md': 'OLD\n', 'api/AGENTS.md': `${'Be brief.\n'.repeat(3500)}THE END\n` });
  const { call } = await project.connect({ name: 'codex-mcp-client', cwd: `${project.root}/api` });
  expect((await call('project_rules', {})).text).toMatch(/THE END[^]*yourself: AGENTS\.md\. /);
  project.write('AGENTS.md', 'NEW\n');
  expect((await call('project_rules', {})).text).toContain('NEW');
});

it('a client hears nothing of cuts and faults in what it has loaded for itself', async () => {
  const { call } = await servedProject({
    'CLAUDE.md': `@gone.md\n${'Be brief.\n'.repeat(2500)}`,
    '.claude/skills/ship/SKILL.md': '---\nname: shipping\ndescription: For releases.\n---\nTag.\n',
  }).connect({ name: 'claude-code', args: [CLI, 'mcp', '--window', '64000'] });
  const codes = async (input) => (await call('project_rules', input)).text.match(/(?<=error |warning )\S+/g).sort();
  expect(await codes({})).toEqual(['file.missing']);
  expect(await codes({ all: true })).toEqual(['file.missing', 'file.truncated', 'skill.invalid']);
});

it('the files that a search leaves out take one line', async () => {
  const large = Array.from({ length: 5 }, (_, n) => [`data${n}.yaml`, 'a: 1\n'.repeat(300_000)]);
  const { call } = await servedProject({ ...CODE, ...Object.fromEntries(large) }).connect();
  const { text } = await call('search_codebase', { question: 'price' });
  expect(text).toMatch(/\n- Not searched: data0\.yaml, .* and 2 more\.[^\n]*$/);
});

it('a wrong call is a tool error that names its cause', async () => {
  const { call } = await servedProject({ ...CODE, '.env': 'A=1', '../outside.md': 'OUTSIDE' }).connect();
  for (const [name, input, cause] of [
    ['search_codebase', {}, /question/],
    ['search_codebase', { question: 'a', tokens: -1 }, /tokens/],
    ['search_codebase', { question: 'a', folder: 'nowhere' }, /nowhere does not exist/],
    ['search_codebase', { question: 'a', folder: 'maps/route.py' }, /no folder/],
    ['project_rules', { paths: ['../outside.md'] }, /outside the project/],
    ['project_rules', { paths: ['a/'.repeat(50_000)] }, /up to 50 folders deep/],
    ['attach', { references: 'price.py' }, /starts with @/],
    ['attach', { references: '@symbol:a '.repeat(101) }, /up to 100 references/],
    ['attach', { references: '@file:.env' }, /credential/],
    ['attach', { references: '@file:../outside.md' }, /outside the project/],
    ['attach', { references: '@url:https://example.com' }, /not served/],
    ['attach', { references: '@none.py', tokens: 5 }, /^Ignored: tokens\. The arguments are references/],
  ])
    expect(await call(name, input), JSON.stringify(input)).toEqual({
      isError: true,
      text: expect.stringMatching(cause),
    });
});

it('reads outside the project only with --trust, and nothing that --without names', async () => {
  const project = servedProject({
    ...CODE,
    'AGENTS.md': '@~/mine.md\n@a.md',
    'a.md': 'CANARY',
    '../home/mine.md': 'MINE',
  });
  expect((await (await project.connect()).call('project_rules', {})).text).toMatch(/^(?![^]*MINE)[^]*--trust/);
  const { call } = await project.connect({
    args: [CLI, 'mcp', '--trust', `${project.home}/mine.md`, '--without', 'a.md'],
  });
  expect((await call('project_rules', {})).text).toMatch(/^(?![^]*CANARY)[^]*MINE/);
  expect((await call('attach', { references: '@a.md' })).isError).toBe(true);
});

it('repeats to an agent in our chat none of the rules that the chat sends', async () => {
  const project = servedProject({ '.hermes.md': 'TOP', 'THEORY.MD': 'WHY', 'api/AGENTS.md': 'NESTED' });
  const variables = { HERMES_CONTEXT_CHAT: '1' };
  const { call } = await project.connect({ variables });
  const words = async (input) => (await call('project_rules', input)).text.match(/\b(TOP|WHY|NESTED)\b/g);
  expect(await words({ paths: ['api/a.ts'] })).toEqual(['NESTED']);
  expect(await words({ all: true })).toEqual(['TOP', 'WHY']);
  const hook = (env) => project.run(['hook', 'claude'], { env: { ...project.env, ...env } }).stdout.trim();
  expect([hook({}), hook(variables)]).toEqual([expect.stringContaining('TOP'), '{}']);
});

it('takes the root that holds a path of the call, and not one that its text resembles', async () => {
  const project = servedProject();
  const roots = ['main', 'app'].map((name) => `${project.base}/${name}`);
  for (const root of roots) fs.mkdirSync(root);
  fs.writeFileSync(`${roots[1]}/a.txt`, 'A');
  const { call } = await project.connect({ roots, cwd: roots[0] });
  const rootFor = async (tool, input) => {
    await call(tool, input);
    return roots.indexOf(JSON.parse(project.logged().trim().split('\n').at(-1)).project);
  };
  expect(await rootFor('search_codebase', { question: `Why does ${roots[1]}/a.txt fail?` })).toBe(0);
  expect(await rootFor('project_rules', { paths: [`${roots[1]}-2/a.txt`] })).toBe(0);
  expect(await rootFor('project_rules', { paths: [`${roots[1]}/../main/a.txt`] })).toBe(0);
  expect(await rootFor('search_codebase', { question: 'a', folder: roots[1] })).toBe(1);
  expect(await rootFor('attach', { references: `@file:${roots[1]}/a.txt:1-2` })).toBe(1);
});

it('logs the files that a search shows, and not those whose names are part of theirs', async () => {
  const many = Array.from({ length: 30 }, (_, n) => [
    `src/otter_feeding_${n}/a.py`,
    'def feed_otter(): return "otter"\n',
  ]);
  const project = servedProject({ ...Object.fromEntries(many), 'a.py': `# otter\n${'x = 1\n'.repeat(300)}` });
  const { call } = await project.connect();
  const { text } = await call('search_codebase', { question: 'feed the otter', tokens: 256 });
  const named = new Set(text.match(/[\w/]*a\.py/g));
  expect(named.has('a.py')).toBe(false);
  expect(new Set(JSON.parse(project.logged()).files)).toEqual(
    new Set([...named].map((name) => `${project.root}/${name}`)),
  );
});

it("finds the project by the client's roots, follows them, and will not search a home folder", async () => {
  const [first, second] = ['FIRST', 'SECOND'].map((text) => servedProject({ 'AGENTS.md': text }));
  const roots = [first.root];
  const { client, call } = await first.connect({ roots, cwd: first.home });
  expect((await call('project_rules', {})).text).toContain('FIRST');
  roots.push(second.root);
  await client.sendRootsListChanged();
  expect((await call('project_rules', { paths: [`${second.root}/a.ts`] })).text).toContain('SECOND');
  roots.length = 0;
  await client.sendRootsListChanged();
  expect(await call('search_codebase', { question: 'a' })).toEqual({
    isError: true,
    text: expect.stringMatching(/no project.*--cwd/),
  });
});

it('the next search knows of every kind of change', async () => {
  const project = servedProject({ ...CODE, '.gitignore': 'later/\n', 'later/a.py': 'def walrus(): pass\n' });
  fs.mkdirSync(`${project.root}/empty`);
  const { call } = await project.connect();
  const finds = async (name) => (await call('search_codebase', { question: name })).text.includes(`def ${name}`);
  expect(await finds('walrus')).toBe(false);
  for (const [file, name] of [
    ['maps/route.py', 'otter'],
    ['empty/a.py', 'heron'],
    ['new/deep/a.py', 'lynx'],
    ['new/deep/b.py', 'marten'],
  ]) {
    project.write(file, `def ${name}(): pass\n`);
    expect(await finds(name), file).toBe(true);
  }
  project.write('.gitignore', '');
  expect(await finds('walrus')).toBe(true);
  project.write('later/b.py', 'def stoat(): pass\n');
  expect(await finds('stoat')).toBe(true);
  project.write('.hermesignore', 'new/\n');
  fs.rmSync(`${project.root}/empty`, { recursive: true });
  expect([await finds('lynx'), await finds('heron')]).toEqual([false, false]);
});

describe('on a project that takes a while', () => {
  const large = () =>
    servedProject(
      Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`m${n}.py`, `def step${n}(): pass\n`.repeat(150)])),
    );

  it('reports progress, stops when cancelled, and answers again, as does a second server on the same cache', async () => {
    const project = large();
    const [{ call }, other] = await Promise.all([project.connect(), project.connect()]);
    const stopping = new AbortController();
    const onprogress = ({ message }) => stopping.abort(message);
    await expect(
      call('search_codebase', { question: 'step7' }, { signal: stopping.signal, onprogress }),
    ).rejects.toThrow(/Indexing/);
    for (const { text } of await Promise.all(
      [call, other.call].map((each) => each('search_codebase', { question: 'step7' })),
    ))
      expect(text).toContain('m7.py');
    expect(JSON.parse(project.logged().split('\n')[0])).toMatchObject({ isError: true, files: [] });
  });

  it('ends with its client, and prints nothing but the protocol', async () => {
    const { root, env } = large();
    const server = spawn(process.execPath, [CLI, 'mcp'], { cwd: root, env });
    const send = (id, method, params) =>
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    let printed = '';
    server.stdout.on('data', (data) => (printed += data).includes('progress') && server.stdin.end());
    send(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'a', version: '1' } });
    send(2, 'tools/call', { name: 'search_codebase', arguments: { question: 'a' }, _meta: { progressToken: 0 } });
    expect(await once(server, 'exit')).toEqual([0, null]);
    for (const line of printed.trim().split('\n')) expect(JSON.parse(line).jsonrpc).toBe('2.0');
  });
});

describe('the hook', () => {
  it.each([
    ['claude', 'CLAUDE_CONFIG_DIR', 'settings.json', '{"claudeMdExcludes":["**/CLAUDE.md"]}', 'CLAUDE.md', true],
    ['codex', 'CODEX_HOME', 'config.toml', 'project_doc_max_bytes = 0', 'AGENTS.md', true],
    ['gemini', 'GEMINI_CLI_HOME', '.gemini/settings.json', '{"context":{"fileName":"AGENTS.md"}}', 'AGENTS.md', false],
  ])('of %s reads the settings that %s has moved', (client, variable, settings, text, rule, isMissed) => {
    const { run, env, base } = servedProject({ [rule]: 'MK_RULE', [`../moved/${settings}`]: text });
    const sendsWith = (value) =>
      run(['hook', client], { env: { ...env, [variable]: value } }).stdout.includes('MK_RULE');
    expect([sendsWith(`${base}/moved`), sendsWith('')]).toEqual([isMissed, !isMissed]);
  });

  it.each([
    ['codex', (output) => output.hookSpecificOutput.additionalContext, 'CLAUDES STYLE For ship WHY'],
    ['copilot', (output) => output.additionalContext, 'WHY'],
  ])('prints what %s would miss, and logs it', (client, textIn, marks) => {
    const { run, logged } = servedProject(RULES);
    expect(marksIn(textIn(JSON.parse(run(['hook', client]).stdout)))).toBe(marks);
    expect(JSON.parse(logged())).toMatchObject({ client, tool: 'hook' });
  });

  it('adds nothing where nothing is missed or there is no project, and never ends with the status that blocks', () => {
    const { run, home } = servedProject({ 'AGENTS.md': 'SHARED' });
    for (const options of [{}, { cwd: home }])
      expect(run(['hook', 'codex'], options)).toMatchObject({ status: 0, stdout: '{}\n' });
    expect(run(['hook', 'codex', '--wrong']).status).toBe(1);
  });
});
