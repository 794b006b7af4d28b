import { describe, expect, it } from 'vitest';
import { writeSession } from '../support/sessionRecords';
import { useEditor } from './support/editor';

describe('in Restricted Mode', () => {
  const editor = useEditor({
    restricted: true,
    git: true,
    subfolder: 'app',
    files: { 'AGENTS.md': 'RULES ABOVE', 'app/AGENTS.md': 'FOLDER RULES\n@gone.md\n@~/mine.md\n' },
    home: { 'mine.md': 'PERSONAL RULES', '.hermes/SOUL.md': 'USER SOUL' },
    settings: { 'hermesContext.trustedRoots': ['~'] },
  });

  it('checks includes, and reads nothing outside the folder', async () => {
    const file = await editor.evaluate((vscode) => `${vscode.workspace.workspaceFolders[0].uri.fsPath}/AGENTS.md`);
    await expect
      .poll(() => editor.diagnostics(file))
      .toMatchObject([
        { code: 'file.missing' },
        { code: 'file.untrusted', message: expect.stringContaining('Restricted Mode') },
      ]);
    await editor.execute('hermesContext.showProjectContextAsText');
    const text = await editor.text();
    expect(text).toContain('FOLDER RULES');
    expect(text).not.toMatch(/RULES ABOVE|PERSONAL RULES|USER SOUL/);
  });

  it('reads no record of a session', async () => {
    const { home, root } = editor;
    writeSession(home, 'claude', { id: 'c1a0de00', root: `${root}/app` });
    await editor.execute('hermesContext.showProjectContext');
    const section = editor.contextPage.getByRole('region', { name: 'Recorded sessions' });
    await section.getByRole('button').click();
    await expect.poll(() => section.innerText()).toContain('No record of a session is read in Restricted Mode');
  });
});

describe('with several folders', () => {
  const editor = useEditor({
    folders: {
      web: { 'AGENTS.md': 'WEB RULES', 'a.ts': '', 'lib/AGENTS.md': '@../../api/AGENTS.md' },
      api: { 'AGENTS.md': 'API RULES\n@gone.md', 'a.py': '' },
    },
  });

  it('checks every folder, a shared file once, and shows the rules of the active file’s', async () => {
    const [web, api] = await editor.evaluate((vscode) =>
      vscode.workspace.workspaceFolders.map(({ uri }) => uri.fsPath),
    );
    await expect.poll(() => editor.diagnostics(`${api}/AGENTS.md`)).toMatchObject([{ code: 'file.missing', line: 2 }]);
    for (const [file, own, other] of [
      [`${api}/a.py`, 'API RULES', 'WEB RULES'],
      [`${web}/a.ts`, 'WEB RULES', 'API RULES'],
    ]) {
      await editor.open(file);
      await editor.execute('hermesContext.showProjectContextAsText');
      await expect.poll(() => editor.text()).toContain(own);
      expect(await editor.text()).not.toContain(other);
    }
  });

  it('asks which folder .hermes.md is for', async () => {
    await editor.open('web/a.ts');
    await editor.command('Hermes: Create .hermes.md');
    await expect.poll(() => editor.picks()).toEqual(['web', 'api']);
    await editor.press('ArrowDown');
    await editor.press('Enter');
    await editor.dialog('Create');
    await expect.poll(() => editor.read('api/.hermes.md')).toContain('## Conventions');
  });
});
