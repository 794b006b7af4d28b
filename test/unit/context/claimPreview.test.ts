import { expect, it } from 'vitest';
import { previewOfTarget } from '../../../src/core/operations/claimPreview';
import { diskProject } from '../support/diskProject';

function preview(files, name, line) {
  const { gate, root } = diskProject(files, { repository: false });
  return previewOfTarget(gate(), { file: `${root}/${name}`, line });
}

it('shows a member alone, without its indent', async () => {
  const files = { 'a.py': 'class A:\r\n    def one(self):\r\n        pass\r\n\r\n    def two(self):\r\n' };
  expect(await preview(files, 'a.py', 2)).toBe('**a.py:2**\n\n```py\ndef one(self):\n    pass\n```');
});

it('shows nothing of a forbidden file, not even its name in a folder', async () => {
  const files = { 'app/.env': 'A=hidden\n', 'app/a.ts': '', 'app/lib/b.ts': '' };
  expect(await preview(files, 'app/.env')).toMatch(/^\*\*app\/\.env\*\* [^`]+$/);
  expect(await preview(files, 'app')).toBe('**app/**\n\n```text\na.ts\nlib/\n```');
});

it("keeps a file's own fences inside ours, and marks a cut", async () => {
  const shown = await preview({ 'a.md': '```\n![x](http://localhost/x)\n'.repeat(10) }, 'a.md');
  expect(shown).toMatch(/^\*\*a\.md\*\*\n\n````md\n[^]*\n…\n````$/);
});
