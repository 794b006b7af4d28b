import fs from 'node:fs';
import { expect, it } from 'vitest';
import { vsixPath } from '../../scripts/lib/build.mjs';
import manifest from '../../package.json';
import { until, useEditor } from './support/editor';

const editor = useEditor({ copyOf: 'examples/demo', git: true, viewport: { width: 1500, height: 900 } });

it('loads no chat, tokenizer, model SDK or grammar, and starts no index, until something asks', async () => {
  const loaded = () =>
    editor.evaluate(() =>
      Object.keys(require.cache).flatMap(
        (file) => /hermes-context.*(?:lazy.|extension-)(.*)\.js$/.exec(file)?.[1] ?? [],
      ),
    );
  // A static import would bring the chat in under the name of a shared piece.
  const hasChatCode = () =>
    editor.evaluate(() =>
      Object.keys(require.cache).some(
        (file) =>
          /hermes-context.*\.js$/.test(file) &&
          process.getBuiltinModule('node:fs').readFileSync(file, 'utf8').includes('restoreDraft'),
      ),
    );
  const workers = () => editor.evaluate(() => process.report.getReport().workers.length);
  // The first check of the project's rules has run once this shows.
  editor.write('AGENTS.md', '@gone.md\n');
  await expect.poll(() => editor.evaluate((vscode) => vscode.languages.getDiagnostics().length)).toBeGreaterThan(0);
  expect((await loaded()).join()).not.toMatch(/token|ai-sdk|agentclient|editorChat/);
  expect(await hasChatCode()).toBe(false);
  // The editor has one thread of its own, for loading modules.
  expect(await workers()).toBeLessThanOrEqual(1);

  await editor.execute('hermesContext.showRepositoryMap');
  await editor.execute('hermesContext.showProjectContextAsText');
  expect((await loaded()).join()).toMatch(/token/);
  expect(await workers()).toBeGreaterThan(1);
  await editor.openChat();
  expect(await hasChatCode()).toBe(true);
});

it('is under 8 MB, and holds only what runs, with its licence and notices', async () => {
  expect(fs.statSync(vsixPath()).size).toBeLessThan(8_000_000);
  const folder = await editor.evaluate(
    (vscode) => vscode.extensions.getExtension('hermes-context.hermes-context').extensionPath,
  );
  const files = fs.readdirSync(folder, { recursive: true }).map((file) => file.replaceAll('\\', '/'));
  expect(files).toEqual(expect.arrayContaining(['LICENSE.txt', 'dist/THIRD-PARTY-NOTICES.txt', manifest.icon]));
  expect(
    files.filter((file) => /\.(ts|map)$|^(src|test|docs|node_modules|examples)|dist\/index\.js/.test(file)),
  ).toEqual([]);
});

it('registers every command that it declares, and describes every setting in the editor and the manual', async () => {
  const { commands, configuration } = manifest.contributes;
  const registered = await editor.evaluate((vscode) => vscode.commands.getCommands());
  const manual = fs.readFileSync('docs/settings.md', 'utf8');
  for (const { command, title } of commands) {
    expect(registered).toContain(command);
    expect(manual).toContain(title);
  }
  for (const [name, { markdownDescription }] of Object.entries(configuration.properties)) {
    expect(markdownDescription?.length).toBeGreaterThan(20);
    expect(manual).toContain(name);
  }
});

it('registers every released command, those without a title too', async () => {
  const { commands } = JSON.parse(fs.readFileSync('test/fixtures/release-0.1/interface.json', 'utf8'));
  const registered = await editor.evaluate((vscode) => vscode.commands.getCommands());
  expect([...commands.declared, ...commands.undeclared].filter((name) => !registered.includes(name))).toEqual([]);
});

it('has a walkthrough whose steps show their pages', async () => {
  await editor.reset();
  // On its first opening the welcome page may show the editor's own walkthrough instead.
  await until(async () => {
    await editor.execute('workbench.action.openWalkthrough', 'hermes-context.hermes-context#hermesContext.start');
    for (const { title } of manifest.contributes.walkthroughs[0].steps)
      await editor.page.getByText(title, { exact: true }).first().waitFor({ timeout: 4000 });
    return true;
  });
  await editor.execute('workbench.action.closeSidebar');
  const page = editor.page
    .frameLocator('iframe.webview:not([src*="purpose=webviewView"])')
    .frameLocator('#active-frame');
  await page.getByText('Your rules already work').waitFor();
  await editor.screenshot('walkthrough');
});

it('shows its own page in the editor, and not the README', async () => {
  await editor.reset();
  await editor.execute('extension.open', 'hermes-context.hermes-context');
  const page = editor.page
    .frameLocator('iframe.webview:not([src*="purpose=webviewView"]):visible')
    .frameLocator('#active-frame');
  await page.getByRole('heading', { name: 'Where to start' }).waitFor();
  await editor.screenshot('extension-page');
});
