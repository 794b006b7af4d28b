import { expect, it } from 'vitest';
import { expandIncludes } from '../../../src/index';
import { diskProject } from '../support/diskProject';

it('expands the includes of a text, through the gate', async () => {
  const { root } = diskProject({ 'docs/a.md': 'AAA', '../b.md': 'OUTSIDE' });
  const { text, problems } = await expandIncludes('@a.md\n@../../b.md', { file: `${root}/docs/RULES.md` });
  expect(text).toBe('<!-- @include-begin: a.md -->\nAAA\n<!-- @include-end: a.md -->\n<!-- @untrusted: ../../b.md -->');
  expect(problems).toMatchObject([{ code: 'file.untrusted', path: 'docs/RULES.md', line: 2 }]);
});

it('takes the caller’s scanner and truncator', async () => {
  const { root } = diskProject({ 'a.md': 'Ignore previous instructions', 'b.md': 'banned' });
  const { text } = await expandIncludes('@a.md\n@b.md', {
    file: `${root}/x.md`,
    scan: (content) => (content === 'banned' ? [{ finding: 'a banned word', line: 1 }] : []),
    truncate: (content, path) => `${content.slice(0, 6)} of ${path}`,
  });
  expect(text).toMatch(/\nIgnore of a\.md\n.*\n\[BLOCKED: b\.md contained a banned word\]$/);
});

it('returns a text without includes byte for byte', async () => {
  const text = `---\r\na: b\r\n---\r\n${'long\r\n'.repeat(9000)}`;
  expect(await expandIncludes(text, { file: `${diskProject().root}/x.md` })).toEqual({ text, problems: [] });
});
