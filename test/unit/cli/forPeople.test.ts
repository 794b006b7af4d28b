import { expect, it } from 'vitest';
import { problemsByFile } from '../../../src/cli/problemsByFile';
import { showAll } from '../../../src/core/operations/showAll';
import { memoryGate } from '../support/memoryWorkspace';

const PROBLEMS = [
  { path: 'AGENTS.md', line: 3, severity: 'error', code: 'file.missing', message: 'a.md does not exist.' },
  { severity: 'hint', code: 'check.incomplete', message: 'The clone is shallow.' },
  { path: 'AGENTS.md', line: 120, severity: 'warning', code: 'rule.stale', message: `Gone: ${'a/'.repeat(20)}b.ts` },
];

it('names each file once, and wraps its messages beside their lines', () => {
  expect(problemsByFile(PROBLEMS, 50, (_, text) => text).split('\n')).toEqual([
    'AGENTS.md',
    '    3: error    a.md does not exist. file.missing',
    '  120: warning  Gone:',
    `                ${'a/'.repeat(20)}b.ts`,
    '                rule.stale',
    '',
    '       hint     The clone is shallow.',
    '                check.incomplete',
  ]);
});

it('colours the level, and dims the line and the code', () => {
  expect(problemsByFile(PROBLEMS.slice(0, 1), 80, (style, text) => `<${style} ${text.trim()}>`)).toBe(
    '<bold AGENTS.md>\n  <dim 3:> <red error>  a.md does not exist. <dim file.missing>',
  );
});

it.each([
  [{ 'a.py': '' }, 'Write them in an AGENTS.md'],
  [{ 'AGENTS.md': 'Use tabs.', 'hermes-context.json': '{"assistants": ["codex"]}' }, 'Next: hermes-context check'],
  [
    { 'AGENTS.md': 'Use tabs.', 'hermes-context.json': '{"assistants": ["codex", "gemini"]}' },
    'for 1 of the 2 named assistants. For the causes, run show --as gemini.',
  ],
])('the table of assistants ends with the next step for %j', async (files, step) => {
  expect((await showAll(memoryGate(files))).nextStep).toContain(step);
});

it('gives each assistant a paragraph where the table is wider than the terminal', async () => {
  const skill = '---\nname: ship\ndescription: Ships it.\n---\n';
  const gate = memoryGate({ 'AGENTS.md': 'Use tabs.', '.agents/skills/ship/SKILL.md': skill });
  const { text } = await showAll(gate, 50);
  expect(text).toMatch(/^Gemini CLI {2}\d+ tokens\n {2}Files {7}1 skill\n {2}Misses {6}AGENTS.md$/m);
  expect((await showAll(gate, 120)).text).toMatch(/^Assistant +Tokens/);
});
