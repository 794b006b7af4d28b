import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { stampedFile } from '../../../src/core/context/includes/copyStamp';
import { allSessionsView } from '../../../src/core/operations/sessions/views';
import { Gate } from '../../../src/core/workspace/gate';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { readSessions } from '../../../src/node/sessions/readSessions';
import { writeSession } from '../../support/sessionRecords';
import { diskProject } from '../support/diskProject';

const OWN_NAMES = { claude: 'CLAUDE.md', codex: 'AGENTS.md', gemini: 'GEMINI.md', copilot: 'AGENTS.md' };
const [HOUR, DAY] = [3_600_000, 86_400_000];
const textOf = (name) => `PRIVATE rule of ${name}: keep it short.\nName each handler in ${name} for its job.`;
const rulesOf = (...names) => Object.fromEntries(names.map((name) => [name, textOf(name)]));
const skill = (name) => ({
  [`.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: A task.\n---\nDo it.`,
});
const pathsOf = (list) => list.map(({ path }) => path);

/** A project with a scratch home folder. Its sessions start after its files were written. */
function project(files) {
  const disk = diskProject(files);
  const home = `${disk.base}/home`;
  const record = (assistant, session = {}, into = home) =>
    writeSession(into, assistant, { id: 'aaaaaaaa-1', root: disk.root, time: Date.now() + HOUR, ...session });
  function read({ variables = {}, policy = {}, since = 0 } = {}) {
    const workspace = { ...createDiskWorkspace(), home, variable: (name) => variables[name] };
    return readSessions(new Gate(workspace, { root: disk.root, ...policy }), { since });
  }
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, TZ: 'UTC' };
  const run = (...args) =>
    spawnSync(process.execPath, [path.resolve('dist/cli.js'), 'sessions', ...args], {
      cwd: disk.root,
      env,
      encoding: 'utf8',
    });
  return { ...disk, home, record, read, run, only: async () => (await read()).sessions[0] };
}

