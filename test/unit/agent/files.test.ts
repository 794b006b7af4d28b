import { describe, expect, it } from 'vitest';
import { toCorePath } from '../../../src/core/workspace/paths';
import { agentDoes } from '../../support/agents';
import { converse } from '../../support/converse';
import { scriptedChat, withAgent } from '../chat/scriptedChat';
import { memoryWorkspace } from '../support/memoryWorkspace';
import { folder, scripted } from './support';

const root = toCorePath(folder);

const [ONE, TWO] = ['aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5', 'Zy8xW6vU4tS2rQ0pO8nM6lK4jI2hG0fE8dC6'].map(
  (tail) => `ghp_${tail}`,
);
const SETTINGS = `[a]\ntoken = ${ONE}\n[b]\ntoken = ${TWO}\nport = 1\n`;

/** One turn, in which the agent does `work`. `failure` is the message that it gets back. */
async function acting(files, work, prepare?) {
  const user = scriptedChat(files);
  withAgent(user);
  await prepare?.(user);
  let result, failure;
  const step = ({ files }) =>
    work(files, user).then(
      (value) => (result = value),
      (error) => (failure = error.message),
    );
  const turn = await user.send('Hi', [step, 'OK']);
  const saved = (name) =>
    user.workspace.readBytes(`/project/${name}`).then(
      (bytes) => Buffer.from(bytes).toString(),
      () => {},
    );
  return { turn, result, failure, saved };
}

const rewriting = (change) => async (files) =>
  files.write('/project/a.ini', change(await files.read('/project/a.ini')));

