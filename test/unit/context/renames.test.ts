import { expect, it } from 'vitest';
import { editsAfterMoves } from '../../../src/core/context/includes/renames';
import { load, withHeader } from '../support/context';
import { memoryGate } from '../support/memoryWorkspace';

const files = {
  'AGENTS.md': '@docs/a.md\n@docs/more/*.md',
  '.cursor/rules/r.mdc': withHeader('alwaysApply: true', '@top.md'),
  'docs/a.md': '@b.md\n@../top.md',
  'docs/b.md': 'b',
  'docs/more/c.md': 'c',
  'docs/more/d.md': 'd',
  'top.md': 'top',
};

it.each([
  ['docs/b.md', 'docs/my b.md', ['docs/a.md:1 @"my b.md"']],
  ['docs/a.md', 'a.md', ['AGENTS.md:1 @a.md', 'docs/a.md:1 @docs/b.md', 'docs/a.md:2 @top.md']],
  ['docs', 'guide', ['AGENTS.md:1 @guide/a.md', 'AGENTS.md:2 @guide/more/*.md']],
  ['top.md', 'x/top.md', ['.cursor/rules/r.mdc:4 @x/top.md', 'docs/a.md:2 @../x/top.md']],
  ['docs/more/c.md', 'docs/more/e.md', []],
])('moving %s to %s rewrites the includes that would break', async (from, to, expected) => {
  const edits = await editsFor(files, from, to);
  expect(edits.map(({ at, text }) => `${at.path}:${at.line} ${text}`)).toEqual(expected);
});

async function editsFor(files, from, to) {
  const { sources } = await load(files);
  return editsAfterMoves(memoryGate(files), sources, [{ from: `/project/${from}`, to: `/project/${to}` }]);
}

async function hermesFileAfter(text, from, to) {
  const lines = text.split('\n');
  const edits = await editsFor({ '.hermes.md': text, 'docs/b.md': 'b', 'c.md': 'c' }, from, to);
  for (const { at, text } of edits.reverse())
    lines[at.line - 1] = lines[at.line - 1].slice(0, at.columns[0]) + text + lines[at.line - 1].slice(at.columns[1]);
  return lines.join('\n');
}

it.each([
  ['@Docs/B.md', 'docs/b.md', 'docs/x.md', '@docs/x.md'],
  ['@Docs/*.md', 'docs', 'guide', '@guide/*.md'],
  ['@Docs/B.md\n@/project/docs/b.md', 'c.md', 'd.md', '@Docs/B.md\n@/project/docs/b.md'],
  ['@docs/b.md', 'docs/b.md', 'docs/B.md', '@docs/B.md'],
  ['@c.md <!-- @c.md -->', 'c.md', '$c.md', '@./$c.md <!-- @c.md -->'],
])('%j after moving %s to %s is %j', async (text, from, to, expected) =>
  expect(await hermesFileAfter(text, from, to)).toBe(expected),
);

it.each([
  ['context: docs/b.md # docs/b.md', 'docs', 'my docs', 'context: my docs/b.md # docs/b.md'],
  ['model: c.md\ncontext:\n  # c.md\n  - "C.md"', 'c.md', 'd.md', 'model: c.md\ncontext:\n  # c.md\n  - "d.md"'],
  ['context: [docs/*.md,\n  c.md, docs, docs/gone.md]', 'docs', 'x', 'context: [x/*.md,\n  c.md, x, docs/gone.md]'],
  ['context: [c.md]\nreadOnly: [c.md]', 'c.md', 'd.md', 'context: [d.md]\nreadOnly: [d.md]'],
  ['context: [c.md, docs]', 'c.md', 'a,[b].md', "context: ['a,[b].md', docs]"],
  ['context:\n- "@diff @file:c.md:1"', 'c.md', 'a b.md', 'context:\n- \'@diff @file:"a b.md":1\''],
  ['context: [c.md, docs]', '.hermes.md', 'docs/.hermes.md', 'context: [../c.md, .]'],
])('the header %j after moving %s to %s is %j', async (header, from, to, expected) =>
  expect(await hermesFileAfter(withHeader(header), from, to)).toBe(withHeader(expected)),
);

it.each([
  [{ 'CLAUDE.md': '@a.md' }, 'my a.md', '@my\\ a.md'],
  [{ 'CLAUDE.md': '@a.md' }, '日本.md', '@./日本.md'],
  [{ '.claude/rules/r.md': 'See @../../a.md#top.' }, 'my a.md', '@../../my\\ a.md'],
  [{ 'CLAUDE.md': '@docs/x.md', 'docs/x.md': '@../a.md' }, 'my a.md', '@../my\\ a.md'],
  [{ 'GEMINI.md': '@a.md' }, '1.md', '@./1.md'],
  [{ 'GEMINI.md': '@a.md' }, 'my a.md', '@"my a.md"'],
])('in %j, a.md moved to %s is written as its tool reads it, or else as we do: %s', async (rules, to, text) =>
  expect(await editsFor({ ...rules, 'a.md': 'A' }, 'a.md', to)).toMatchObject([{ text }]),
);
