import fs from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { isAlive } from '../support/agents';
import { hold, startModelServer } from '../support/modelServer';
import { call, chatIn, settingsFor } from './support/chat';
import { until, useEditor } from './support/editor';

const server = await startModelServer({ window: 64_000 });
afterAll(() => server.close());

const FILES = {
  // Mixed line ends and trailing spaces, which the editor's save would tidy.
  'src/retry.ts':
    'export function backoffAndAnnounce(attempt: number) {\r\n\tconst seconds = 2 ** attempt;\r\n\treturn seconds;\n}   \n',
  'src/task.ts':
    "import { backoffAndAnnounce } from './retry';\n\nexport const old: string = 1;\nexport const wait = backoffAndAnnounce(3);\n",
  'NOTES.md': Buffer.from('\ufeffCall backoffAndAnnounce, and backoffAndAnnounce again.\r\n', 'utf16le'),
  'check.cjs': `const fs = require('fs');
console.log('Checking with DB_PASSWORD=r4nd0mV4lue');
fs.writeFileSync('pid', String(process.pid));
const wait = setInterval(() => {
  if (!fs.existsSync('go')) return;
  clearInterval(wait);
  process.exitCode = /backoffAnd/.test(fs.readFileSync('src/task.ts')) ? 1 : 0;
  console.log(process.exitCode ? 'FAIL src/task.ts has the old name' : 'PASS');
}, 50);
`,
};
const editor = useEditor({
  files: FILES,
  settings: { ...settingsFor(server), 'hermesContext.theory': 'off', 'files.trimTrailingWhitespace': true },
});
const { turns, button, ended, enter, startAfresh } = chatIn(editor);

const bytesOf = (file) => fs.readFileSync(editor.path(file));
const results = () =>
  server.requests.at(-1).body.messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
const lastMessage = () => server.requests.at(-1).body.messages.at(-1).content;
const errorsIn = (file) =>
  editor.evaluate(
    (vscode, file) => vscode.languages.getDiagnostics(vscode.Uri.file(file)).map(({ message }) => message),
    editor.path(file),
  );
const changed = (turn) => turns().nth(turn).getByRole('group', { name: 'Changed files' });

const screenshots = (name) => editor.screenshotInEachTheme(`task-${name}`);

