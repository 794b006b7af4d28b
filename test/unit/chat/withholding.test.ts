import fc from 'fast-check';
import { expect, it } from 'vitest';
import { call, errorIn, notebookWith, png, scriptedChat, textOfRequest, withAgent } from './scriptedChat';

const INFO = { window: 32_000, takesTools: true, takesImages: true };
const STAFF = { 'staff.txt': 'CANARY earns little\n', 'a.txt': 'Harmless\n' };
const last = (chat) => JSON.stringify(chat.requests.at(-1));
const noticesOf = ({ notices }) => notices.map(({ text }) => text).join('\n');
const forbid = (chat, name = 'staff.txt') => chat.workspace.write('.hermesignore', name);
const NEVER_SENT = {
  fromEnvironment: 'q7Lw2ZkV9xRb4NcT8mYd',
  fromCode: 'Hs5vJ3pXe8KgA1uW6fQz',
  fromCell: 'Bn4tC9rMy2DkS7hL0wEa',
  output: 'CUSTOMERROW',
};
const KEY = ['ghp', 'R8kq2LmZ7vX4nB9cT1wY6pD3sF5hJ0gA2eU4'].join('_');

it.each([
  ['a mention', 'see @staff.txt', []],
  ['a range', 'see @file:staff.txt:1', []],
  ['a link to it', 'see @link.txt', []],
  ['read_file', 'Look', [call('read_file', { path: 'staff.txt' })]],
  ['search_files', 'Look', [call('search_files', { text: 'earns' })]],
  ['an edit', 'Look', [call('edit_file', { path: 'staff.txt', old_text: 'CANARY', new_text: 'CANARY Jr' })]],
])('what came by %s leaves the history once the file is forbidden, and returns with it', async (_, text, calls) => {
  const chat = scriptedChat({ ...STAFF, 'link.txt': { link: 'staff.txt' } }, INFO);
  await chat.send(`${text} @a.txt`, [[...calls, 'Seen']]);
  await chat.reload();
  forbid(chat);
  const turn = await chat.send('Again');
  expect(last(chat)).not.toContain('CANARY');
  expect(last(chat)).toMatch(/Harmless/);
  expect(last(chat)).toMatch(/no longer allows/);
  expect(noticesOf(turn)).toContain('from staff.txt earlier is left out');
  forbid(chat, '');
  await chat.send('Once more');
  expect(last(chat)).toContain('CANARY');
});

it('so does an image, and a file that was only deleted stays', async () => {
  const chat = scriptedChat({ ...STAFF, 'shot.png': png(10, 10) }, INFO);
  await chat.send('@shot.png @staff.txt');
  chat.workspace.remove('staff.txt');
  forbid(chat, '*.png');
  await chat.send('Again');
  expect([last(chat).includes('"image"'), last(chat).includes('CANARY')]).toEqual([false, true]);
});

it('a revoked approval counts as well', async () => {
  const chat = scriptedChat({ '~/notes/a.md': 'CANARY' }, INFO);
  chat.editor.approved = ['/home/user/notes'];
  await chat.send('see @file:~/notes/a.md');
  expect(last(chat)).toContain('CANARY');
  chat.editor.approved = [];
  await chat.send('Again');
  expect(last(chat)).not.toContain('CANARY');
});

it('a file that is forbidden in the middle of a turn is gone from its next request', async () => {
  const chat = scriptedChat(STAFF, INFO);
  const [staff, other] = ['staff.txt', 'a.txt'].map((path) => call('read_file', { path }));
  const turn = await chat.send('see @staff.txt', [[staff], [other, () => forbid(chat)], ['Done']]);
  expect(chat.requests.map((request) => JSON.stringify(request).includes('CANARY'))).toEqual([true, true, false]);
  expect(last(chat)).toContain('Harmless');
  expect(noticesOf(turn)).toContain('staff.txt');
});

it('a call that comes after the file was forbidden does not read it', async () => {
  const chat = scriptedChat(STAFF, INFO);
  await chat.send('Look', [[() => forbid(chat), call('read_file', { path: 'staff.txt' })], ['Done']]);
  expect(last(chat)).not.toContain('CANARY');
});

it('a conversation from the first release, which stored no sources, is judged by its chips and calls', async () => {
  const chat = scriptedChat(STAFF, INFO);
  await chat.send('see @staff.txt', [[call('read_file', { path: 'staff.txt' })], ['Seen']]);
  for (const each of [...chat.conversation.sections, ...chat.conversation.turns]) delete each.drawnFrom;
  forbid(chat);
  await chat.send('Again');
  expect(last(chat)).not.toContain('CANARY');
});

