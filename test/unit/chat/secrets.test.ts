import { expect, it } from 'vitest';
import { call, errorIn, notebookWith, scriptedChat, textOfRequest, withAgent } from './scriptedChat';

const INFO = { window: 32_000, takesTools: true };
const VALUE = 'q7Lw2ZkV9xRb4NcT8mYd3FhJ';
const FILES = { 'keys.ts': `export const apiKey = "${VALUE}";\n`, 'app.log': `retrying with ${VALUE}\n` };
const all = (chat) => JSON.stringify(chat.requests);
const last = (chat) => textOfRequest(chat.requests.at(-1));
const read = (path) => call('read_file', { path });
const noticesOf = ({ notices }) => notices.map(({ text }) => text);

function run(chat, command, output) {
  chat.editor.shell.run = async (_, onOutput) => onOutput(output) ?? 0;
  return chat.send('Run', [[call('run_command', { command })]]);
}

it.each(['@app.log @keys.ts', '@keys.ts @app.log'])('in %s, one file tells the secret of the other', async (text) => {
  const chat = scriptedChat(FILES, INFO);
  const turn = await chat.send(text);
  expect(last(chat)).toContain('retrying with [REDACTED');
  expect(noticesOf(turn).join()).toContain('app.log');
  expect(JSON.stringify(chat.conversation)).not.toContain(VALUE);
});

it('a value stays known in a window that has only the stored conversation', async () => {
  const chat = scriptedChat(FILES, INFO);
  await chat.send('Look', [[read('keys.ts')]]);
  chat.conversation.id = 'unknown to this window';
  await run(chat, 'node main.js', `Error: ${VALUE} was refused`);
  expect(last(chat)).toContain('] was refused');
  expect(all(chat)).not.toContain(VALUE);
});

it('a value that proves to be secret later leaves the history, and the user is told', async () => {
  const chat = scriptedChat(FILES, INFO);
  await chat.send('@app.log', [`It uses ${VALUE}.`]);
  const turn = await chat.send('Look', [[read('keys.ts')]]);
  expect(chat.requests.map((request) => textOfRequest(request).includes(VALUE))).toEqual([true, true, false]);
  expect(noticesOf(turn).join()).toContain('may have been sent');
});

it('a summary in a new window hides a value that became known after a reply quoted it', async () => {
  const chat = scriptedChat({}, INFO);
  await chat.send('Make up a key', [`Use ${VALUE} for it.`]);
  chat.workspace.write('.env', `TOKEN=${VALUE}`);
  await chat.compact();
  expect(last(chat)).toContain('Use [REDACTED');
});

it('an export in a new window hides a value of .env that an edit showed', async () => {
  const chat = scriptedChat({ '.env': `TOKEN=${VALUE}`, 'a.py': `send("${VALUE}")\nx = 1\n` }, INFO);
  await chat.send('Edit', [[call('edit_file', { path: 'a.py', old_text: 'x = 1', new_text: 'x = 2' })]]);
  chat.conversation.id = 'not yet known to this window';
  let exported;
  chat.editor.saveExport = async (_, text) => void (exported = text);
  await chat.chat.list.export();
  expect(exported).toContain('send("[REDACTED');
});

it('what the user types is sent as typed, with a warning', async () => {
  const chat = scriptedChat({ '.env': `TOKEN=${VALUE}` }, INFO);
  const turn = await chat.send(`Is ${VALUE} right?`);
  expect(last(chat)).toContain(`Is ${VALUE} right?`);
  expect(noticesOf(turn)).toEqual([expect.stringContaining('sent as typed')]);
});

it('a known value can be neither guessed by a search nor lost by an edit', async () => {
  const chat = scriptedChat(FILES, INFO);
  const edit = call('edit_file', { path: 'app.log', old_text: 'retrying', new_text: 'trying' });
  await chat.send('@keys.ts', [[call('search_files', { text: `with ${VALUE.slice(0, 3)}` })], [edit]]);
  expect(last(chat)).toContain('No line matches');
  expect(Buffer.from(await chat.workspace.readBytes('/project/app.log')).toString()).toBe(`trying with ${VALUE}\n`);
});

it('an edit keeps the colours of the other lines', async () => {
  const chat = scriptedChat({ 'a.snap': '\x1b[31mred\x1b[0m\nplain\n' }, INFO);
  await chat.send('Edit', [[call('edit_file', { path: 'a.snap', old_text: 'plain', new_text: 'bare' })]]);
  expect(Buffer.from(await chat.workspace.readBytes('/project/a.snap')).toString()).toBe('\x1b[31mred\x1b[0m\nbare\n');
});

it('an agent reads and writes a notebook as its cells, and the outputs stay', async () => {
  const chat = scriptedChat({ 'a.ipynb': notebookWith('x = 1', 'ROW') });
  withAgent(chat);
  let seen;
  async function change({ files }) {
    seen = await files.read('/project/a.ipynb');
    await files.write('/project/a.ipynb', `${seen}\n# %% cell\ny = 2\n`);
  }
  await chat.send('Change it', [change, 'Done']);
  const { cells } = JSON.parse(Buffer.from(await chat.workspace.readBytes('/project/a.ipynb')).toString());
  expect(seen).toBe('# %% cell 1\nx = 1\n');
  expect([cells[0].outputs[0].text, cells[1].source]).toEqual([['ROW'], ['y = 2']]);
});