describe.each(Object.entries(OWN_NAMES))('%s', (assistant, name) => {
  const nested = assistant === 'codex' ? [] : [`api/${name}`];

  it('tells what was loaded, used and missed, and what it cost, without any text', async () => {
    const { record, read } = project({
      ...rulesOf(name, `api/${name}`, `web/${name}`),
      ...skill('ship'),
      ...skill('idle'),
    });
    const steps = [
      { read: 'api/big.ts', text: 'PRIVATE '.repeat(2000), rules: rulesOf(...nested) },
      { skill: 'ship' },
      { tool: ['hermes-context', 'attach'], text: 'PRIVATE result' },
      { compact: true },
      { edit: 'web/a.css' },
    ];
    record(assistant, { rules: rulesOf(name), skills: ['ship', 'idle'], steps });
    const report = await read();
    const [{ rules, window, ...session }] = report.sessions;
    expect(session).toMatchObject({
      assistant,
      requests: 6,
      compactions: 1,
      skills: [{ name: 'ship', uses: 1 }],
      tools: [{ server: 'hermes-context', name: 'attach', calls: 1 }],
      largestReads: [{ path: 'api/big.ts', tokens: 4000 }],
      missedRules: [{ path: `web/${name}`, edited: 'web/a.css' }],
      differences: [],
    });
    // The nested rule is in three requests, until the compaction.
    expect(rules.map(({ path, when, tokens, tokensInAll }) => [path, when, tokensInAll / tokens])).toEqual([
      [name, 'start', 6],
      ...nested.map((path) => [path, 'later', 3]),
    ]);
    const { tokens, prompt, rules: inRules, skillList, toolResults, conversation } = window;
    expect([tokens, prompt + inRules + skillList + toolResults + conversation]).toEqual([14_034, 14_034]);
    expect([prompt, toolResults].map((part) => Math.round(part / 1000))).toEqual([10, 4]);
    expect(report.totals.rules).toContainEqual(expect.objectContaining({ path: `web/${name}`, sessions: 0 }));
    expect(report.totals.skills).toMatchObject([
      { name: 'ship', sessions: 1 },
      { name: 'idle', sessions: 0 },
    ]);
    expect(JSON.stringify(report)).not.toContain('PRIVATE');
  });

  it("counts a session whose model's server told no usage, or a made-up one", async () => {
    const { record, only } = project(rulesOf(name));
    const file = record(assistant, { rules: rulesOf(name), steps: [{ say: 'More.' }] });
    const written = fs.readFileSync(file, 'utf8');
    const withoutUsage = written
      .replace(/"tokens":\{"input":\d+\}/g, '"tokens":null')
      .replace(
        /"token_usage_record".*/g,
        '"response_item","payload":{"role":"assistant"}}\n{"type":"event_msg","payload":{"type":"token_count","info":null}}',
      );
    for (const text of [withoutUsage, written]) {
      fs.writeFileSync(file, text.replace(/(input|input_tokens|inputTokens)":\d+/g, '$1":1'));
      const { requests, window } = await only();
      expect([requests, window.isRecorded, window.tokens > window.rules]).toEqual([2, false, true]);
    }
  });

  it("reads its worktrees' records, and no other project's", async () => {
    const { record, read, base, root, git, commit } = project(rulesOf(name));
    commit();
    git('worktree', 'add', '-q', '../second');
    git('init', '-q', 'vendored');
    const rules = rulesOf(name);
    record(assistant, { id: 'worktree', root: `${base}/second`, rules });
    for (const [at, other] of [`${root}-two`, `${root}/vendored`, base].entries())
      fs.appendFileSync(record(assistant, { id: `other${at}`, root: other, rules }), 'damaged\n');
    expect(await read()).toMatchObject({ sessions: [{ id: 'worktree', rules: [{ path: name }] }], problems: [] });
  });

  it('passes over a half-written line and values of any type, and reports a damaged line', async () => {
    const { record, read } = project(rulesOf(name));
    const file = record(assistant, {
      rules: rulesOf(name),
      steps: [{ read: 'a', text: 'b' }, { skill: 'c' }, { edit: 'd' }],
    });
    const lines = fs.readFileSync(file, 'utf8').trim().split('\n');
    /** The value, with each of its parts in turn replaced by something else. */
    const variants = (value) => [
      ...[null, 7, 'x', [null], {}],
      ...Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, part]) =>
        variants(part).map((other) => Object.assign(structuredClone(value), { [key]: other })),
      ),
    ];
    const odd = lines.flatMap((line) => variants(JSON.parse(line))).map((entry) => JSON.stringify(entry));
    fs.writeFileSync(file, `\ufeff${[...lines, ...odd].join('\r\n')}\n{"type": "PRIV`);
    const { sessions, problems } = await read();
    expect([pathsOf(sessions[0].rules)[0], problems]).toEqual([name, []]);

    fs.appendFileSync(file, '\n');
    const [{ code, message }] = (await read()).problems;
    expect([code, /damaged/.test(message), /PRIV/.test(message)]).toEqual(['session.unread', true, false]);
  });
});

it.each([
  ['claude', 'CLAUDE_CONFIG_DIR', '.claude'],
  ['codex', 'CODEX_HOME', '.codex'],
  ['gemini', 'GEMINI_CLI_HOME', ''],
  ['copilot', 'COPILOT_HOME', '.copilot'],
])('finds the records of %s through %s', async (assistant, variable, folder) => {
  const { record, read, base } = project({});
  record(assistant, { id: 'usual' });
  record(assistant, { id: 'moved' }, `${base}/moved`);
  expect((await read({ variables: { [variable]: `${base}/moved/${folder}` } })).sessions).toMatchObject([
    { id: 'moved' },
  ]);
});

it('reads nothing in Restricted Mode, and nothing from before the period', async () => {
  const { record, read } = project({});
  record('claude', { time: Date.now() - 3 * DAY });
  await expect(read({ policy: { restricted: true } })).rejects.toThrow('Restricted Mode');
  const counts = [2, 4].map(async (days) => (await read({ since: Date.now() - days * DAY })).sessions.length);
  expect(await Promise.all(counts)).toEqual([0, 1]);
});