describe('a read', () => {
  it('has unsaved text and no secrets, and the user is told of those', async () => {
    const prepare = (user) => user.workspace.edit('a.ini', SETTINGS);
    const { result, turn } = await acting({ 'a.ini': 'OLD' }, (files) => files.read('/project/a.ini'), prepare);
    expect(result).toMatch(/^\[a\]\ntoken = \[REDACTED/);
    expect(result).not.toMatch(/ghp_/);
    expect(turn.notices[0].text).toMatch(/a\.ini: .*hidden from the model at lines 2, 4/);
  });

  it.each(['/project/.env', '/project/private.txt', '/project/link', '/outside.txt'])(
    'of %s is refused in view',
    async (path) => {
      const files = {
        '.env': 'X',
        'private.txt': 'X',
        '.hermesignore': 'private.txt',
        link: { link: '.env' },
        '/outside.txt': 'X',
      };
      const { result, failure, turn } = await acting(files, (files) => files.read(path));
      expect([result, turn.notices.map(({ text }) => text)]).toEqual([undefined, [failure]]);
    },
  );
});

describe('a write', () => {
  it('keeps the secrets that the agent saw redacted, and shows its change', async () => {
    const { saved, turn } = await acting(
      { 'a.ini': SETTINGS },
      rewriting((text) => `# top\n${text.replace('= 1', '= 2')}`.replaceAll('\n', '\r\n')),
    );
    expect(await saved('a.ini')).toBe(`# top\n${SETTINGS.replace('= 1', '= 2')}`);
    expect(turn.reply[0]).toMatchObject({ title: 'Write a.ini', status: 'done', diffs: [{ added: 2, removed: 1 }] });
  });

  it('may hold the real secrets, from an agent that read the disk', async () => {
    const { saved } = await acting({ 'a.ini': SETTINGS }, (files) =>
      files.write('/project/a.ini', `${SETTINGS}x = 1\n`),
    );
    expect(await saved('a.ini')).toBe(`${SETTINGS}x = 1\n`);
  });

  it.each([
    ['changes', (text) => text.replace('token', 'key')],
    ['fills in', (text) => text.replace(/\[REDACTED.*/, 'YOUR_TOKEN')],
    ['drops', () => 'port = 2\n'],
    ['copies', (text) => text + text],
    ['swaps', (text) => text.replace(/\[[ab]\]/g, (name) => (name === '[a]' ? '[b]' : '[a]'))],
  ])('that %s a redacted line is refused', async (_, change) => {
    const { saved, failure, turn } = await acting({ 'a.ini': SETTINGS }, rewriting(change));
    expect([await saved('a.ini'), failure]).toEqual([SETTINGS, expect.stringContaining('redacted line')]);
    expect(turn.reply[0]).toMatchObject({ status: 'failed', output: failure });
  });

  it('creates a file, but not with redacted text from another', async () => {
    const { saved } = await acting({ 'a.ini': SETTINGS }, async (files) => {
      await files.write('/project/new/b.ini', 'x');
      await files.write('/project/c.ini', await files.read('/project/a.ini'));
    });
    expect([await saved('new/b.ini'), await saved('c.ini')]).toEqual(['x', undefined]);
  });

  it.each([
    ['.env', /secret|credential|forbid|never/i],
    ['.hermesignore', /only the user|never/],
    ['pinned.txt', /read-only/],
    ['unsaved.txt', /changes that you have not read/],
    ['latin.txt', /not UTF-8/],
    ['../approved.txt', /only allows reading/],
    ['../outside.txt', /outside the project/],
  ])('to %s is refused', async (name, reason) => {
    const files = {
      'pinned.txt': 'x',
      'unsaved.txt': 'x',
      'latin.txt': Buffer.from('caf\xe9 cr\xe8me', 'latin1'),
      '/approved.txt': 'x',
    };
    const { saved, failure } = await acting(
      files,
      (files) => files.write(`/project/${name}`, 'NEW'),
      (user) => {
        user.editor.approved = ['/approved.txt'];
        user.workspace.edit('unsaved.txt', 'MINE');
        return user.pin('pinned.txt', true);
      },
    );
    expect(failure).toMatch(reason);
    expect(await saved(name)).not.toBe('NEW');
  });

  it('does not undo what the user changed since the read', async () => {
    const { saved, failure } = await acting({ 'a.ini': 'x' }, async (files, user) => {
      await files.read('/project/a.ini');
      user.workspace.write('a.ini', 'MINE');
      await files.write('/project/a.ini', 'NEW');
    });
    expect([await saved('a.ini'), failure]).toEqual(['MINE', expect.stringContaining('Read it again')]);
  });
});

it("the user is warned of an agent's own edit that puts a marker over a secret", async () => {
  const user = scriptedChat();
  withAgent(user);
  const editing = async (oldText) => {
    const diffs = [{ path: 'a.ini', oldText, newText: 'token = [REDACTED token]\nport = 2' }];
    const call = { type: 'agentCall', id: 'c', title: 'Edit', kind: 'edit', status: 'done', output: '', locations: [] };
    return (await user.send('Hi', [{ ...call, diffs }])).notices.map(({ text }) => text);
  };
  expect(await editing(`token = ${ONE}`)).toEqual([expect.stringMatching(/a\.ini holds a redaction/)]);
  expect(await editing('token = [REDACTED token]')).toEqual([]);
});

describe('over the protocol', () => {
  it('lines are served, a missing file has its own code, and a write arrives', async () => {
    const { peer, backend } = await scripted({}, { servesFiles: true });
    const user = scriptedChat({}, {}, { workspace: memoryWorkspace({ a: '1\n2\n3\n4' }, { root }) });
    user.editor.backend = async () => backend;
    const [a, b] = [`${root}/a`, `${root}/b`];
    peer.reply([
      agentDoes.read(a, { line: 2, limit: 2 }),
      agentDoes.read(b),
      agentDoes.write(b, 'B'),
      agentDoes.read(b),
      'OK',
    ]);
    await user.send('Hi');
    expect(peer.reports('served').map(({ served }) => served.result ?? served.error.code)).toEqual([
      { content: '2\n3\n' },
      -32002,
      {},
      { content: 'B' },
    ]);
  });

  it('nothing is served for a request that stands alone', async () => {
    const { peer, backend } = await scripted({}, { servesFiles: true });
    peer.reply([agentDoes.write(`${root}/a`, 'A'), 'OK']);
    await converse(backend);
    expect(peer.reports('served')[0].served.error.message).toMatch(/only while it waits/);
  });
});