it.each([
  ['use.ts', `Types '"project-falcon"' and '"own text"' differ.`, `Types '"#"' and '"own text"' differ.`],
  ['use.ts', `Type '"shared word"' is not '48151623'.`, `Type '"shared word"' is not '#'.`],
  ['use.ts', `Type '"project-falcon-and-so-o...' is not 'Promise<string>'.`, `Type '"#`],
  ['use.ts', `Cannot find 'name' in 'typeof import("/project/other")'.`, 'import("/project/other")'],
  ['use.py', `"Literal['project-falcon']" is not "list[int]"`, `"Literal['#']" is not "list[int]"`],
])('in %s, %s quotes only what the model could read', async (name, message, expected) => {
  const chat = scriptedChat({
    '.hermesignore': 'private.ts',
    'private.ts': 'export const [name, pin] = ["project-falcon", 48151623] as const;',
    'other.ts': 'export const word = "shared word";',
    [name]: 'check("own text")',
  });
  chat.editor.diagnostics = [errorIn(`/project/${name}`, message)];
  await chat.send('@problems');
  expect(last(chat).replace(/\[REDACTED[^\]]*\]/g, '#')).toContain(expected);
  expect(last(chat)).not.toContain('falcon');
});

it.each([
  ['cat "pay roll.txt"', 'CANARY earns little'],
  ['cat -n pay\\ roll.txt', '     1\tCANARY earns little'],
  ['grep -rno CAN.* .', './pay roll.txt:1:CANARY earns'],
  ['git diff', '--- a/hr/pay.py\n+++ b/hr/pay.py\n-pay("CANARY")'],
  ['cat h*/*.py', 'pay("CANARY")'],
  ['cd hr && cat pay.py', 'pay("CANARY")'],
  ['git -C hr show HEAD:./pay.py', 'pay("CANARY")'],
  ['grep -r -A1 x .', './hr/pay.py:x\n./hr/pay.py-pay("CANARY")'],
  ['git log -p', '--- a/hr/pay.py\n+++ b/hr/pay.py\n@@ -1,2 +1 @@ def CANARY():\n-old("CANARY")\n--- CANARY'],
  ['git show', '--- "a/hr/pay\\303\\251.py"\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone("CANARY")'],
  ['python main.py', '  File "/project/hr/pay.py", line 1\n    pay("CANARY")'],
])('%s prints no line of a forbidden file to the model', async (command, output) => {
  const files = {
    '.hermesignore': 'hr/\npay roll.txt',
    'pay roll.txt': 'CANARY earns little',
    'hr/pay.py': 'pay("CANARY")',
  };
  const chat = scriptedChat(files, INFO);
  const turn = await run(chat, command, `${output}\nAll is well\n`);
  expect([last(chat).includes('CANARY'), last(chat).includes('All is well')]).toEqual([false, true]);
  expect(noticesOf(turn).join()).toMatch(/holds lines of .*pay/);
});

it.each([
  ['git diff', '--- a/a.ipynb\n+++ b/a.ipynb\n@@ -1,2 +1,2 @@\n-      "CANARY of last week"\n+    "rows = load()"'],
  ['grep -rnoE "CAN.{5}|rows.*[)]" .', './a.ipynb:9:CANARY o\n./a.ipynb:14:rows = load()'],
  ['ruff check', 'a.ipynb:cell 1:1:8: F821 Undefined name in rows = load()'],
])("%s prints a notebook's code to the model, and no output of any version", async (command, output) => {
  const chat = scriptedChat({ 'a.ipynb': notebookWith('rows = load()', 'CANARY of today') }, INFO);
  await run(chat, command, output);
  expect([last(chat).includes('CANARY'), last(chat).includes('rows = load()')]).toEqual([false, true]);
});

it('in a diff, the file after a forbidden one is sent', async () => {
  const chat = scriptedChat({ '.hermesignore': 'hr/', 'a.py': 'new()' }, INFO);
  const diffOf = (name, line) => `--- a/${name}\n+++ b/${name}\n@@ -1 +0,0 @@\n-${line}\n`;
  await run(chat, 'git diff', diffOf('hr/pay.py', 'CANARY') + diffOf('a.py', 'old()'));
  expect(last(chat)).toContain(`-[REDACTED line that you may not read]\n${diffOf('a.py', 'old()')}`);
});

it('the copy that a merge leaves of a notebook is sent without its outputs', async () => {
  const chat = scriptedChat({ 'a.ipynb.orig': notebookWith('x = 1', 'CANARY') }, INFO);
  await chat.send('@a.ipynb.orig');
  expect([last(chat).includes('CANARY'), last(chat).includes('x = 1')]).toEqual([false, true]);
});

it("a turn tells of a file's secrets in one line", async () => {
  const lines = Array.from({ length: 18 }, (_, at) => `password_${at} = Zq${at}x81kLm${at}Pv\n`).join('');
  const chat = scriptedChat({ 'a.ini': lines }, INFO);
  const page = (start_line) => [call('read_file', { path: 'a.ini', start_line, end_line: start_line + 8 })];
  expect(noticesOf(await chat.send('Look', [page(1), page(10)]))).toEqual([
    'a.ini: likely secrets are hidden from the model at lines 1, 2, 3, 4, 5 and 13 more. Move them to environment variables.',
  ]);
});
