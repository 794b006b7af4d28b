import { expect, it } from 'vitest';
import { useEditor } from './support/editor';

const editor = useEditor({ noFolder: true, env: { TEAM: 'core' } });

it('starts the extension in an empty window', async () => {
  expect(await editor.evaluate(({ workspace }) => workspace.workspaceFolders ?? [])).toEqual([]);
  await expect.poll(() => editor.logs()).toContain('hermes-context.hermes-context');
});

it('runs with a scratch home and the given environment', async () => {
  expect(await editor.evaluate(() => [process.env.HOME, process.env.TEAM])).toEqual([editor.home, 'core']);
});
