import { expect, it } from 'vitest';
import { useEditor } from './support/editor';

const SHARED = '# Shop\n\n@docs/style.md\n';
const editor = useEditor({
  git: true,
  files: {
    'hermes-context.json': '{ "assistants": ["claude", "codex", "gemini"] }\n',
    'AGENTS.md': SHARED,
    'docs/style.md': 'Indent with tabs.\n',
  },
});

const problems = () => expect.poll(async () => (await editor.diagnostics('AGENTS.md')).map(({ code }) => code));

const shownAt = (line) =>
  editor.evaluate(async (vscode, line) => {
    const { uri } = vscode.window.activeTextEditor.document;
    const [hover] = await vscode.commands.executeCommand(
      'vscode.executeHoverProvider',
      uri,
      new vscode.Position(line, 9),
    );
    const lenses = await vscode.commands.executeCommand('vscode.executeCodeLensProvider', uri);
    return [hover?.contents[0].value, lenses.find(({ range }) => range.start.line === line)?.command.title].join('\n');
  }, line);

it('shows the plan, writes it once agreed, and treats the copy as the include', async () => {
  await editor.command('Hermes: Show Project Context');
  await editor.contextPage.getByRole('button', { name: 'Sync Rules…', exact: true }).press('Enter');
  await editor.pick('Cancel');
  expect(editor.read('AGENTS.md')).toBe(SHARED);

  await editor.command('Hermes: Sync Rules');
  await expect.poll(async () => (await editor.picks()).join()).toContain('Change 2 files');
  await editor.screenshot('sync-rules');
  await editor.pick('Change 2 files');
  await editor.notification('changed 2 files');
  expect(editor.read('AGENTS.md')).toContain('Indent with tabs.');
  expect(editor.read('.gemini/settings.json')).toContain('AGENTS.md');

  await editor.open('AGENTS.md');
  await problems().toEqual([]);
  await expect.poll(() => shownAt(2)).toMatch(/style[^]*Indent with tabs[^]*\n~\d+ tokens$/);

  editor.write('docs/style.md', 'Indent with spaces.\n');
  await problems().toContain('rule.drifted');
  await editor.quickFix(3, 'Mend it with Sync Rules');
  await editor.pick('Change 1 file');
  await expect.poll(() => editor.read('AGENTS.md')).toContain('Indent with spaces.');
});
