import { expect, it } from 'vitest';
import { check } from '../../../src/core/operations/check';
import { showAll } from '../../../src/core/operations/showAll';
import { numberedLines } from '../support/context';
import { memoryGate, ROOT } from '../support/memoryWorkspace';

const RULE = 'Keep every handler short, and name it for what it does, not for how it does it.\n';
const OTHER = 'Write a failing test before you mend any fault in the billing code.\n';
const SKILL = '---\nname: deploy\ndescription: Ships a release.\n---\nRun it.\n';
const SCOPED = 'Validate all input.\n';
const POINTER = 'Before you work in `api/`, read `.claude/rules/api.md`.\n';
const team = (assistants, more = {}) => ({ 'hermes-context.json': JSON.stringify({ assistants, ...more }) });
const GOOD = {
  ...team(['claude', 'codex', 'gemini', 'opencode', 'copilot', 'cursor']),
  'AGENTS.md': RULE + POINTER,
  'api/AGENTS.md': OTHER,
  'api/a.ts': '',
  '.gemini/settings.json': '{"context": {"fileName": "AGENTS.md"}}',
  '.agents/skills/deploy/SKILL.md': SKILL,
  '.claude/skills': { link: '../.agents/skills' },
  '.claude/rules/api.md': `---\npaths: api/**\n---\n${SCOPED}`,
  '.cursor/rules/api.mdc': `---\nglobs: api/**\n---\n# API\n${SCOPED}`,
};

async function found(files) {
  const present = Object.fromEntries(Object.entries(files).filter(([, content]) => content !== undefined));
  const problems = await check(memoryGate(present), { folder: ROOT });
  return problems.map(({ path, line, severity, code, message }) => `${path}:${line} ${severity} ${code} ${message}`);
}
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

it('passes a set-up that serves six assistants', async () => expect(await found(GOOD)).toEqual([]));

it.each([
  [
    "Gemini's setting is deleted",
    { '.gemini/settings.json': undefined },
    /^AGENTS.md:1 warning rule.unseen Gemini CLI does not load AGENTS.md/,
  ],
  [
    'rules move behind an import',
    { 'AGENTS.md': `${POINTER}\n@style.md`, 'style.md': RULE },
    /^AGENTS.md:3 warning rule.unseen Codex does not load style.md/,
  ],
  [
    "a package's rules move behind an import",
    { 'api/AGENTS.md': '@style.md', 'api/style.md': OTHER },
    /^api\/AGENTS.md:1 warning rule.unseen Codex does not load api\/style.md/,
  ],
  [
    'a size limit is passed',
    { 'AGENTS.md': POINTER + numberedLines('Long', 1300) },
    /warning rule.unseen Codex does not get all of AGENTS.md/,
  ],
  [
    'a skill lies in one folder',
    { '.claude/skills': undefined },
    /SKILL.md:1 warning rule.unseen Claude Code is not offered the skill deploy. It looks for skills in .claude\/skills/,
  ],
  [
    "a scoped rule is in one tool's form",
    { '.cursor/rules/api.mdc': undefined },
    /^.claude\/rules\/api.md:1 warning rule.unseen Cursor/,
  ],
  [
    'the line that points to a scoped rule is deleted',
    { 'AGENTS.md': RULE },
    /warning rule.unseen Codex .* It has no scoped rules/,
  ],
  [
    'a bridge doubles the rules',
    { 'CLAUDE.md': '@AGENTS.md' },
    /^CLAUDE.md:1 warning rule.repeated Copilot CLI gets AGENTS.md twice.* ~\d+ tokens/,
  ],
  [
    'a nested bridge doubles the rules',
    { 'api/CLAUDE.md': '@AGENTS.md' },
    /^api\/CLAUDE.md:1 warning rule.repeated Copilot CLI gets api\/AGENTS.md twice/,
  ],
  [
    'a scoped rule is in two forms that one tool reads',
    { '.github/instructions/api.instructions.md': `---\napplyTo: api/**\n---\n${SCOPED}` },
    /warning rule.repeated Copilot CLI/,
  ],
  [
    'a file hides AGENTS.md',
    { 'CLAUDE.md': 'Be brief.' },
    /warning rule.unseen Claude Code does not load AGENTS.md. Hidden by CLAUDE.md/,
  ],
  ['an override is committed', { 'AGENTS.override.md': POINTER }, /warning rule.unseen Codex does not load AGENTS.md/],
  [
    'a copy lacks a line',
    { 'AGENTS.md': numberedLines('Rule', 20) + `\n${POINTER}`, 'CLAUDE.md': numberedLines('Rule', 20) },
    /warning rule.unseen Claude Code .* lacks 1 line/,
  ],
])('warns when %s', async (_, change, pattern) => {
  expect(await found({ ...GOOD, ...change })).toContainEqual(expect.stringMatching(pattern));
});

it('warns of an import that an assistant is not documented to follow', async () => {
  expect(await found({ ...team(['cline']), 'AGENTS.md': `${RULE}\n@style.md`, 'style.md': OTHER })).toEqual(
    like(/^AGENTS.md:3 warning rule.unseen Cline is not known to load style.md/),
  );
});

it('warns of an assistant that gets nothing, also from a project without rules', async () => {
  expect(await found({ ...team(['codex']), 'CLAUDE.md': RULE })).toEqual(
    like(/^CLAUDE.md:1 warning rule.unseen Codex/),
  );
  for (const files of [{}, { 'AGENTS.md': '\n' }, { '.claude/CLAUDE.md': RULE }])
    expect(await found({ ...team(['codex']), ...files })).toEqual(
      like(/^hermes-context.json:1 warning rule.unseen Codex gets no rules/),
    );
});

