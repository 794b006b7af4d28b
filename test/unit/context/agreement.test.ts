import fc from 'fast-check';
import { expect, it } from 'vitest';
import { reportedSource } from '../../../src/core/context/projectContext';
import { check } from '../../../src/core/operations/check';
import { showAs } from '../../../src/core/operations/showAs';
import { load, withHeader } from '../support/context';
import { memoryGate, ROOT } from '../support/memoryWorkspace';

const holds = (numRuns, ...args) => fc.assert(fc.asyncProperty(...args), { numRuns });
const markersIn = ({ text }) => [...new Set(text.match(/MK_\w+/g))].sort();
const theirs = (id, files, read = [], options = {}) =>
  showAs(memoryGate(files, {}, options), id, { folder: ROOT, filesRead: read.map((path) => `${ROOT}/${path}`) });

const joined = (folders, names) =>
  fc
    .tuple(fc.array(fc.constantFrom(...folders), { maxLength: 2 }), fc.constantFrom(...names))
    .map((parts) => parts.flat().join('/'));
const paths = joined(['src', 'app', '[id]'], ['a.ts', 'a.test.ts', 'B.TS', 'c.md']);
const globs = fc
  .tuple(
    fc.constantFrom('', '', '', '/', './', '!'),
    joined(['src', '**', '*', '[id]', '[a'], ['*.ts', '*.{ts,md}', '**', '*', 'src', 'app/', 'a.ts']),
  )
  .map((parts) => parts.join(''));

it.each([
  ['claude', '.claude/rules/r.md', 'paths'],
  ['cline', '.clinerules/r.md', 'paths'],
  ['cursor', '.cursor/rules/r.mdc', 'globs'],
  ['vscode', '.github/instructions/r.instructions.md', 'applyTo'],
])('%s and our loader apply %s to the same files', async (id, rule, key) => {
  const outcomes = new Set();
  const alike = id === 'claude' ? globs.filter((glob) => !glob.includes('[')) : globs;
  await holds(150, fc.array(alike, { maxLength: 2 }), paths, fc.boolean(), async (list, path, ignoresCase) => {
    const files = { [rule]: withHeader(`${key}: ${JSON.stringify(list)}`, 'MK_RULE'), [path]: '' };
    const ours = markersIn(await load(files, { inPlay: [path], workspace: { ignoresCase } }));
    expect(ours).toEqual(markersIn(await theirs(id, files, [path], { ignoresCase })));
    outcomes.add(ours.length);
  });
  expect(outcomes.size).toBe(2);
});

it('a route folder in a rule of Claude Code counts for us, and for that tool only if it is escaped', async () => {
  const path = 'app/[...slug]/page.tsx';
  const filesOf = (glob) => ({ '.claude/rules/r.md': withHeader(`paths: ['${glob}']`, 'MK_RULE'), [path]: '' });
  const [plain, escaped] = [filesOf('app/[...slug]/**'), filesOf('app/\\[...slug\\]/**')];
  expect(markersIn(await load(plain, { inPlay: [path] }))).toEqual(['MK_RULE']);
  expect(markersIn(await theirs('claude', plain, [path]))).toEqual([]);
  expect(markersIn(await theirs('claude', escaped, [path]))).toEqual(['MK_RULE']);
});

const NAMES = ['a.md', 'b c.md', '_d.md', 'e.mdc', 'docs/f.md', "it's.md"];
const spellings = fc.oneof(
  fc.constant('docs/*.md'),
  fc
    .constantFrom(...NAMES)
    .chain((name) => fc.constantFrom(name, `./${name}`, `"${name}"`, name.replace(' ', '\\ '), `./${name}#top`)),
);
const lines = fc
  .tuple(fc.constantFrom('_', '_', 'See _ first.', 'See _.', '- _', '**_**', '(_)', '`_`', '> _'), spellings)
  .map(([line, path]) => line.replace('_', `@${path}`));

it.each([
  ['claude', 'CLAUDE.md', ''],
  ['claude', '.claude/CLAUDE.md', '.claude/'],
  ['gemini', 'GEMINI.md', ''],
  ['copilot', '.github/copilot-instructions.md', '.github/'],
])('our loader follows each import of %s in %s, and reports those that only it follows', async (id, rule, folder) => {
  const targets = Object.fromEntries(NAMES.map((name, n) => [folder + name, `MK_${n}`]));
  const outcomes = new Set();
  await holds(80, lines, async (line) => {
    const files = { ...targets, [rule]: `Top.\n\n${line}\n` };
    const [ours, tools] = [markersIn(await load(files)), markersIn(await theirs(id, files))];
    expect(ours).toEqual(expect.arrayContaining(tools));
    const problems = await check(memoryGate(files), { folder: ROOT });
    const isReported = problems.some(({ code, path }) => code === 'rule.unseen' && path === rule);
    expect(isReported).toBe(ours.length > tools.length);
    outcomes.add(isReported ? 'reported' : tools.length);
  });
  expect(outcomes).toEqual(new Set(['reported', 0, 1]));
});

it.each([
  ['claude', 'CLAUDE_CONFIG_DIR', '.claude/CLAUDE.md', 'CLAUDE.md', true],
  ['claude', 'CLAUDE_CONFIG_DIR', '.claude/rules/a.md', 'rules/a.md', true],
  ['codex', 'CODEX_HOME', '.codex/AGENTS.md', 'AGENTS.md', true],
  ['gemini', 'GEMINI_CLI_HOME', '.gemini/GEMINI.md', '.gemini/GEMINI.md', true],
  ['copilot', 'COPILOT_HOME', '.copilot/copilot-instructions.md', 'copilot-instructions.md', true],
  ['opencode', 'XDG_CONFIG_HOME', '.config/opencode/AGENTS.md', 'opencode/AGENTS.md', false],
  ['opencode', 'OPENCODE_CONFIG_DIR', '.config/opencode/AGENTS.md', 'AGENTS.md', false],
])('for %s, %s moves ~/%s', async (id, variable, usual, moved, isListedByUs) => {
  const files = { [`~/${usual}`]: 'MK_USUAL', [`/my [work]/${moved}`]: 'MK_MOVED' };
  const workspace = { variables: { [variable]: '/my [work]/' } };
  expect(markersIn(await theirs(id, files, [], workspace))).toEqual(['MK_MOVED']);
  expect(markersIn(await theirs(id, files, [], { variables: { [variable]: '' } }))).toEqual(['MK_USUAL']);
  const { sources } = await load(files, { workspace });
  expect(sources.map(({ file }) => file)).toEqual(isListedByUs ? [`/my [work]/${moved}`] : []);
});

it('settings move with the home folder', async () => {
  const files = { 'TEAM.md': 'MK_TEAM', '/work/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]' };
  expect(markersIn(await theirs('codex', files, [], { variables: { CODEX_HOME: '/work' } }))).toEqual(['MK_TEAM']);
});

it('an import in a sentence of a Claude rule is followed by both', async () => {
  const files = { '.claude/rules/r.md': 'See @../../a.md first.', 'a.md': 'MK_A' };
  expect([markersIn(await load(files)), markersIn(await theirs('claude', files))]).toEqual([['MK_A'], ['MK_A']]);
});

it('a refused file keeps its remedy apart, and the command line gives both', async () => {
  const { sources } = await load({ 'AGENTS.md': '@gone.md' });
  const [refused] = sources[0].includes;
  expect(refused).toMatchObject({ reason: 'It does not exist', remedy: 'Create it or correct the path' });
  expect(reportedSource(refused).reason).toBe('It does not exist. Create it or correct the path');
});