it('an agent cannot forget, and the user is told', async () => {
  const chat = scriptedChat(STAFF);
  withAgent(chat);
  await chat.send('see @staff.txt');
  forbid(chat);
  expect(noticesOf(await chat.send('Again'))).toContain('The agent already has the text of staff.txt');
});

it('an agent that joins later never gets it, and the user is not told that it has it', async () => {
  const chat = scriptedChat(STAFF, INFO);
  await chat.send('see @staff.txt');
  forbid(chat);
  withAgent(chat);
  await chat.send('Again');
  expect(last(chat)).toMatch(/see @staff.txt/);
  expect(last(chat)).not.toContain('CANARY');
  expect(noticesOf(await chat.send('More'))).not.toContain('already has');
});

it("a key in an agent's call title reaches no other provider", async () => {
  const chat = scriptedChat({}, INFO, { theory: 'propose' });
  const { backend } = chat.editor;
  withAgent(chat);
  const title = `curl -H "Authorization: token ${KEY}"`;
  const running = { type: 'agentCall', id: '1', title, kind: 'execute', status: 'done', locations: [], diffs: [] };
  await chat.send('Fetch it', [running, 'Fetched']);
  chat.editor.backend = backend;
  await chat.send('Again');
  await chat.send('/theory', ['NO CHANGE']);
  await chat.compact();
  const later = chat.requests.slice(1).map(textOfRequest);
  expect(later.map((text) => [text.includes('curl -H'), text.includes(KEY)])).toEqual(Array(3).fill([true, false]));
});

it.each([
  ['an include', { 'CLAUDE.md': 'Rules\n@AGENTS.md' }, 'Hi'],
  ['a link', { 'CLAUDE.md': { link: 'AGENTS.md' } }, 'Hi'],
  ['context:', { '.hermes.md': '---\ncontext: [AGENTS.md]\n---\nRules' }, 'Hi'],
  ['a mention', {}, 'see @AGENTS.md'],
])('a file that is switched off does not come by %s', async (_, files, text) => {
  const chat = scriptedChat({ 'AGENTS.md': 'CANARY', ...files }, INFO);
  chat.editor.switches = { '/project/AGENTS.md': false };
  await chat.send(text, [[call('read_file', { path: 'AGENTS.md' })], [call('search_files', { text: 'canar' })]]);
  expect(JSON.stringify(chat.requests)).not.toContain('CANARY');
  expect(last(chat)).toContain('switched off');
});