it.each([
  [
    'a skill that only the user calls',
    ['claude'],
    { '.claude/skills/deploy/SKILL.md': SKILL.replace('name:', 'disable-model-invocation: true\nname:') },
  ],
  [
    'copies of a skill',
    ['claude', 'codex', 'copilot'],
    { '.claude/skills/deploy/SKILL.md': SKILL, '.agents/skills/deploy/SKILL.md': SKILL },
  ],
  [
    'an AGENTS.md that only points to CLAUDE.md',
    ['claude', 'codex'],
    { 'AGENTS.md': '# Rules\nRead CLAUDE.md.', 'CLAUDE.md': RULE },
  ],
  ['copies that Copilot sends once', ['claude', 'copilot'], { 'CLAUDE.md': RULE }],
  [
    'links',
    ['claude', 'gemini', 'copilot'],
    { 'CLAUDE.md': { link: 'AGENTS.md' }, 'GEMINI.md': { link: 'AGENTS.md' } },
  ],
  ["a tool's own additions", ['claude', 'codex'], { 'CLAUDE.md': `@AGENTS.md\n\n${OTHER}` }],
  [
    'a shared phrase, heading and command',
    ['claude'],
    {
      'AGENTS.md': `# Tests\n${RULE}npm test\n`,
      'api/AGENTS.md': '# Tests\nnpm test\nKeep every handler short, and name it for its route.',
    },
  ],
  ['the same text in two packages', ['claude', 'codex'], { 'a/AGENTS.md': OTHER, 'b/AGENTS.md': OTHER }],
  [
    'the same text under different globs',
    ['claude'],
    {
      'a.ts': '',
      'b.py': '',
      '.claude/rules/a.md': `---\npaths: "*.ts"\n---\n${OTHER}`,
      '.claude/rules/b.md': `---\npaths: "*.py"\n---\n${OTHER}`,
    },
  ],
])('is silent for %s', async (_, assistants, files) => {
  expect(await found({ ...team(assistants), 'AGENTS.md': RULE, ...files })).toEqual([]);
});

it.each([
  ['wrapped in another way', `Be brief.\n\n- ${RULE.replace(', not', ',\n  not')}`, RULE, 3],
  ['all of a short file', 'Be brief.\nUse tabs.', 'Use tabs.', 2],
  ['without spaces', '简短。\n提交之前必须运行所有测试。', '提交之前必须运行所有测试。', 2],
])('finds a repeat that is %s, as a hint without a team', async (_, nested, root, line) => {
  const problems = await found({ '.claude/settings.json': '{}', 'AGENTS.md': root, 'api/AGENTS.md': nested });
  expect(problems).toEqual(like(new RegExp(`^api/AGENTS.md:${line} hint rule.repeated Claude Code .* from AGENTS.md`)));
});

it('a repeat that several named assistants get is one warning', async () =>
  expect(await found({ ...team(['codex', 'opencode']), 'AGENTS.md': RULE, 'a/AGENTS.md': RULE + OTHER })).toEqual(
    like(/^a\/AGENTS.md:1 warning rule.repeated Codex and OpenCode get text/),
  ));

it('joins the hints of many packages, and keeps their warnings apart', async () => {
  const files = { '.claude/settings.json': '{}', 'AGENTS.md': RULE, 'a/AGENTS.md': RULE, 'b/AGENTS.md': RULE };
  expect(await found(files)).toEqual(like(/^a\/AGENTS.md:1 hint .* The same goes for b\/AGENTS.md/));
  expect(await found({ ...files, ...team(['claude']) })).toEqual(like(/^a.* warning/, /^b.* warning/));
});

it('warns past maxTokens, by the figure of the table, and names the largest parts first', async () => {
  const files = { 'AGENTS.md': `${RULE}\n@style.md`, 'style.md': numberedLines('Style', 20) };
  const [{ tokens }] = (await showAll(memoryGate({ ...files, ...team(['claude']) }))).assistants as [{ tokens }];
  expect(await found({ ...files, ...team(['claude'], { maxTokens: tokens }) })).toEqual([]);
  expect(await found({ ...files, ...team(['claude'], { maxTokens: tokens - 1 }) })).toEqual(
    like(/^hermes-context.json:1 warning rule.costly .* Claude Code .* parts: style.md \(\d+\), AGENTS.md/),
  );
});

it('prints one table, with the named assistants first and no path of this machine', async () => {
  const files = { ...team(['copilot', 'gemini']), 'AGENTS.md': RULE, 'CLAUDE.md': '@AGENTS.md' };
  const shown = await showAll(memoryGate(files));
  expect(shown.text.split('\n').slice(0, 3)).toEqual(
    like(
      /^Assistant +Tokens +Files +Misses +Gets twice$/,
      /^Copilot CLI \* +\d+ +AGENTS.md, CLAUDE.md +- +AGENTS.md \(20 tokens\)$/,
      /^Gemini CLI \* +0 +- +AGENTS.md +-$/,
    ),
  );
  expect(JSON.stringify(shown)).not.toContain(ROOT);
  expect(await showAll(memoryGate({ ...files, '~/.gemini/GEMINI.md': OTHER }))).toEqual(shown);
});
