import { describe, expect, it, vi } from 'vitest';
import { runInShell } from '../../../src/node/runInShell';
import { isAlive } from '../../support/agents';
import { keeper } from '../agent/support';
import { diskProject } from '../support/diskProject';
import { call, lines, scriptedChat } from './scriptedChat';

const run = (command, more = {}) => [call('run_command', { command, ...more })];
const resultsOf = (turn) => turn.reply.filter(({ type }) => type === 'toolResult').map(({ text }) => text);

function chatWith(files = {}, output = 'Fine') {
  const chat = scriptedChat({ 'api/a': '', ...files }, { takesTools: true, window: 8000 });
  chat.editor.shell.run = vi.fn(async (_, print) => (print(output), 0));
  chat.review = vi.fn(() => 'accept');
  return chat;
}

it('an allowed command runs unasked only as it was written, and where it was allowed', async () => {
  const chat = chatWith();
  chat.review = vi.fn(() => 'reject').mockReturnValueOnce('allow');
  await chat.send('Go', [run('make'), run('make'), run('make clean'), run('make', { folder: 'api' })]);
  expect(chat.review.mock.calls.map(([{ command }]) => [command.line, command.folder])).toEqual([
    ['make', '/project'],
    ['make clean', '/project'],
    ['make', '/project/api'],
  ]);
  expect(chat.editor.shell.run).toHaveBeenCalledTimes(2);
});

it('accepting edits for the turn allows no command', async () => {
  const chat = chatWith();
  chat.review = vi.fn(() => 'acceptForTurn');
  await chat.send('Go', [[call('edit_file', { path: 'b', new_text: 'b' })], run('make')]);
  expect([chat.review.mock.calls.length, chat.editor.shell.run.mock.calls]).toEqual([2, []]);
});

it.each([
  ['in Restricted Mode', {}, true, run('make'), 'no such tool'],
  [
    'where tools: leaves it out',
    { '.hermes.md': '---\ntools: [read_file, edit_file]\n---' },
    false,
    run('make'),
    'no such tool',
  ],
  ['outside the project', {}, false, run('make', { folder: '..' }), 'outside the project'],
  ['in a file', {}, false, run('make', { folder: 'api/a' }), 'not a folder'],
  ['with text that is not seen', {}, false, run('echo \u202eeman'), 'invisible'],
  ['with a marker', {}, false, run('echo KEY=[REDACTED secret] > conf'), 'marker'],
])('no command is proposed %s', async (_, files, isRestricted, reply, message) => {
  const chat = chatWith(files);
  chat.editor.isRestricted = isRestricted;
  expect(resultsOf(await chat.send('Go', [reply]))).toEqual([expect.stringContaining(message)]);
  expect([chat.review.mock.calls, chat.editor.shell.run.mock.calls]).toEqual([[], []]);
});

it.each([
  ['many lines', lines(5000, 'test')],
  ['one long line', 'word '.repeat(20_000)],
])('output of %s keeps its start and its end, without colours or secrets', async (_, middle) => {
  const chat = chatWith({}, `\x1b[31mStart\x1b[0m\n${middle}\nDB_PASSWORD=r4nd0mV4lue\n`);
  const turn = await chat.send('Go', [run('make')]);
  const [text] = resultsOf(turn);
  expect(text).toMatch(/^Start\n[^]*middle of the output is left out[^]*=\[REDACTED password\]\nExit code 0\.$/);
  expect(text.length).toBeLessThan(8000);
  expect(JSON.stringify([chat.updates, chat.conversation])).not.toContain('r4nd0m');
});

it.each([
  ['the time limit', 1, 'done', 'at the time limit of 1 second'],
  ['Stop', 100, 'stopped', 'by the user'],
])('output streams, and is kept after %s', async (_, seconds, status, cause) => {
  const chat = chatWith();
  chat.editor.shell.run = vi.fn((_, print) => new Promise(() => print('So far')));
  const sending = chat.send('Go', [run('make', { seconds })]);
  await chat.next('turn', ({ turn }) => turn.reply.some(({ output }) => output === 'So far'));
  if (status === 'stopped') await chat.handle({ type: 'stop' });
  const turn = await sending;
  expect([turn.status, resultsOf(turn)]).toEqual([status, [`So far\nStopped ${cause}, so there is no exit code.`]]);
  expect(chat.editor.shell.run.mock.calls[0][2].aborted).toBe(true);
});

it('after a reload the model is told that a command had begun, and that one which waited had not', async () => {
  const chat = chatWith();
  chat.editor.shell.run = vi.fn((_, print) => new Promise(() => print('Migrating')));
  void chat.send('Go', [run('make')]);
  await chat.next('turn', ({ turn }) => turn.reply.some(({ output }) => output === 'Migrating'));
  await chat.reload();
  expect(resultsOf(chat.conversation.turns[0])).toEqual([expect.stringMatching(/^Migrating\n.*may have done/)]);

  const asked = new Promise((resolve) => (chat.review = () => new Promise(resolve)));
  void chat.send('Again', [run('make')]);
  await asked;
  await chat.reload();
  expect(resultsOf(chat.conversation.turns[1])).toEqual([expect.stringMatching(/Nothing is known to have changed/)]);
});

describe.skipIf(process.platform === 'win32')('a real shell', { timeout: 60_000 }, () => {
  function start(line) {
    const { root: folder } = diskProject({}, { repository: false });
    const stop = new AbortController();
    const shell = { folder, stop, output: '', code: undefined };
    shell.code = runInShell(keeper, { line, folder }, (text) => (shell.output += text), stop.signal);
    return shell;
  }

  it('runs the line in its folder, with no input', async () => {
    const shell = start(`cat; echo "a  b" 'é' "$(pwd)" "$ELECTRON_RUN_AS_NODE" >&2; exit 3`);
    expect([await shell.code, shell.output]).toEqual([3, `a  b é ${shell.folder} \n`]);
  });

  it('keeps errors in their place among the output', async () => {
    const shell = start('for n in 1 2 3; do echo $n; echo no >&2; done');
    expect([await shell.code, shell.output]).toEqual([0, '1\nno\n2\nno\n3\nno\n']);
  });

  it.each([
    ['is stopped', 'wait'],
    ['ends', 'true'],
  ])('leaves no process when it %s', async (_, rest) => {
    const shell = start(`(trap '' TERM; exec sleep 50) & echo $!; ${rest}`);
    const pid = await vi.waitUntil(() => Number(shell.output), 30_000);
    if (rest === 'wait') shell.stop.abort();
    await shell.code;
    await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 10_000);
  });
});
