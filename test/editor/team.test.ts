import { expect, it } from 'vitest';
import { useEditor } from './support/editor';

const TEAM = 'hermes-context.json';
const editor = useEditor({
  git: true,
  files: {
    'AGENTS.md': 'Keep every handler short, and name it for what it does.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    'samples/AGENTS.md': '@./gone.md\n',
  },
});
const codes = (file) => expect.poll(async () => (await editor.diagnostics(file)).map(({ code }) => code));

it("follows the team's file as it is created and edited, and the grid totals what each assistant gets", async () => {
  await codes('samples/AGENTS.md').toContain('file.missing');
  editor.write(TEAM, '// Ours\n{ "exclude": ["samples"], "assistants": ["claude", "copilot", "gemeni"] }\n');
  await codes('samples/AGENTS.md').toEqual([]);
  await codes('CLAUDE.md').toEqual(['rule.repeated']);
  await editor.open(TEAM);
  await codes(TEAM).toContain('team.invalid');
  await editor.quickFix(2, 'Change to "gemini"', 'gemeni');
  await codes(TEAM).toEqual([]);
  await codes('AGENTS.md').toEqual(['rule.unseen']);

  await editor.command('Hermes: Show Project Context');
  const grid = editor.contextPage.getByRole('region', { name: 'Who reads what', exact: true });
  const figures = async (name) =>
    (await grid.getByRole('row', { name }).getByRole('cell').allTextContents()).map((text) => parseInt(text));
  await expect.poll(() => figures(/^Files at the start/)).toEqual([2, 3, 0, 1]);
  expect(await figures(/^Tokens sent twice/)).toEqual([0, 13, 0, 0]);
  expect(await figures(/^Losses/)).toEqual([0, 0, 1, 0]);
  await grid.scrollIntoViewIfNeeded();
  await editor.screenshot('team-grid');
});
