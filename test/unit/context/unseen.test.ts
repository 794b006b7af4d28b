import { expect, it } from 'vitest';
import { check } from '../../../src/core/operations/check';
import { fixed, numberedLines, placed } from '../support/context';
import { memoryGate, ROOT } from '../support/memoryWorkspace';
import { synced } from '../sync/support';

async function unseen(files) {
  const problems = await check(memoryGate(files), { folder: ROOT });
  return problems.filter(({ code }) => code === 'rule.unseen');
}

const SILENCE = { title: expect.stringMatching(/^Silence/) };
const SHARED = numberedLines('Shared', 10);
const LONG = numberedLines('Long', 1300);

it.each([
  ['hidden beside CLAUDE.md', { 'AGENTS.md': SHARED, 'CLAUDE.md': 'Own.' }, 'CLAUDE.md', '@AGENTS.md'],
  [
    'hidden by .claude/CLAUDE.md',
    { 'AGENTS.md': SHARED, '.claude/CLAUDE.md': 'Own.' },
    '.claude/CLAUDE.md',
    '@../AGENTS.md',
  ],
  ['only named in words', { 'AGENTS.md': SHARED, 'CLAUDE.md': 'See AGENTS.md.' }, 'CLAUDE.md', '@AGENTS.md'],
  [
    'nested',
    { 'AGENTS.md': 'Top.', 'CLAUDE.md': '@AGENTS.md', 'api/AGENTS.md': SHARED },
    'api/CLAUDE.md',
    '@AGENTS.md',
  ],
  ['not looked for', { 'AGENTS.md': SHARED, '.gemini/settings.json': '{}' }, '.gemini/settings.json', 'AGENTS.md'],
  ['left with no rule', { 'CLAUDE.md': SHARED, '.gemini/settings.json': '{}' }, '.gemini/settings.json', 'CLAUDE.md'],
])('offers a fix that closes the gap: %s', async (_, files, edited, text) => {
  const problems = await unseen(files);
  expect(problems).toMatchObject([{ severity: 'hint', fixes: [{ kind: 'sync' }, SILENCE] }]);
  const after = await synced(files, { only: problems[0].fixes[0].files });
  expect(after.changed).toEqual({ [edited]: expect.stringContaining(text) });
  expect(await unseen(after.files)).toEqual([]);
});

it.each([
  [
    'a cut, once for all its names',
    { 'AGENTS.md': LONG, 'CLAUDE.md': { link: 'AGENTS.md' } },
    'AGENTS.md:1',
    /Codex does not get all/,
  ],
  [
    'an import left as text',
    { 'AGENTS.md': 'Top.\n@a.md', 'a.md': 'A', '.codex/config.toml': '' },
    'AGENTS.md:2',
    /Codex does not load a.md/,
  ],
  [
    'a file that .hermes.md hides',
    { 'AGENTS.md': SHARED, '.hermes.md': 'Own.' },
    'AGENTS.md:1',
    /Hidden by .hermes.md/,
  ],
  [
    'a bridge that is a link',
    { 'AGENTS.md': SHARED, 'a.md': 'A', 'CLAUDE.md': { link: 'a.md' } },
    'AGENTS.md:1',
    /Claude Code/,
  ],
])('reports: %s', async (_, files, place, message) => {
  const problems = await unseen(files);
  expect(placed(problems)).toEqual([`rule.unseen ${place}`]);
  expect(problems[0].message).toMatch(message);
  expect(problems[0].fixes.filter(({ kind }) => kind === 'edit')).toMatchObject([SILENCE]);
});

