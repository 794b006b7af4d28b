import { expect, it } from 'vitest';
import { checkContext, load, numberedLines } from '../support/context';

it('a long file keeps whole lines of its head and tail, and the marker names the lines that are gone', async () => {
  const { text, faults, states } = await load({ 'AGENTS.md': `---\na: b\n---\n${numberedLines('Long', 2000)}` });
  const [, before, first, last, after] =
    /line (\d+) says something\.\n\[\.\.\.truncated AGENTS\.md: lines (\d+)-(\d+) are left out\]\nLong line (\d+) /
      .exec(text)
      .map(Number);
  expect([first, last]).toEqual([before + 4, after + 2]);
  expect(text.indexOf('[...truncated')).toBeGreaterThan(13_900);
  expect(text.length).toBeLessThan(18_500);
  expect([faults, states]).toEqual([[`file.truncated AGENTS.md:${first}`], { 'AGENTS.md': 'truncated' }]);
});

it('one endless line is cut between letters', async () => {
  const { text } = await load({ 'AGENTS.md': `a${'😀'.repeat(15_000)}b` });
  expect(text).toContain('[...truncated');
  expect(text.isWellFormed()).toBe(true);
});

it.each(
  Object.entries({
    'the cap follows a large window': {
      files: { 'AGENTS.md': numberedLines('Long', 2000) },
      window: 400_000,
      has: ['line 1000 '],
    },
    'an include in the part that is cut does not count as included': {
      files: {
        'CLAUDE.md': `${'word\n'.repeat(3000)}@a.md\n${'word\n'.repeat(3000)}`,
        'AGENTS.md': '@a.md',
        'a.md': 'KEPT',
      },
      has: ['## AGENTS.md', 'KEPT'],
      faults: ['file.truncated CLAUDE.md:2801'],
    },
    'the farthest rules give way first, and the nearer one gets what they included': {
      files: {
        'CLAUDE.md': 'FARTHEST',
        'AGENTS.md': `@a.md\n${numberedLines('Root', 500)}`,
        'a.md': 'COMMON',
        'sub/AGENTS.md': 'NEAREST\n@../a.md',
      },
      folder: 'sub',
      window: 4000,
      has: ['Root line 1 ', '[...truncated AGENTS.md', 'NEAREST', 'COMMON'],
      states: { 'CLAUDE.md': 'over-budget', 'AGENTS.md': 'truncated', 'sub/AGENTS.md': 'loaded' },
      faults: ['budget.exceeded AGENTS.md:1', 'budget.exceeded CLAUDE.md:1'],
    },
    'THEORY.MD is cut before any rule': {
      files: { 'AGENTS.md': numberedLines('Rule', 80), 'THEORY.MD': numberedLines('Why', 150) },
      window: 4000,
      has: ['Rule line 80 ', 'Why line 1 ', '[...truncated THEORY.MD'],
      faults: ['budget.exceeded THEORY.MD:1'],
    },
    'an include that is cut still closes': {
      files: { 'AGENTS.md': '@a.md\n@b.md\nEND', 'a.md': numberedLines('A', 500), 'b.md': 'BBB' },
      window: 4000,
      has: ['[...truncated a.md', '@include-end: a.md', '[...truncated AGENTS.md'],
      states: { 'a.md': 'truncated', 'b.md': 'over-budget' },
      faults: ['budget.exceeded AGENTS.md:1'],
    },
  }),
)('%s', (_, test) => checkContext(test));

it('a file over 10 MB is refused unread', async () => {
  const { faults, opened } = await load({ 'AGENTS.md': new Uint8Array(10 * 1024 * 1024 + 1).fill(97) });
  expect(faults).toEqual(['file.unreadable AGENTS.md:1']);
  expect(opened).not.toContain('/project/AGENTS.md');
});

it('"context" stops after 1,000 items and says where', async () => {
  const { config, faults } = await load({
    '.hermes.md': `---\ncontext:\n${'- a.md\n'.repeat(1500)}---\n`,
    'a.md': 'A',
  });
  expect(config.context).toHaveLength(1000);
  expect(faults).toEqual(['budget.exceeded .hermes.md:1003']);
});

it('past 100 secrets in a file, all are hidden and one problem counts the rest', async () => {
  const { text, problems } = await load({ 'AGENTS.md': 'DB_PASSWORD=hunter2\n'.repeat(150) });
  expect(text).not.toContain('hunter2');
  expect(problems).toHaveLength(101);
  expect(problems.at(-1)).toMatchObject({ line: 101, message: expect.stringContaining('50 likely secrets') });
});
