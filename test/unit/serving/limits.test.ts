import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, it, vi } from 'vitest';
import { cutToLimit, shareOfLimit } from '../../../src/core/base/textLimit';
import { rulesFor } from '../../../src/core/operations/rulesFor';
import { Gate } from '../../../src/core/workspace/gate';
import { policyFor, requestFor } from '../../../src/mcp/servedProject';
import { hookCommandLine } from '../../../src/node/connect/launcher';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { servedProject } from './support';

vi.setConfig({ testTimeout: 120_000 });

const rules = (name, count, end = '\n') =>
  Array.from(
    { length: count },
    (_, n) => `- MK_${name}_${n} Keep each handler short, and name it für its job.${end}`,
  ).join('');
const marksIn = (text) => text.match(/MK_\w+/g) ?? [];
const hookText = ({ run }, id, options) =>
  JSON.parse(run(['hook', id], options).stdout).hookSpecificOutput.additionalContext;

it('the hook sends whole files within the limit, the nearest first, names the rest and logs what it sent', () => {
  const project = servedProject({
    '.hermes.md': rules('FAR', 100),
    'app/.hermes.md': `${rules('NEAR', 100)}@huge.md\n@small.md\n`,
    'app/huge.md': rules('HUGE', 400),
    'app/small.md': rules('SMALL', 3),
    'THEORY.MD': rules('WHY', 3),
  });
  const text = hookText(project, 'claude', { cwd: `${project.root}/app` });
  expect(text.length).toBeLessThanOrEqual(10_000);
  expect(marksIn(text)).toEqual(marksIn(rules('NEAR', 100) + rules('SMALL', 3) + rules('WHY', 3)));
  expect(text).toMatch(/no room for them here: app\/huge\.md.* \.hermes\.md\./);
  const sent = ['app/.hermes.md', 'app/small.md', 'THEORY.MD'].map((name) => `${project.root}/${name}`);
  expect(JSON.parse(project.logged()).files).toEqual(sent);
});

it('the hook stays within the limit with many files and many notes', () => {
  const names = Array.from({ length: 250 }, (_, n) => `.cursor/rules/rule-${n}.mdc`);
  const files = names.map((name, n) => [name, `---\nalwaysApply: true\n---\n${rules(n, 1)}@missing-${n}.md\n`]);
  const project = servedProject(Object.fromEntries(files));
  const text = hookText(project, 'claude');
  expect(text.length).toBeLessThanOrEqual(10_000);
  expect(text).toMatch(/no room for them[^]*Notes for the user/);
  expect(marksIn(text).length).toBeGreaterThan(20);
  expect(JSON.parse(project.logged()).files).toHaveLength(marksIn(text).length);
});

it.each([
  ['plain', '', '\n', {}],
  ['saved with CRLF and a byte order mark', '\uFEFF', '\r\n', {}],
  ['copied to CLAUDE.md', '', '\n', { isCopied: true }],
])('Codex gets the end that it cuts off an AGENTS.md, and its includes: %s', (_, start, end, { isCopied }) => {
  const saved = `${start}@style.md${end}${rules('A', 600, end)}`;
  const project = servedProject({
    'AGENTS.md': saved,
    'style.md': 'MK_STYLE',
    ...(isCopied && { 'CLAUDE.md': saved }),
  });
  const kept = Buffer.from(saved)
    .subarray(0, 32 * 1024)
    .toString();
  const lacking = marksIn(saved.slice(kept.lastIndexOf('\n')));
  expect(marksIn(hookText(project, 'codex'))).toEqual([...lacking, 'MK_STYLE']);
});

it("connect raises Codex's limit, and the hook keeps to the one that is registered", () => {
  const project = servedProject({ 'CLAUDE.md': rules('A', 500) });
  const file = `${project.home}/.codex/hooks.json`;
  const connect = () => project.run(['connect', 'codex', '--hook', '--yes']);
  const setLimit = (additionalContextLimit) => {
    const settings = JSON.parse(fs.readFileSync(file, 'utf8'));
    Object.assign(settings.hooks.SessionStart[0].hooks[0], { additionalContextLimit });
    fs.writeFileSync(file, JSON.stringify(settings));
  };
  const count = () => marksIn(hookText(project, 'codex')).length;
  connect();
  setLimit(undefined);
  expect(count()).toBe(0);
  connect();
  expect(count()).toBe(500);
  setLimit(3000);
  connect();
  expect(count()).toBe(0);
});