it('reads a line longer than its buffer, and goes on after one that is too long', async () => {
  const { record, read } = project({});
  const reads = [3, 17, 0.001].map((size) => ({ read: `${size}.txt`, text: 'x'.repeat(size * 2 ** 20) }));
  record('codex', { steps: reads });
  const { sessions, problems } = await read();
  expect([pathsOf(sessions[0].largestReads), problems[0].message]).toEqual([
    ['3.txt', '0.001.txt'],
    expect.stringContaining('longer than 16 MB'),
  ]);
});

it.each([
  ['a file that has grown', `${textOf('AGENTS.md')}\nA new line.`, [{ path: 'AGENTS.md', isInferred: true }], false],
  [
    'a file saved anew on Windows',
    `\ufeff${textOf('AGENTS.md').replace('\n', '\r\n')}`,
    [{ isInferred: undefined }],
    false,
  ],
  ['a file that was rewritten', 'Something else altogether.', [], true],
])('matches unnamed rules with %s', async (_, today, rules, isUnnamed) => {
  const { record, only } = project({ 'AGENTS.md': today });
  record('codex', { rules: rulesOf('AGENTS.md'), time: Date.now() - HOUR });
  const session = await only();
  expect([session.rules, session.unnamedRuleTokens > 0, session.differences]).toMatchObject([rules, isUnnamed, null]);
});

it('says where a record differs from our prediction, and says nothing of rules that are not recorded', async () => {
  const { record, read } = project(rulesOf('CLAUDE.md', 'AGENTS.md', 'web/CLAUDE.md'));
  const steps = [{ edit: 'web/a.css' }];
  record('claude', { id: 'differs', rules: rulesOf('AGENTS.md') });
  record('claude', { id: 'lacks', steps, time: Date.now() + 2 * HOUR });
  const differences = [
    { path: 'CLAUDE.md', loaded: false },
    { path: 'AGENTS.md', loaded: true },
  ];
  expect((await read()).sessions).toMatchObject([
    { rulesRecorded: false, missedRules: [], differences: null, window: { rules: null } },
    { rulesRecorded: true, differences },
  ]);
});

it('calls no skill unused where a record would not tell', async () => {
  const { record, read } = project(skill('ship'));
  const titles = async () => allSessionsView(await read(), '').tables.map(({ title }) => title);
  const file = record('codex');
  expect(await titles()).toContain('Skills never used');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('paginated', 'legacy'));
  expect(await titles()).toContain('Skills that no record names');
});

const SCOPED = { '.cursor/rules/css.mdc': '---\nglobs: "*.css"\n---\nNo floats.' };
const SERVED = { tool: ['hermes-context', 'project_rules'], text: '# Project Context\n\n## web/AGENTS.md\n\nText' };
it.each([
  ['only its own of several forms', rulesOf('web/AGENTS.md', 'web/GEMINI.md'), [], ['web/AGENTS.md']],
  ["another tool's, where it has none", { ...SCOPED, ...rulesOf('api/AGENTS.md') }, [], Object.keys(SCOPED)],
  [
    'none that the model read',
    rulesOf('web/AGENTS.md', 'web/GEMINI.md'),
    [{ read: 'web/AGENTS.md', text: 'Text' }],
    [],
  ],
  ['none that we served', rulesOf('web/AGENTS.md'), [SERVED], []],
])('takes for missed %s', async (_, files, steps, missed) => {
  const { record, only } = project(files);
  record('codex', { steps: [...steps, { edit: 'web/a.css' }] });
  expect(pathsOf((await only()).missedRules)).toEqual(missed);
});

it('blames a limit for a missed rule only where the rule was looked for', async () => {
  const { record, read, root } = project({ 'AGENTS.md': 'Be brief. '.repeat(4000), ...rulesOf('web/AGENTS.md') });
  const steps = [{ edit: 'web/a.css' }];
  record('codex', { rules: rulesOf('AGENTS.md'), steps });
  record('codex', { rules: rulesOf('AGENTS.md'), steps, id: 'bbbbbbbb-1', folder: `${root}/web` });
  const reasons = (await read()).sessions.map(({ id, missedRules }) => [id[0], missedRules[0].reason]);
  expect(Object.fromEntries(reasons)).toEqual({
    a: 'Read only when Codex starts in web',
    b: expect.stringContaining('32,768 bytes'),
  });
});