it.each([
  ['AGENTS.md alone', { 'AGENTS.md': '@a.md', 'a.md': 'A', 'api/AGENTS.md': 'N', '.claude/settings.json': '{}' }],
  ['a link', { 'AGENTS.md': SHARED, 'CLAUDE.md': { link: 'AGENTS.md' } }],
  ['a copy with another title', { 'AGENTS.md': `# Agents\n${SHARED}`, 'CLAUDE.md': `# Claude\n${SHARED}` }],
  ['an AGENTS.md that points to CLAUDE.md', { 'AGENTS.md': 'Read CLAUDE.md.', 'CLAUDE.md': SHARED }],
  ['words, for an assistant without imports', { 'AGENTS.md': SHARED, '.hermes.md': 'Read `AGENTS.md` first.' }],
  [
    "each tool's own files",
    { 'CLAUDE.md': 'C', 'GEMINI.md': 'G', '.cursor/rules/a.mdc': 'R', '.clinerules/a.md': 'L' },
  ],
  [
    'an import by a scoped rule',
    { 'CLAUDE.md': 'C', '.claude/rules/a.md': '@../../api/AGENTS.md', 'api/AGENTS.md': SHARED },
  ],
  ['an override', { 'AGENTS.md': SHARED, 'AGENTS.override.md': 'Mine.' }],
  [
    'a setting that names the file',
    { 'AGENTS.md': SHARED, '.gemini/settings.json': '{"context": {"fileName": "AGENTS.md"}}' },
  ],
  [
    'a setting that leaves it out',
    { 'AGENTS.md': SHARED, '.claude/settings.json': '{"claudeMdExcludes": ["**/AGENTS.md"]}' },
  ],
  ['a raised limit', { 'AGENTS.md': LONG, '.codex/config.toml': 'project_doc_max_bytes = 100000' }],
  [
    'a page of a manual, and a template',
    { 'CLAUDE.md': 'C', 'docs/agents.md': SHARED, 'templates/app/AGENTS.md': SHARED },
  ],
  ['the long form of a skill', { 'CLAUDE.md': 'C', 'skills/react/SKILL.md': 'S', 'skills/react/AGENTS.md': LONG }],
  ['an empty file', { 'CLAUDE.md': 'C', 'AGENTS.md': '\n' }],
])('is silent for %s', async (_, files) => expect(await unseen(files)).toEqual([]));

const TARGETS = { 'a b.md': 'A', 'docs/b.md': 'B', 'docs/c.md': 'C', '_d.md': 'D', 'e.mdc': 'E' };

it.each([
  ['CLAUDE.md', '@"a b.md"', '@a\\ b.md'],
  ['CLAUDE.md', 'See @"a b.md" first.', 'See @a\\ b.md first.'],
  ['CLAUDE.md', '@docs/*.md', '@docs/b.md\n@docs/c.md'],
  ['.claude/rules/r.md', '@..\\..\\docs\\b.md', '@../../docs/b.md'],
  ['GEMINI.md', '@_d.md', '@./_d.md'],
  ['.github/copilot-instructions.md', '@../docs/{b,c}.md', '@../docs/b.md\n@../docs/c.md'],
])('%s with %j, which its tool leaves as text, is mended to %j', async (file, before, after) => {
  const problems = await unseen({ ...TARGETS, [file]: before });
  expect(placed(problems)).toEqual([`rule.unseen ${file}:1`]);
  expect(fixed(before, problems[0].fixes[0])).toBe(after);
  expect(await unseen({ ...TARGETS, [file]: after })).toEqual([]);
});

it.each([
  [{ 'GEMINI.md': '@"a b.md"' }, 'GEMINI.md:1'],
  [{ 'GEMINI.md': 'See @docs/b.md.' }, 'GEMINI.md:1'],
  [{ 'CLAUDE.md': '@e.mdc' }, 'CLAUDE.md:1'],
  [{ 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'Top.\n@e.mdc' }, 'AGENTS.md:2'],
  [{ 'AGENTS.md': '@docs/*.md\n@"a b.md"', '.codex/config.toml': '' }, 'AGENTS.md:1'],
  [{ 'AGENTS.md': '@~/mine.md', '~/mine.md': 'M', '.codex/config.toml': '' }, 'AGENTS.md:1'],
])('%j has an import that the tool cannot spell, at %s', async (files, place) => {
  const problems = await unseen({ ...TARGETS, ...files });
  expect(placed(problems)).toEqual([`rule.unseen ${place}`]);
  expect(problems[0].fixes.filter(({ kind }) => kind === 'edit')).toMatchObject([SILENCE]);
});

it('packages with the same gap are one hint, whose fix closes every gap that is not silenced', async () => {
  const packages = Array.from({ length: 8 }, (_, at) => [`p${at}/AGENTS.md`, numberedLines(`Package ${at}`, 10)]);
  const problems = await unseen({
    'AGENTS.md': `<!-- hermes-disable-file rule.unseen -->\n${SHARED}`,
    'CLAUDE.md': 'Own.',
    ...Object.fromEntries(packages),
  });
  expect(placed(problems)).toEqual(['rule.unseen p0/AGENTS.md:1']);
  expect(problems[0].message).toMatch(/The same goes for p1\/AGENTS.md, .* and 2 more\./);
  expect(problems[0].fixes[0].files).toEqual(packages.map((_, at) => `${ROOT}/p${at}/AGENTS.md`));
});
