import { expect, it } from 'vitest';
import { planCertainFixes } from '../../../src/core/operations/certainFixes';
import { check } from '../../../src/core/operations/check';
import { planSync } from '../../../src/core/operations/sync';
import { applyChanges } from '../../../src/node/changes/applyChanges';
import { diskProject } from '../support/diskProject';
import { ROOT } from '../support/memoryWorkspace';
import { copiesOf, gateOf, synced, team, textFor } from './support';

const assistants = ['claude', 'codex', 'gemini', 'cursor'];
const scoped = (text) => `---\nglobs: src/**\n---\n${text}\n`;
const FILES = {
  ...team(...assistants),
  'AGENTS.md': 'Be brief.\n\n@docs/style.md\n',
  'docs/style.md': 'Run `npm run verify` first.\n',
  'src/a.ts': '',
  '.cursor/rules/ts.mdc': scoped('Run `npm run verify` last.'),
  '.claude/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships it.\n---\nSTEPS\n',
};
const placed = (problems) => problems.map(({ code, path }) => `${code} ${path}`);
const problemsOf = async (files) => placed(await check(gateOf(files), { folder: ROOT }));
const excluding = (...exclude) => ({ 'hermes-context.json': JSON.stringify({ assistants, exclude }) });

it('an edit to an included file is one finding, whatever the number of assistants', async () => {
  const { files } = await synced(FILES);
  expect(await problemsOf({ ...files, 'docs/style.md': 'Use tabs.\n' })).toEqual(['rule.drifted AGENTS.md']);
});

it('a deleted original is one finding for each copy', async () => {
  const { files } = await synced(FILES);
  delete files['.cursor/rules/ts.mdc'];
  delete files['.claude/skills/ship/SKILL.md'];
  expect(await problemsOf(files)).toEqual([
    'rule.drifted .agents/skills/ship/SKILL.md',
    'rule.drifted .claude/rules/ts.md',
    'rule.drifted AGENTS.md',
  ]);
});

it('excluding an original takes it from no assistant', async () => {
  const files = { ...(await synced(FILES)).files, ...excluding('.cursor/**', '.claude/skills/**') };
  expect((await synced(files)).changed).toEqual({});
  expect(await problemsOf(files)).toEqual([]);
});

it('an excluded copy follows its original', async () => {
  const { files } = await synced(FILES);
  const { changed } = await synced({
    ...files,
    ...excluding('.claude/rules/**'),
    '.cursor/rules/ts.mdc': scoped('NEW'),
  });
  expect(changed).toEqual({ '.claude/rules/ts.md': expect.stringContaining('NEW') });
});

it('a false claim is told in its original, and its fix reaches the copies', async () => {
  const manifest = (name) => JSON.stringify({ scripts: { [name]: 'tsc' } }, null, 2);
  const project = diskProject({ ...FILES, 'package.json': manifest('verify') });
  const problems = () => check(project.gate(), { folder: project.root });
  await applyChanges((await planSync(project.gate())).changes);
  project.commit();
  project.write('package.json', manifest('types'));
  const found = await problems();
  expect(placed(found)).toEqual(['rule.stale .cursor/rules/ts.mdc', 'rule.stale docs/style.md']);
  const { changes, refreshed } = await planCertainFixes(project.gate(), found);
  expect(refreshed.sort()).toEqual(['.claude/rules/ts.md', 'AGENTS.md']);
  await applyChanges(changes);
  expect(await problems()).toEqual([]);
});

it('tells of a loss that a secret leaves', async () => {
  const rule = scoped(`Log in with ghp_${'a1B2c3D4e5F6'.repeat(3)} first.`);
  const { unsolved } = await synced({ ...team('claude'), 'AGENTS.md': 'Be brief.\n', '.cursor/rules/key.mdc': rule });
  expect(unsolved).toEqual([expect.stringContaining('Claude Code does not load .cursor/rules/key.mdc')]);
});

it('leaves no import of a file that it renames', async () => {
  const { files } = await synced({
    ...team('claude', 'cursor'),
    'GEMINI.md': 'Be brief.\n',
    'api/AGENTS.md': 'Be fast.\n',
  });
  expect(files['AGENTS.md']).toBe('Be brief.\n');
  expect(await problemsOf(files)).toEqual([]);
});

it('writes one list of scoped rules, though a copy of the shared file stands in its way', async () => {
  const text = '# Rules\n\nKeep each of these functions short and plain, and name it well.\n';
  const { changed } = await synced({
    ...team('gemini', 'opencode', 'copilot'),
    'AGENTS.md': text,
    'CLAUDE.md': text,
    '.github/instructions/c.instructions.md': '---\napplyTo: "**/*.ts"\n---\nUse tabs.\n',
  });
  expect(Object.keys(changed).sort()).toEqual(['.gemini/settings.json', 'AGENTS.md', 'CLAUDE.md']);
});

it('brings a file once that two folders include', async () => {
  const { files } = await synced({
    ...team('gemini', 'cursor'),
    'AGENTS.md': 'Top.\n\n@common.md\n',
    'api/AGENTS.md': 'Api.\n\n@../common.md\n',
    'common.md': 'COMMON\n',
  });
  expect(copiesOf('COMMON', await textFor('gemini', files, 'api/a.ts'))).toBe(1);
});

it('a glob that matches nothing is told in the original alone', async () => {
  const { files } = await synced(FILES);
  delete files['src/a.ts'];
  expect(await problemsOf(files)).toEqual(['rule.unmatched .cursor/rules/ts.mdc']);
});
