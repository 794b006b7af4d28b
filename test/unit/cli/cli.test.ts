import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, it } from 'vitest';
import { diskProject } from '../support/diskProject';

const CLI = path.resolve('dist/cli.js');

function run(files, args, input) {
  const { base, root } = diskProject(files);
  const env = {
    ...process.env,
    HOME: `${base}/home`,
    USERPROFILE: `${base}/home`,
    HERMES_HOME: '',
    XDG_CACHE_HOME: `${base}/cache`,
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: root,
    env,
    input,
    encoding: 'utf8',
  });
  return { status, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}

it('show prints the context with its attachments, and each source', () => {
  const files = {
    '.hermes.md': '---\ncontext: [api.md]\n---\n@../mine.md',
    '../mine.md': 'MINE',
    'api.md': 'API',
    'web/AGENTS.md': 'WEB',
  };
  const { json } = run(files, ['show', '--for', 'web/a.ts', '--trust', '../mine.md', '--json']);
  expect(Object.keys(json)).toEqual(['text', 'tokens', 'sources', 'problems']);
  expect(json.text).toMatch(/MINE[^]*WEB[^]*--- Attached Context ---[^]*API/);
  expect(json.sources[0]).toEqual({
    path: '.hermes.md',
    state: 'loaded',
    reason: 'Always applies',
    tokens: expect.any(Number),
  });
  expect(json.sources.slice(2).map((source) => source.path)).toEqual(['web/AGENTS.md', 'api.md']);
});