it('a model that makes slips finishes a task, and the user takes it back after a reload', async () => {
  await editor.open('src/task.ts');
  await expect.poll(() => errorsIn('src/task.ts'), { timeout: 120_000 }).toHaveLength(1);
  await editor.openChat();
  const check = call('run_command', { command: 'node check.cjs' });
  const checked = hold();
  server.reply(
    [
      call('search_files', { text: 'backoff(And)?\\w+\\(', regex: true, glob: `${editor.root}/src/**` }),
      call('read_file', { path: 'src/retry.ts', start_line: 0, end_line: -1 }),
    ],
    [call('edit_file', '{"edits": [{"path": "src/retry.ts", "old_text": "export fun'), { finish: 'length' }],
    [
      call('edit_file', {
        edits: [
          {
            path: 'src/retry.ts',
            old_text: '1\texport function backoffAndAnnounce(',
            new_text: '1\texport function backoff(',
          },
          { path: 'src/retry.ts', old_text: '    return seconds;', new_text: '    return Math.min(seconds, 300);' },
          { path: 'src/task.ts', old_text: 'backoffAndAnnounce(3)', new_text: 'backoff(3)' },
          { path: 'NOTES.md', old_text: 'backoffAndAnnounce', new_text: 'backoff', replace_all: true },
        ],
      }),
    ],
    [checked, check],
    [call('edit_file', { path: 'src/task.ts', old_text: '{ backoffAndAnnounce }', new_text: '{ backoff }' })],
    [check],
    ['The backoff is capped and renamed, and the check passes.'],
  );
  await enter('Cap the backoff at five minutes, rename backoffAndAnnounce, and make sure the check passes.');

  await button('Open the diff of src/retry.ts').click();
  await expect.poll(() => editor.page.locator('.monaco-diff-editor').textContent()).toMatch(/Math\.min/);
  expect(results()).toEqual([
    expect.stringMatching(/^src\/retry.ts:1: export .*\nsrc\/task.ts:4: export .*$/),
    expect.stringMatching(/^1\texport[^]*\n4\t} {3}$/),
    expect.stringContaining('length limit'),
  ]);
  expect(editor.read('src/retry.ts')).toBe(FILES['src/retry.ts']);
  const notes = editor.chat.getByRole('checkbox', { name: 'NOTES.md' });
  await notes.uncheck();
  await button('Accept 2 of 3').scrollIntoViewIfNeeded();
  await screenshots('review');
  await notes.check();
  await button('Accept for this turn').click();

  await expect.poll(() => server.requests.length).toBe(4);
  expect(editor.read('src/retry.ts')).toBe(
    'export function backoff(attempt: number) {\r\n\tconst seconds = 2 ** attempt;\r\n\treturn Math.min(seconds, 300);\n}   \n',
  );
  expect(bytesOf('NOTES.md').toString('utf16le')).toBe('\ufeffCall backoff, and backoff again.\r\n');
  expect(results()[3]).toMatch(
    /^Edited src\/retry.ts.\nEdited src\/task.ts.\nEdited NOTES.md.\n.*numbers.*\n.*whitespace/,
  );
  await expect.poll(() => errorsIn('src/task.ts')).toContain("Cannot find name 'backoff'.");
  checked.release();

  const asked = editor.chat.getByRole('group', { name: 'Run this command?' });
  await expect.poll(() => asked.innerText()).toContain(`node check.cjs\n\nIn ${fs.realpathSync(editor.root)},`);
  await screenshots('command');
  expect(fs.existsSync(editor.path('pid'))).toBe(false);
  await button('Always allow in this workspace').click();
  await expect.poll(() => asked.getByRole('group', { name: 'Output' }).innerText()).toMatch(/PASSWORD=\[REDACTED/);
  await screenshots('running');
  editor.write('go', '');

  await ended(1);
  const [edited, failed, mended, passed] = results().slice(3);
  // A slow check is reported with the next result.
  expect(edited + failed).toMatch(
    /new errors? in [^]*src\/task.ts:4:21: error \(ts 2304\): Cannot find name 'backoff'/,
  );
  expect(results().join()).not.toMatch(/not assignable|r4nd0m/);
  expect(failed).toContain('FAIL src/task.ts has the old name\nExit code 1.');
  expect([mended, passed]).toEqual(['Edited src/task.ts.', expect.stringMatching(/PASS\nExit code 0\.$/)]);
  expect(await editor.chat.locator('.notices').first().innerText()).toMatch(/likely secret/);
  expect(await button('Continue').count()).toBe(0);
  await screenshots('done');

  editor.write('src/task.ts', `// Mine\n${editor.read('src/task.ts')}`);
  await editor.reload();
  await editor.openChat();
  await button('Undo').click();
  await changed(0).getByText('Undid the changes to 3 files').waitFor();
  expect(editor.read('src/retry.ts')).toBe(FILES['src/retry.ts']);
  expect(editor.read('src/task.ts')).toBe(`// Mine\n${FILES['src/task.ts']}`);
  expect(bytesOf('NOTES.md')).toEqual(FILES['NOTES.md']);
  await screenshots('undone');

  editor.remove('go');
  editor.remove('pid');
  server.reply([check]);
  await enter('Check again');
  const pid = Number(await until(() => editor.read('pid')));
  expect(lastMessage()).toMatch(/^Check again[^]*have been undone[^]*src\/retry.ts[^]*src\/task.ts[^]*NOTES.md/);
  await button('Stop').click();
  await ended(2, 'stopped');
  await expect.poll(() => isAlive(pid)).toBe(false);

  await editor.command('Hermes: Review Approvals');
  await editor.pick('node check.cjs');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.quickInput.waitFor({ state: 'hidden' });
  server.reply([check]);
  await enter('Once more');
  await editor.chat.getByLabel('Reject with a correction').fill('Use npm test');
  await button('Reject and say this').waitFor();
  await screenshots('correction');
  await editor.chat.getByLabel('Reject with a correction').press('Enter');
  await ended(3);
  expect(results().at(-1)).toMatch(/did not run. The user's correction: Use npm test$/);
}, 400_000);

it('files are moved and put back, Ctrl+Z and Retry are followed, and a reply that ended early goes on', async () => {
  server.reset();
  await startAfresh();
  for (const name of ['a', 'b', 'c', 'd']) editor.write(`${name}.txt`, `${name}\n`);
  fs.chmodSync(editor.path('b.txt'), 0o755);
  const { mode } = fs.statSync(editor.path('b.txt'));
  await editor.edit('c.txt', 'c\nunsaved\n');
  const edits = [
    { path: 'a.txt', rename_to: 'moved/a.txt' },
    { path: 'b.txt', delete: true },
    { path: 'c.txt', old_text: 'c', new_text: 'C' },
    { path: 'd.txt', old_text: 'd', new_text: 'D' },
    { path: 'book.ipynb', new_text: '# %% cell 1\nprint(1)\n' },
  ];
  server.reply([call('edit_file', { edits })], ['I have moved', { finish: 'length' }]);
  await enter('Tidy up');
  await button('Accept all').waitFor();
  await screenshots('moves');
  await button('Accept all').click();
  await ended(1);
  const onDisk = () =>
    ['a', 'moved/a', 'b', 'c', 'd'].map(
      (name) => fs.existsSync(editor.path(`${name}.txt`)) && editor.read(`${name}.txt`),
    );
  expect(onDisk()).toEqual([false, 'a\n', false, 'c\n', 'D\n']);
  expect(JSON.parse(editor.read('book.ipynb')).cells).toMatchObject([{ source: ['print(1)'] }]);
  expect([await editor.text('c.txt'), results()[0]]).toEqual([
    'C\nunsaved\n',
    expect.stringMatching(/c.txt. This is not on disk/),
  ]);

  await editor.open('d.txt');
  await editor.execute('undo');
  await expect.poll(() => changed(0).innerText()).toMatch(/d\.txt.*undone/);
  await expect.poll(() => button('Continue').isVisible()).toBe(true);
  await screenshots('ended-early');
  await button('Continue').click();
  await ended(2);
  expect(lastMessage()).toMatch(/^Continue\.[^]*have been undone.*\n- edited d.txt near line 1 \(in the editor.*$/);

  await turns().first().getByRole('button', { name: 'Retry' }).click();
  await editor.page.locator('.monaco-dialog-box').waitFor();
  await screenshots('retry');
  await editor.dialog('Undo the Edits');
  await expect.poll(() => server.requests.length).toBe(4);
  expect([lastMessage(), await editor.text('c.txt')]).toEqual(['Tidy up', 'c\nunsaved\n']);
  expect(onDisk()).toEqual(['a\n', false, 'b\n', 'c\n', 'D\n']);
  expect([
    fs.statSync(editor.path('b.txt')).mode,
    ...['book.ipynb', 'moved'].map((name) => fs.existsSync(editor.path(name))),
  ]).toEqual([mode, false, false]);
});

it('a reload ends a running command and a waiting edit, and the limit of calls ends in view', async () => {
  server.reset();
  await startAfresh();
  for (const name of ['go', 'pid']) fs.rmSync(editor.path(name), { force: true });
  server.reply([call('run_command', { command: 'node check.cjs' })]);
  await enter('Check');
  await button('Run').dblclick();
  await editor.chat.getByRole('group', { name: 'Output' }).waitFor();
  const pid = Number(await until(() => editor.read('pid')));
  await editor.reload();
  await editor.openChat();
  await ended(1, 'stopped');
  await expect.poll(() => isAlive(pid)).toBe(false);

  server.reply([call('edit_file', { path: 'never.txt', new_text: 'n' })]);
  await enter('Write');
  await button('Accept').waitFor();
  expect(results()).toEqual([expect.stringMatching(/^Checking with DB_PASSWORD=\[REDACTED/)]);
  await editor.reload();
  await editor.openChat();
  await ended(2, 'stopped');
  expect([await button('Accept').count(), fs.existsSync(editor.path('never.txt'))]).toEqual([0, false]);
  await screenshots('reloaded');

  server.reply(Array(26).fill(call('read_file', { path: 'check.cjs', end_line: 1 })), ['I need more.']);
  await enter('Read on');
  await ended(3);
  const box = (locator) => until(() => locator.boundingBox());
  const [reason, composer] = [await box(editor.chat.getByText('limit of 25').last()), await box(editor.composer)];
  expect([reason.y > 0, (await box(button('Continue'))).y < composer.y]).toEqual([true, true]);
  await screenshots('limit');
}, 400_000);
