import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { editsForMovedRule } from '../../../src/core/context/includes/moveRule';
import { loadProjectContext } from '../../../src/core/context/loader';
import { check } from '../../../src/core/operations/check';
import { withHeader } from '../support/context';
import { diskProject } from '../support/diskProject';

const OTHERS = { 'docs/a.md': 'A', 'docs/my b.md': 'B', 'docs/c.png': '' };

/** Applies the first Move, which must leave no problem, and returns a reader of the project's files. */
async function moved(files) {
  const project = diskProject({ ...OTHERS, ...files }, { repository: false });
  const request = { folder: project.root };
  const problems = async () => (await check(project.gate(), request)).filter(({ code }) => !/unseen|inline/.test(code));
  const move = (await problems()).flatMap(({ fixes = [] }) => fixes).find(({ kind }) => kind === 'move');
  const { sources } = await loadProjectContext(project.gate(), request);
  const edits = await editsForMovedRule(project.gate(), sources, move);
  for (const { at, text } of edits.sort((a, b) => b.at.columns[0] - a.at.columns[0])) {
    const lines = fs.readFileSync(at.file, 'utf8').split('\n');
    lines[at.line - 1] = lines[at.line - 1].slice(0, at.columns[0]) + text + lines[at.line - 1].slice(at.columns[1]);
    fs.writeFileSync(at.file, lines.join('\n'));
  }
  fs.mkdirSync(path.dirname(move.to), { recursive: true });
  fs.renameSync(move.from, move.to);
  expect(await problems()).toEqual([]);
  return (file) => fs.readFileSync(`${project.root}/${file}`, 'utf8');
}

it.each([
  ['[a](../docs/a.md#top "A") ![c](./../docs/c.png)', '[a](../../docs/a.md#top "A") ![c](../../docs/c.png)'],
  ['[![c](../docs/c.png)](../docs/)', '[![c](../../docs/c.png)](../../docs/)'],
  ['[b]: <../docs/my b.md>\r\n[b](../docs/my%20b.md)', '[b]: <../../docs/my%20b.md>\r\n[b](../../docs/my%20b.md)'],
  ['@../docs/a.md\n@"../docs/my b.md"', '@../../docs/a.md\n@"../../docs/my b.md"'],
  [
    '<img alt="c" src="../docs/c.png"> #file:../docs/a.md.',
    '<img alt="c" src="../../docs/c.png"> #file:../../docs/a.md.',
  ],
  ['@../docs/*.md', '@../../docs/*.md'],
  ['See @../docs/a.md, @someone.', 'See @../../docs/a.md, @someone.'],
  ['[self](style.mdc) [a](mdc:docs/a.md) [a](/docs/a.md) [a](docs/a.md) [w](https://example.com/a.md)\n@docs/a.md'],
  ['[written for its right place](../../docs/a.md)'],
  ['`[a](../docs/a.md)`\n```md\n[a](../docs/a.md)\n@../docs/a.md\n```'],
])('in a moved rule, %j leads where it did', async (body, after = body) => {
  const read = await moved({ '.cursor/style.mdc': withHeader('alwaysApply: true', body) });
  expect(read('.cursor/rules/style.mdc')).toBe(withHeader('alwaysApply: true', after));
});

it('what points to a moved rule follows it', async () => {
  const read = await moved({
    '.cursor/my style.mdc': 'Text',
    'README.md': '[a](./.cursor/my%20style.mdc#top) [b](docs/a.md)',
    'docs/guide.md': '[a](../.cursor/my%20style.mdc)',
    '.hermes.md': withHeader('context: [.cursor/my style.mdc]', '[a](.cursor/my%20style.mdc)'),
  });
  expect(['README.md', 'docs/guide.md', '.hermes.md'].map(read)).toEqual([
    '[a](.cursor/rules/my%20style.mdc#top) [b](docs/a.md)',
    '[a](../.cursor/rules/my%20style.mdc)',
    withHeader('context: [.cursor/rules/my style.mdc]', '[a](.cursor/rules/my%20style.mdc)'),
  ]);
});

const skill = (body) => withHeader('name: deploy\ndescription: Ships.', body);

it('a skill gets a folder of its name', async () => {
  const read = await moved({ '.claude/skills/ship.md': skill('[a](../../docs/a.md)') });
  expect(read('.claude/skills/deploy/SKILL.md')).toBe(skill('[a](../../../docs/a.md)'));
});

it('a skill takes its folder along, from whichever of its files', async () => {
  const read = await moved({
    '.claude/skill/ship/SKILL.md': skill('[n](./A/notes.md) [s](run.sh)'),
    '.claude/skill/ship/A/notes.md': '[s](../run.sh) [a](../../../../docs/a.md)',
    '.claude/skill/ship/run.sh': 'true',
    'README.md': '[s](.claude/skill/ship/run.sh)',
  });
  expect(['SKILL.md', 'run.sh'].map((name) => read(`.claude/skills/deploy/${name}`))).toEqual([
    skill('[n](./A/notes.md) [s](run.sh)'),
    'true',
  ]);
  expect(read('README.md')).toBe('[s](.claude/skills/deploy/run.sh)');
});

it('a skill is not moved over another of its name', async () => {
  const project = diskProject({ '.claude/skills/ship.md': skill('A'), '.claude/skills/deploy/SKILL.md': skill('B') });
  const found = (await check(project.gate(), { folder: project.root })).find(({ code }) => code === 'rule.misplaced');
  expect(found).toMatchObject({
    message: expect.stringContaining('Merge'),
    fixes: [{ title: expect.stringMatching(/^Silence/) }],
  });
});