it('after any sequence of steps, no request holds a secret, an output of a notebook, or a file that was not allowed', async () => {
  const names = ['staff.txt', 'docs/pay.md', 'AGENTS.md', 'docs/AGENTS.md', '~/notes/a.md'];
  const canary = (name) => `CANARY${names.indexOf(name)}`;
  const absolute = (name) => name.replace('~', '/home/user').replace(/^(?!\/)/, '/project/');
  const files = {
    ...Object.fromEntries(names.map((name) => [name, `The word is ${canary(name)}.\n`])),
    'CLAUDE.md': '@AGENTS.md\n@docs/pay.md\n@run.ipynb\n@ci.log',
    '.env': `BILLING_TOKEN=${NEVER_SENT.fromEnvironment}\n`,
    'keys.ts': `export const apiKey = "${NEVER_SENT.fromCode}";\n`,
    'ci.log': `The word is \x1b[33m${KEY.replace('_', '_\x1b[1m')}\x1b[0m, and ${NEVER_SENT.fromEnvironment}\n`,
    'run.ipynb': notebookWith(
      `The word is there\npassword = "${NEVER_SENT.fromCell}"`,
      `The word is ${NEVER_SENT.output}`,
    ),
    'use.ts': 'check();\n',
    'link.txt': { link: 'staff.txt' },
  };
  const step = fc.record({
    name: fc.constantFrom(...names),
    planted: fc.constantFrom('keys.ts', 'ci.log', 'run.ipynb'),
    act: fc.constantFrom(
      ...[
        'mention',
        'mention',
        'link',
        'read',
        'search',
        'edit',
        'pin',
        'drop',
        'retry',
        'reword',
        'compact',
        'theory',
      ],
      ...['mentionPlanted', 'readPlanted', 'print', 'printPlanted', 'grep', 'problems', 'newError'],
      ...['forbid', 'forbidMidTurn', 'revoke', 'switchOff', 'allowAll', 'agent', 'model', 'noTools', 'reload'],
    ),
  });
  let [withheld, sent, redacted] = [0, 0, 0];

  const holds = async (steps) => {
    const chat = scriptedChat(files, INFO, { theory: 'propose' });
    const { editor, requests, workspace } = chat;
    const { backend } = editor;
    const ignored = new Set();
    let judged = 0;
    const isAllowed = (name) =>
      name.startsWith('~') && editor.approved.length === 0
        ? false
        : !ignored.has(name) && editor.switches[absolute(name)] !== false;
    function judge() {
      for (const request of requests.slice(judged).map((each) => JSON.stringify(each))) {
        for (const name of names) if (!isAllowed(name)) expect(request).not.toContain(canary(name));
        for (const value of [...Object.values(NEVER_SENT), KEY.slice(4)]) expect(request).not.toContain(value);
        redacted += Number(request.includes('[REDACTED'));
        withheld += Number(request.includes('no longer allows'));
        sent += Number(request.includes('CANARY'));
      }
      judged = requests.length;
    }
    function ignore(name) {
      judge();
      if (!name.startsWith('~'))
        workspace.write('.hermesignore', [...ignored.add(name)].map((n) => `/${n}\n`).join(''));
    }
    const read = (path) => [call('read_file', { path })];
    const lastTurn = () => chat.conversation.turns.findLast(({ text }) => text);
    const run = (command, output) => {
      editor.shell.run = async (_, onOutput) => onOutput(output) ?? 0;
      return chat.send('Run', [[call('run_command', { command })]]);
    };
    const inProject = names.filter((name) => !name.startsWith('~'));
    const quoting = Object.values(NEVER_SENT).map((value) => errorIn('/project/use.ts', `Type '"${value}"' is wrong.`));
    const acts = {
      mentionPlanted: (_, planted) => chat.send(`see @file:${planted}`),
      readPlanted: (_, planted) => chat.send('Read', [read(planted)]),
      print: (name) => inProject.includes(name) && run(`cat ${name} .env`, files[name] + files['.env']),
      printPlanted: (_, planted) => run(`cat ${planted}`, files[planted]),
      grep: () => run('grep -rn word .', inProject.map((name) => `\x1b[35m./${name}\x1b[m:1:${files[name]}`).join('')),
      problems: () => (editor.diagnostics = quoting) && chat.send('@problems'),
      newError() {
        editor.diagnostics = [];
        editor.checker.settle = async () => (editor.diagnostics = quoting);
        return chat.send('Edit', [[call('edit_file', { path: 'use.ts', old_text: ';', new_text: ' ;' })]]);
      },
      mention: (name) => chat.send(`see @file:${name}`),
      link: () => chat.send('see @link.txt', [read('link.txt')]),
      read: (name) => chat.send('Read', [read(name)]),
      search: () => chat.send('Search', [[call('search_files', { text: 'The word' })]]),
      edit: (path) => chat.send('Edit', [[call('edit_file', { path, old_text: 'The word', new_text: 'The word,' })]]),
      pin: (name) => chat.pin(name),
      drop: () => chat.handle({ type: 'send', text: '/drop' }),
      retry: () => lastTurn() && chat.retry(lastTurn()),
      reword: (name) => lastTurn() && chat.edit(lastTurn(), `rather @file:${name}`),
      compact: () => chat.compact().catch(() => {}),
      theory: (name) => chat.send(`/theory @file:${name}`, ['NO CHANGE']),
      forbid: ignore,
      forbidMidTurn: (name) => chat.send(`see @file:${name}`, [read(name), [() => ignore(name), ...read('CLAUDE.md')]]),
      revoke: () => (editor.approved = []),
      switchOff: (name) => (editor.switches = { ...editor.switches, [absolute(name)]: false }),
      allowAll() {
        ignored.clear();
        workspace.remove('.hermesignore');
        Object.assign(editor, { approved: ['/home/user/notes'], switches: {} });
      },
      agent: () => withAgent(chat),
      model: () => Object.assign(chat.model, { takesTools: true }) && (editor.backend = backend),
      noTools: () => (chat.model.takesTools = false),
      reload: () => chat.reload(),
    };
    acts.allowAll();
    for (const { act, name, planted } of [...steps, { act: 'read', name: 'CLAUDE.md' }]) {
      await acts[act](name, planted);
      judge();
    }
  };
  const sequences = fc.array(step, { minLength: 4, maxLength: 14, size: 'max' });
  await fc.assert(fc.asyncProperty(sequences, holds), { numRuns: 150 });
  // Or the sequences would prove nothing.
  expect(Math.min(withheld, sent, redacted)).toBeGreaterThan(100);
}, 120_000);
