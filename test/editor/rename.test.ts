import { beforeEach, expect, it } from 'vitest';
import { useEditor } from './support/editor';

const FILES = {
  'AGENTS.md': 'RULES\n@docs/style.md\n',
  'CLAUDE.md': 'CLAUDE\r\n@docs/style.md\r\n',
  'docs/style.md': 'STYLE\n@naming.md\n',
  'docs/naming.md': 'NAMING\n',
};
const RENAMED = { 'AGENTS.md': 'RULES\n@style.md\n', 'CLAUDE.md': 'CLAUDE\r\n@style.md\r\n' };
const editor = useEditor({ files: FILES, settings: { 'explorer.confirmUndo': 'light' } });
beforeEach(() => editor.reset());

const onDisk = (files) =>
  expect.poll(() => Object.fromEntries(Object.keys(files).map((file) => [file, editor.read(file)]))).toEqual(files);
const unsaved = () =>
  editor.evaluate((vscode) =>
    vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.path),
  );

async function inExplorer(file, command) {
  await editor.evaluate(
    (vscode, path) => vscode.commands.executeCommand('revealInExplorer', vscode.Uri.file(path)),
    editor.path(file),
  );
  await editor.evaluate((vscode, command) => void vscode.commands.executeCommand(command), command);
}

async function moveUp() {
  await expect.poll(() => editor.hover('AGENTS.md', '@docs')).toContain('docs/style.md');
  await inExplorer('docs/style.md', 'filesExplorer.cut');
  await inExplorer('AGENTS.md', 'filesExplorer.paste');
  await editor.dialog('OK');
  await onDisk({ ...RENAMED, 'style.md': 'STYLE\n@docs/naming.md\n' });
}

it('undoing and redoing a rename in the explorer takes the includes along, on disk', async () => {
  await moveUp();
  await inExplorer('AGENTS.md', 'undo');
  await onDisk(FILES);
  await inExplorer('AGENTS.md', 'redo');
  await onDisk({ ...RENAMED, 'style.md': 'STYLE\n@docs/naming.md\n' });
  await inExplorer('AGENTS.md', 'undo');
  await onDisk(FILES);
  await expect.poll(unsaved).toEqual([]);
});

it('an undo keeps what was written since, and leaves unsaved edits unsaved', async () => {
  await moveUp();
  editor.write('CLAUDE.md', 'NEW\r\nCLAUDE\r\n@style.md\r\n');
  await expect.poll(() => editor.text('CLAUDE.md')).toContain('NEW');
  await editor.edit('AGENTS.md', 'MINE\nRULES\n@style.md\n');
  await inExplorer('AGENTS.md', 'undo');
  await onDisk({ 'CLAUDE.md': 'NEW\r\nCLAUDE\r\n@docs/style.md\r\n', 'docs/style.md': FILES['docs/style.md'] });
  await expect.poll(() => editor.text('AGENTS.md')).toBe('MINE\nRULES\n@docs/style.md\n');
  expect(editor.read('AGENTS.md')).not.toContain('MINE');
});