it("a tool's result fits its client, which the log names as the hook does", async () => {
  const code = (n) =>
    `def fare_${n}(ride):\n${'    ride.fare += night_fare(ride.distance, ride.minutes)\n'.repeat(30)}`;
  const sources = Array.from({ length: 60 }, (_, n) => [`fare_${n}.py`, code(n)]);
  const files = { '.cursorrules': rules('FAR', 400), '.hermes.md': rules('NEAR', 400), ...Object.fromEntries(sources) };
  const project = servedProject(files);
  const { call } = await project.connect({ name: 'gemini-cli-mcp-client' });
  const given = (await call('project_rules', { all: true })).text;
  expect(marksIn(given)).toEqual(marksIn(rules('NEAR', 400)));
  expect(given).toContain('here: .cursorrules.');
  const found = (await call('search_codebase', { question: 'night fare of a ride', tokens: 32_000 })).text;
  const attached = (await call('attach', { references: sources.map(([name]) => `@file:${name}`).join(' ') })).text;
  for (const text of [found, attached]) {
    expect(text.length).toBeLessThan(40_000);
    expect(text).toContain('def fare_');
    expect(text).not.toContain('Cut here');
  }
  expect(project.logged().match(/"client":"gemini"/g)).toHaveLength(3);
});

it('the rules come with how far the theory is behind, and say nothing of one that is not', async () => {
  const project = servedProject({
    'THEORY.MD': 'See `src/a.py` and `src/old.py`.\n',
    'src/a.py': 'a',
    'src/old.py': 'b',
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd: project.root });
  const commit = () => (git('add', '-A'), git('commit', '-qm', 'Change'));
  commit();
  expect(hookText(project, 'claude')).not.toMatch(/commit|stale/);
  project.write('src/a.py', 'changed');
  commit();
  git('rm', '-q', 'src/old.py');
  commit();
  const { call } = await project.connect();
  for (const text of [hookText(project, 'claude'), (await call('project_rules')).text])
    expect(text).toMatch(
      /2 commits touched the files that it names\.\nTHEORY\.MD has 1 stale claim:\n- Line 1: .*src\/old\.py/,
    );
});

it.skipIf(process.platform === 'win32')('the hook sends the rules and ends git, when git hangs on the history', () => {
  const project = servedProject({ '.cursorrules': 'MK_RULE', 'THEORY.MD': 'See `src/a.py`.\n', 'src/a.py': 'a' });
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const [bin, ended] = [`${project.base}/bin`, `${project.base}/ended`];
  const hang = `trap 'echo > "${ended}"; exit 1' TERM; for n in $(seq 150); do sleep 0.1; done`;
  fs.mkdirSync(bin);
  fs.writeFileSync(`${bin}/git`, `#!/bin/sh\ncase "$*" in *' log '*) ${hang};; esac\nexec "${git}" "$@"\n`, {
    mode: 0o755,
  });
  const text = hookText(project, 'claude', { env: { ...project.env, PATH: `${bin}:${project.env.PATH}` } });
  expect(text).toMatch(/MK_RULE[^]*THEORY\.MD was not fully checked against the code, since that took too long/);
  return vi.waitFor(() => expect(fs.existsSync(ended)).toBe(true), 10_000);
});

it('the rules arrive when the check of the theory throws', async () => {
  const { root, home } = servedProject({ '.cursorrules': 'MK_RULE', 'THEORY.MD': 'See `src/a.py`.\n' });
  const disk = createDiskWorkspace();
  const git = (folder, args) => (args[0] === 'log' ? Promise.reject(new Error('CANARY')) : disk.git(folder, args));
  const workspace = { ...disk, git, home, hermesHome: `${home}/.hermes` };
  const options = { folder: root };
  const gate = new Gate(workspace, await policyFor(workspace, root, options));
  const { text } = await rulesFor(gate, requestFor(root, options));
  expect(text).toMatch(/MK_RULE[^]*THEORY\.MD was not fully checked against the code, since that failed/);
  expect(text).not.toContain('CANARY');
});

it('the notes name the path to trust, unless that would give the value of a variable', () => {
  const project = servedProject({ '.hermes.md': 'Use tabs.\n@../home/mine.md\n@$PRIVATE/b.md' });
  const text = hookText(project, 'claude', { env: { ...project.env, PRIVATE: `${project.base}/CANARY` } });
  expect(text).toMatch(/:2: .* passing ~\/mine\.md to --trust\.\n.*:3: .* passing that path to --trust\./);
  expect(text).not.toContain('CANARY');
});

it.each([{ characters: 50 }, { bytes: 50 }, { lines: 3 }])('a text is cut to %j', (limit) => {
  for (const text of ['😀é\n'.repeat(99), `${'😀'.repeat(99)}\n\n\n\n`]) {
    const cut = cutToLimit(text, limit, '[cut]');
    expect(shareOfLimit(cut, limit)).toBeLessThanOrEqual(1);
    expect([cut.isWellFormed(), cut.startsWith('😀'), cut.endsWith('\n[cut]')]).toEqual([true, true, true]);
  }
});

it.each([
  ['gitBash', String.raw`cmd //d //c call 'C:\A $B\hermes-context.cmd' hook claude || true`],
  ['windows', String.raw`cmd /d /c call "C:\A $B\hermes-context.cmd" hook claude`],
])("the hook's command line is spelled for %s", (shell, line) => {
  const words = ['cmd', '/d', '/c', 'call', String.raw`C:\A $B\hermes-context.cmd`, 'hook', 'claude'];
  expect(hookCommandLine(words, shell)).toBe(line);
});
