import { describe, expect, it } from 'vitest';
import { useEditor } from './support/editor';

describe('a trusted folder', () => {
  const editor = useEditor({
    files: { 'notes.txt': 'one\n' },
    git: true,
    settings: { 'hermesContext.trustedRoots': ['~/shared'] },
    env: { TEAM: 'core' },
  });
  const trustedRoots = () =>
    editor.evaluate((vscode) => vscode.workspace.getConfiguration().get('hermesContext.trustedRoots'));

  it('runs the packaged extension with a scratch home and the given environment', async () => {
    expect(await editor.evaluate(() => [process.env.HOME, process.env.TEAM])).toEqual([editor.home, 'core']);
    expect(editor.logs()).toContain('hermes-context.hermes-context');
  });

  it('reads, changes and resets a machine-scoped setting', async () => {
    expect(await trustedRoots()).toEqual(['~/shared']);
    await editor.configure({ 'hermesContext.trustedRoots': undefined });
    await expect.poll(trustedRoots).toEqual([]);
  });

  it('keeps typed text unsaved until it is discarded', async () => {
    await editor.open('notes.txt');
    await editor.type('two');
    await expect.poll(() => editor.text()).toBe('one\ntwo');
    expect(editor.git('status', '--short')).toBe('');
    await editor.reset();
    await expect.poll(() => editor.text('notes.txt')).toBe('one\n');
  });

  it('answers quick picks, input boxes, dialogs and notifications', async () => {
    const answers = editor.evaluate(async ({ window }) => [
      await window.showQuickPick(['red', 'green']),
      await window.showInputBox({ prompt: 'Name it' }),
      await window.showWarningMessage('Sure?', { modal: true }, 'Yes'),
      await window.showInformationMessage('Finished', 'Undo'),
    ]);
    expect(await editor.picks()).toEqual(['red', 'green']);
    await editor.pick('green');
    await editor.answer('leaf', 'Name it');
    expect(await editor.dialog('Yes')).toContain('Sure?');
    expect(await editor.notification('Finished', 'Undo')).toBe('Finished');
    expect(await answers).toEqual(['green', 'leaf', 'Yes', 'Undo']);
  });

  it('keeps its theme across a reload', async () => {
    await editor.theme('light');
    await editor.reload();
    await expect
      .poll(() => editor.evaluate(({ window, ColorThemeKind }) => ColorThemeKind[window.activeColorTheme.kind]))
      .toBe('Light');
    await editor.screenshot('window');
  });
});

describe('several folders in Restricted Mode', () => {
  const editor = useEditor({ folders: { api: { 'a.txt': '' }, web: { 'b.txt': '' } }, restricted: true });

  it('starts the extension without trust', async () => {
    const state = await editor.evaluate(({ workspace }) => [
      workspace.isTrusted,
      workspace.workspaceFolders.map(({ name }) => name),
    ]);
    expect(state).toEqual([false, ['api', 'web']]);
  });
});

describe('no folder', () => {
  const editor = useEditor({ noFolder: true });

  it('starts the extension in an empty window', async () => {
    expect(await editor.evaluate(({ workspace }) => workspace.workspaceFolders ?? [])).toEqual([]);
  });
});
