import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, it, vi } from 'vitest';
import { CLIENTS } from '../../../src/node/connect/clients';
import { planConnection } from '../../../src/node/connect/connection';
import { installLauncher } from '../../../src/node/connect/launcher';
import { servedProject } from './support';

vi.setConfig({ testTimeout: 120_000 });
vi.mock('../../../src/node/connect/launcher', { spy: true });

const THEORIST = fs.readFileSync('media/skills/theorist/SKILL.md', 'utf8');

function scratchHome() {
  installLauncher.mockResolvedValue(undefined);
  const project = servedProject();
  async function change(id, connects, dist = 'dist') {
    const client = CLIENTS.find((each) => each.id === id);
    const plan = await planConnection(client, { connects }, { home: project.home, env: {} }, dist);
    await plan.apply();
    return plan;
  }
  const file = (name) => `${project.home}/.claude/skills/${name}/SKILL.md`;
  const text = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), 'utf8') : undefined);
  return { ...project, change, file, text };
}

it('connect renews a skill that it wrote, and an edited one outlasts connect and disconnect', async () => {
  const { base, write, change, file, text } = scratchHome();
  for (const name of ['theorist', 'audit-rules']) write(`../old/skills/${name}/SKILL.md`, 'OLD\n');
  await change('claude', true, `${base}/old`);
  fs.appendFileSync(file('audit-rules'), 'MINE\n');
  expect(await change('claude', true)).toMatchObject({
    diff: `${file('theorist')} (updated)\n`,
    notes: [expect.stringContaining('stays as it is')],
  });
  expect(text('theorist')).toBe(THEORIST);
  expect((await change('claude', false)).notes).toEqual([`${file('audit-rules')} was edited, so it stays.`]);
  expect([text('theorist'), text('audit-rules')]).toEqual([undefined, 'OLD\nMINE\n']);
});

it.each([THEORIST, 'MINE', '', Buffer.from([0xff])])('a skill that was there before stays: %#', async (before) => {
  const { write, change, file } = scratchHome();
  write('../home/.claude/skills/theorist/SKILL.md', before);
  for (const connects of [true, false]) {
    await change('claude', connects);
    expect(fs.readFileSync(file('theorist'))).toEqual(Buffer.from(before));
  }
});

it('a folder that two assistants share keeps the skills until both are disconnected', async () => {
  const { home, change, text } = scratchHome();
  for (const folder of ['.claude/skills', '.codex']) fs.mkdirSync(`${home}/${folder}`, { recursive: true });
  fs.symlinkSync('../.claude/skills', `${home}/.codex/skills`);
  await change('claude', true);
  await change('codex', true);
  await change('claude', false);
  expect(text('theorist')).toBe(THEORIST);
  await change('codex', false);
  expect(text('theorist')).toBeUndefined();
});

it('the server offers both skills as prompts', async () => {
  const { client } = await servedProject().connect();
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['theorist', 'audit-rules']);
  const [{ content }] = (await client.getPrompt({ name: 'theorist' })).messages;
  expect(content.text).toMatch(/^# Theorist[^]*check_rules/);
});

it.each([{}, { 'THEORY.md': 'Saved.\n' }])(
  'check_rules checks a draft or the rules, and writes nothing: %j',
  async (saved) => {
    const project = servedProject({ ...saved, 'AGENTS.md': 'See `src/old.py`.\n', 'src/a.py': 'a', 'src/old.py': 'b' });
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
        cwd: project.root,
        encoding: 'utf8',
      });
    git('add', '-A');
    git('commit', '-qm', 'Add');
    git('rm', '-q', 'src/old.py');
    git('commit', '-qm', 'Remove');
    const { call } = await project.connect();
    const { text } = await call('check_rules', {
      theory: `\r\nSee \`src/old.py\`.\r\n\r\n- [ ] Do it\r\n${'More.\r\n'.repeat(200)}`,
    });
    expect(text).toMatch(/^The draft has 3 problems\.\n.*:2\b.*src\/old\.py.*\n.*:4\b.*checkbox.*\n.*204 lines/);
    expect((await call('check_rules', { theory: 'See `src/a.py`.' })).text).toBe('The draft has 0 problems.');
    expect((await call('check_rules', {})).text).toMatch(/^1 finding.*\nAGENTS\.md:1/);
    expect(git('status', '--porcelain')).toBe('');
  },
);