it('show --as prints what an assistant loads, with the reasons beside it, and names the choices', () => {
  const files = { 'CLAUDE.md': 'OWN', 'AGENTS.md': 'SHARED' };
  const { stdout, stderr } = run(files, ['show', '--as', 'claude']);
  expect(stdout).toBe('# CLAUDE.md\n\nOWN\n');
  expect(stderr).toMatch(/^Claude Code, from recordings[^]*AGENTS\.md: Hidden by CLAUDE\.md/);
  expect(run(files, ['show', '--as', 'nobody'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('claude, codex'),
  });
});

it('without --json the text goes to standard output and the problems to standard error', () => {
  const { status, stdout, stderr } = run({ 'AGENTS.md': 'RULE\n@gone.md' }, ['show']);
  expect([status, stdout.includes('RULE')]).toEqual([0, true]);
  expect(stderr).toMatch(/^AGENTS\.md:2: error file\.missing gone\.md does not exist/);
});

it('check finds the problems of nested, inactive and gitignored rules, but not of dependencies', () => {
  const broken = '@gone.md';
  const files = {
    '.gitignore': 'vendor\n*.local.md',
    'a/b/CLAUDE.local.md': broken,
    'a/b/x.ts': '',
    '.cursor/rules/r.mdc': broken,
    'vendor/AGENTS.md': broken,
  };
  const { status, json } = run(files, ['check', '--json']);
  expect(status).toBe(1);
  expect(json.problems).toEqual(
    ['.cursor/rules/r.mdc', 'a/b/CLAUDE.local.md'].map((file) => ({
      code: 'file.missing',
      severity: 'error',
      message: expect.any(String),
      path: file,
      line: 1,
    })),
  );
});

it('check passes on warnings', () =>
  expect(run({ 'AGENTS.md': '@~/a.md' }, ['check'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('--trust'),
  }));

it('names the path to trust, unless that would print the value of a variable', () => {
  const { stderr } = run({ 'AGENTS.md': '@"../my rules.md"\n@$XDG_CACHE_HOME/b.md' }, ['check']);
  expect(stderr).toMatch(/:1: .* Here, pass --trust ['"](\w:)?\/.*\/my rules\.md['"]\.$/m);
  expect(stderr).toMatch(/:2: .* Here, pass --trust with that path\.$/m);
  expect(stderr).not.toContain('cache/b.md');
});

it('expand reads standard input', () => {
  const { json } = run({ 'a.py': 'CODE' }, ['expand', '--json'], 'Explain @a.py');
  expect(json).toMatchObject({
    text: expect.stringContaining('CODE'),
    attachments: [{ reference: '@a.py', state: 'loaded' }],
  });
});

it('map ranks files for a question on standard input', () => {
  const { json } = run(
    { 'a.py': 'def parse_date(): pass', 'b.py': 'def send_mail(): pass' },
    ['map', '-', '--json'],
    'sending mail',
  );
  expect(json.files[0]).toEqual({ path: 'b.py', score: expect.any(Number) });
});

it.each([
  [[], 'Name a command'],
  [['toString'], "unknown command 'toString'"],
  [['show', '--nope'], '--nope'],
  [['show', '--window', '8k'], 'whole number'],
  [['show', '--cwd', 'nowhere'], 'not a folder'],
  [['check', '--for', 'a'], 'Try: hermes-context check --help'],
  [['show', '--for', '--as=claude'], '--for needs a value'],
  [['check', 'src'], 'too many arguments'],
  [['connect', 'nobody'], 'one of claude'],
])('%j is a wrong call', (args, message) =>
  expect(run({}, args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) }),
);

it('--for takes a path from the root when the folder has no such file', () => {
  const files = { 'pkg/api/AGENTS.md': 'NESTED', 'pkg/api/a.ts': '' };
  expect(run(files, ['show', '--cwd', 'pkg', '--for', 'pkg/api/a.ts']).stdout).toContain('NESTED');
});

it('check --strict fails on a warning, and not on a hint', () => {
  const warning = { 'AGENTS.md': '[a](never.md)' };
  const hint = { '.cursor/rules/a.mdc': '---\nglobs: never/**\n---\nA' };
  expect(run(warning, ['check']).status).toBe(0);
  expect(run(warning, ['check', '--strict']).status).toBe(1);
  expect(run(hint, ['check', '--strict'])).toMatchObject({ status: 0, stderr: expect.stringContaining('hint') });
});

it('check --format github prints one escaped annotation for each problem', () => {
  const { status, stdout } = run({ 'a,b/AGENTS.md': '[a](x%0A%25.md)\n\n@gone.md' }, ['check', '--format', 'github']);
  expect(status).toBe(1);
  expect(stdout.trimEnd().split('\n')).toEqual([
    expect.stringMatching(
      /^::warning file=a%2Cb\/AGENTS\.md,line=1,title=rule\.stale::The link to `x%0A%25\.md` leads/,
    ),
    expect.stringMatching(/^::error file=a%2Cb\/AGENTS\.md,line=3,title=file\.missing::/),
  ]);
});

it.each([
  ['show --strict', "unknown option '--strict'"],
  ['check --format xml', 'choices are github'],
  ['check --format=github --json', 'cannot be used with'],
])('%s is a wrong call', (call, message) => {
  const { status, stderr } = spawnSync(process.execPath, [CLI, ...call.split(' ')], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it("a command's own flags may stand before it, and a value may be a command's name", () => {
  const files = { 'check/AGENTS.md': 'NESTED [a](never.md)' };
  expect(run(files, ['--for', 'check', '--json', '--for', 'check/a.ts', 'show']).json.text).toContain('NESTED');
  expect(run(files, ['--strict', '--cwd', 'check', 'check']).status).toBe(1);
});

it('what follows -- is text', () => expect(run({}, ['expand', '--', '--cwd', '--help']).stdout).toBe('--cwd --help\n'));

it.each([
  ['show', '--as'],
  ['expand', 'standard input'],
  ['map', '--tokens'],
  ['check', '--strict'],
  ['docs', 'refresh NAME'],
  ['mcp', '--without'],
  ['hook', 'codex'],
  ['connect', '--hook'],
  ['disconnect', '--home'],
])('%s has its own help, and takes the shared options', (name, own) => {
  const { status, stdout } = run({}, ['--cwd', '.', '--window', '9', '--help', name]);
  expect(status).toBe(0);
  for (const part of [`Usage: hermes-context ${name}`, own, '--json']) expect(stdout).toContain(part);
});

it.each(['hook', 'hook nobody', '--cwd nowhere hook codex', '--wrong value hook codex'])(
  '%s does not exit with 2, which would stop a session',
  (call) => expect(run({}, call.split(' ')).status).toBe(1),
);