it('counts a reply of Gemini CLI once, when its tokens come after it', async () => {
  const { record, only } = project({});
  const file = record('gemini');
  const late = (line) => `${line.replace(/\{"input":\d+\}/, 'null')}\n${line}`;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/.*"tokens".*/, late));
  expect(await only()).toMatchObject({ requests: 1, window: { tokens: 10_000, isRecorded: true } });
});

it('calls neither a page nor the original of a loaded copy unused or missed', async () => {
  const copy = await stampedFile('web/.cursor/rules/ui.mdc', ['paths: ["web/**"]'], 'See [it](../../web/a.md).');
  const { record, read } = project({
    'web/.cursor/rules/ui.mdc': '---\nglobs: "**"\n---\nSee [it](../../a.md).',
    '.claude/rules/ui.md': copy,
    ...rulesOf('docs/gemini.md', 'api/CLAUDE.md'),
  });
  const steps = [{ read: 'web/a.ts', text: 'a', rules: { '.claude/rules/ui.md': copy } }, { edit: 'web/a.ts' }];
  record('claude', { rules: {}, steps });
  const report = await read();
  expect(report.sessions[0].missedRules).toEqual([]);
  const unused = allSessionsView(report, '').tables.find(({ title }) => title === 'Rules never loaded');
  expect(unused.rows.map(({ name }) => name)).toEqual(['api/CLAUDE.md']);
});

it('takes a rule for missed only if it was there at the time', async () => {
  const { record, only, write, commit } = project(rulesOf('web/AGENTS.md'));
  commit();
  const time = Date.now();
  await expect.poll(() => Date.now()).toBeGreaterThan(time + 20);
  for (const name of ['web/AGENTS.md', 'api/AGENTS.md']) write(name, `New in ${name}`);
  record('codex', { time, steps: [{ edit: 'web/a.css' }, { edit: 'api/a.ts' }] });
  expect(pathsOf((await only()).missedRules)).toEqual(['web/AGENTS.md']);
});

it('counts a worktree of Claude Code that is gone as the project', async () => {
  const { record, only, root } = project(rulesOf('CLAUDE.md'));
  record('claude', { root: `${root}/.claude/worktrees/fix`, rules: rulesOf('CLAUDE.md') });
  expect(await only()).toMatchObject({ folder: '.', rules: [{ path: 'CLAUDE.md' }] });
});

it('the command leads with what was missed, ends with a next step, and lets no name steer the terminal', () => {
  const { record, run, home } = project(rulesOf('AGENTS.md', 'web/AGENTS.md'));
  expect(run().stdout).toMatch(/^No session of this project was recorded in the last 30 days[^]*show --as all\n$/);
  const steps = [{ edit: 'web/a.css' }, { read: '\x1b[2J\x9b\u202e\nb.ts', text: 'PRIVATE' }];
  record('codex', { id: 'aaaaaaaa-1', rules: rulesOf('AGENTS.md'), steps });
  record('codex', { id: 'aaaaaaaa-2', rules: rulesOf('AGENTS.md') });
  const written = fs.readdirSync(home, { recursive: true });

  const [all, one, json] = [run(), run('aaaaaaaa-1'), run('--json')].map(({ stdout }) => stdout);
  expect(all).toMatch(/^2 sessions.*\n\nNot loaded.*\n {2}web\/AGENTS\.md +1\n[^]*sessions aaaaaaaa-1\n$/);
  expect(one).toMatch(/^Codex 0\.200\.0 loaded 1 rule file[^]*b\.ts[^]*Fullest window: 10,022[^]*show --as codex\n$/);
  expect(Object.keys(JSON.parse(json))).toEqual(['sessions', 'rules', 'skills', 'problems']);
  expect(all + one + json).not.toMatch(/[^\P{Cc}\n]|\u202e|PRIVATE/u);
  expect(fs.readdirSync(home, { recursive: true })).toEqual(written);

  expect([run('aaaa'), run('b'), run('--since', '30')]).toMatchObject(
    ['Several sessions', 'no session "b"', '30d'].map((words) => ({
      status: 2,
      stderr: expect.stringContaining(words),
    })),
  );
});
