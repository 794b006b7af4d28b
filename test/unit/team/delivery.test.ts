import { expect, it } from 'vitest';
import { assistantWithId } from '../../../src/core/context/assistants/table';
import { deliveryTo } from '../../../src/core/context/team/delivery';
import { showAs } from '../../../src/core/operations/showAs';
import { memoryGate, ROOT } from '../support/memoryWorkspace';

const RULE = 'Keep every handler short, and name it for what it does, not for how it does it.';
const SKILL = '---\nname: deploy\ndescription: Ships a release.\n---\nRun it.';
const delivered = (files, id) => deliveryTo(memoryGate(files), assistantWithId(id));

it('lists the files, their cost, and what arrives twice', async () => {
  const files = { 'AGENTS.md': RULE, 'CLAUDE.md': '@AGENTS.md', '.agents/skills/deploy/SKILL.md': SKILL };
  expect(await delivered(files, 'copilot')).toMatchObject({
    files: [{ path: 'AGENTS.md', tokens: 20 }, { path: 'CLAUDE.md' }, { path: 'AGENTS.md', tokens: 20 }],
    listed: [{ path: '.agents/skills/deploy/SKILL.md' }],
    tokens: (await showAs(memoryGate(files), 'copilot', { folder: ROOT })).tokens,
    losses: [],
    repeats: [{ path: 'AGENTS.md', firstPath: 'AGENTS.md', line: 1, tokens: 20 }],
  });
});

it('lists each kind of loss', async () => {
  const files = {
    'AGENTS.md': `${RULE}\n\n@style.md`,
    'style.md': 'Use tabs.',
    '.claude/skills/deploy/SKILL.md': SKILL,
    '.claude/rules/api.md': '---\npaths: api/**\n---\nValidate input.',
  };
  expect((await delivered(files, 'codex')).losses).toMatchObject([
    { kind: 'import', paths: ['style.md'] },
    { kind: 'scoped', paths: ['.claude/rules/api.md'] },
    { kind: 'skill', paths: ['.claude/skills/deploy/SKILL.md'] },
  ]);
  expect((await delivered(files, 'claude')).losses).toEqual([]);
  expect((await delivered({}, 'claude')).losses).toMatchObject([{ kind: 'everything' }]);
});
