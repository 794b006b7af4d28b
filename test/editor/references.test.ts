import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { startModelServer } from '../support/modelServer';
import { startWebServer } from '../support/webServer';
import { useEditor } from './support/editor';

const server = await startModelServer();
const site = await startWebServer({
  '/guide': [302, { location: '/moved' }],
  '/moved': [200, { 'content-type': 'text/html' }, '<title>Guide</title><main><p>Trams run <b>hourly</b>.</p></main>'],
});
afterAll(() => Promise.all([server.close(), site.close()]));

const editor = useEditor({
  files: {
    '.hermesignore': 'payroll.txt\n',
    'payroll.txt': 'SALARIES\n',
    'two words.txt': 'one\ntwo\nthree\nfour\n',
    'lib/a.txt': '',
  },
  settings: {
    'hermesContext.provider': 'openai',
    'hermesContext.baseUrl': server.baseUrl,
    'hermesContext.model': 'scripted',
  },
});

const button = (name) => editor.chat.getByRole('button', { name, exact: true });
const draft = () => editor.composer.inputValue();

async function sent() {
  await expect.poll(() => server.requests.length).toBe(1);
  return server.requests[0].text;
}

async function send(text) {
  await editor.composer.fill(text);
  await button('Send').click();
  return sent();
}

async function select(file, ...range) {
  await editor.open(file);
  await editor.evaluate(
    (vscode, range) => void (vscode.window.activeTextEditor.selection = new vscode.Selection(...range)),
    range,
  );
}

beforeEach(async () => {
  server.reset();
  await editor.reset();
  await editor.openChat();
  await editor.execute('hermesContext.newChat');
  await expect.poll(() => editor.chat.getByRole('article').count()).toBe(0);
  await editor.composer.fill('');
});

describe('@selection', () => {
  it('attaches what is selected', async () => {
    await select('two words.txt', 1, 1, 2, 3);
    expect(await send('Explain @selection please')).toContain('From two words.txt, lines 2-3:\nwo\nthr\n');
  });

  it('is refused inside a forbidden file', async () => {
    await select('payroll.txt', 0, 0, 0, 8);
    const text = await send('Explain @selection please');
    expect(text).toContain('@selection is in a file that is excluded by .hermesignore');
    expect(text).not.toContain('SALARIES');
  });
});

it("@problems attaches errors, but no hint and no forbidden file's", async () => {
  await editor.evaluate(
    (vscode, open, forbidden) => {
      const problems = vscode.languages.createDiagnosticCollection('test');
      const found = (message, severity) => new vscode.Diagnostic(new vscode.Range(1, 0, 1, 3), message, severity);
      problems.set(vscode.Uri.file(open), [found('Too small', 0), found('A HINT', 3)]);
      problems.set(vscode.Uri.file(forbidden), [found('SALARIES is misspelt', 0)]);
    },
    editor.path('two words.txt'),
    editor.path('payroll.txt'),
  );
  const text = await send('Mend @problems please');
  expect(text).toContain('two words.txt:2:1: error: Too small');
  expect(text).not.toMatch(/SALARIES|payroll|A HINT/);
});

it.skipIf(process.platform === 'win32')('@terminal attaches the last command, its status and its output', async () => {
  await editor.evaluate(async (vscode) => {
    const terminal = vscode.window.createTerminal({ shellPath: '/bin/bash' });
    terminal.show();
    await new Promise((ready) => vscode.window.onDidChangeTerminalShellIntegration(ready));
    // The editor can lose the output of a command that ends as soon as it starts.
    const execution = terminal.shellIntegration.executeCommand(
      String.raw`sleep 2; printf '\033[31m%s\033[0m\n' $((6*7)); false`,
    );
    await new Promise((ended) =>
      vscode.window.onDidEndTerminalShellExecution((event) => event.execution === execution && ended()),
    );
  });
  expect(await send('Explain @terminal please')).toMatch(/\$ sleep 2; printf .*false\n\[Exit code 1\]\n42\n/);
});

it('@url fetches nothing while typing, and asks before it contacts a local server', async () => {
  await editor.composer.fill(`Read @url:${site.origin}/guide please`);
  await editor.chat.getByRole('list', { name: 'Attachments to send' }).getByText('read when sent').waitFor();
  await button('Send').click();
  await editor.page.locator('.monaco-dialog-box').getByText(site.origin).first().waitFor();
  expect([site.requested, server.requests]).toEqual([[], []]);
  await editor.dialog('Fetch');
  expect(await sent()).toContain('# Guide\n\nTrams run **hourly**.');
  expect(site.requested).toEqual(['/guide', '/moved']);
});

describe('Add to Hermes Chat', () => {
  it('inserts the selected lines as a range', async () => {
    await select('two words.txt', 1, 0, 3, 0);
    await editor.execute('hermesContext.addToChat');
    await expect.poll(draft).toBe('@file:"two words.txt":2-3 ');
  });

  it("inserts all of the explorer's chosen files and folders", async () => {
    await editor.evaluate(
      (vscode, paths) => {
        const uris = paths.map((path) => vscode.Uri.file(path));
        return vscode.commands.executeCommand('hermesContext.addToChat', uris[0], uris);
      },
      [editor.path('lib'), editor.path('two words.txt')],
    );
    await expect.poll(draft).toBe('@folder:lib @file:"two words.txt" ');
  });
});
