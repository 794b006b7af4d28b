import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { assistantWithId } from '../../src/core/context/assistants/table';
import { createDiskWorkspace } from '../../src/node/diskWorkspace';
import { agentAt, folder } from '../unit/agent/support';
import { scriptedChat } from '../unit/chat/scriptedChat';
import { writeFiles } from './scratch';
import { scriptedModel } from './scriptedModel';
import { SETUPS } from './setups';

afterEach(() => vi.unstubAllEnvs());

const RULES = {
  'AGENTS.md': 'RULE-agents\n\n@docs/a.md\n',
  'CLAUDE.md': 'RULE-claude\n\n@docs/c.md\n',
  'GEMINI.md': 'RULE-gemini\n\n@docs/g.md\n',
  '.hermes.md': 'RULE-hermes\n',
  '.cursorrules': 'RULE-cursor\n',
  '.claude/rules/r.md': 'RULE-rules\n',
  '.github/copilot-instructions.md': 'RULE-copilot\n',
  'docs/a.md': 'RULE-a\n',
  'docs/c.md': 'RULE-c\n',
  'docs/g.md': 'RULE-g\n',
};
const rulesIn = (text) => text.match(/RULE-[a-z]+/g)?.sort();
const EACH_ONCE = rulesIn(Object.values(RULES).join());

/** Our chat, on a new repository, with the real agent and a home folder of its own. */
async function chatWith(id, files = {}, { home: homeFiles = {}, env = {} } = {}) {
  const setup = SETUPS[id];
  const model = await scriptedModel();
  const [root, home] = ['project-', 'home-'].map((name) => fs.mkdtempSync(path.join(folder, name)));
  writeFiles(root, files);
  writeFiles(home, { ...setup.home(model.url, root), ...homeFiles });
  execFileSync('git', ['init', '-q', root]);
  for (const [name, value] of Object.entries({ HOME: home, ...setup.env(model.url), ...env })) vi.stubEnv(name, value);

  const unsaved = new Map();
  const workspace = createDiskWorkspace({ unsavedText: (file) => unsaved.get(file) });
  const user = scriptedChat({}, {}, { workspace, root });
  const backend = agentAt(assistantWithId(id).agent.command, { folder: root, servesFiles: true, startMs: 120_000 });
  user.editor.backend = async () => backend;
  const save = fs.promises.writeFile;
  user.editor.writer = { write: save, create: save, editUnsaved: async (file, _, after) => unsaved.set(file, after) };
  user.review = ({ options }) => options.find(({ isPrimary }) => isPrimary).id;

  /** Gives the turn, and the last request that reached the model. */
  async function send(...calls) {
    model.calls.push(...calls);
    const turn = await user.send('Go on');
    expect(turn.failure).toBeUndefined();
    expect(turn.reply.at(-1)).toEqual({ type: 'text', text: 'Done' });
    return { turn, sent: model.requests.at(-1) };
  }
  return { ...setup, user, backend, model, unsaved, send, at: (name) => path.join(root, name) };
}

it.each(Object.keys(SETUPS))('%s reads a file, and its model gets each rule once', async (id) => {
  const { send, read, at } = await chatWith(id, { ...RULES, 'a.txt': 'THE-FILE\n' });
  const { turn, sent } = await send(read(at('a.txt')));
  expect(turn.reply).toContainEqual(expect.objectContaining({ type: 'call', status: 'done' }));
  expect(sent).toContain('THE-FILE');
  expect(rulesIn(sent)).toEqual(EACH_ONCE);
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
});

it('gemini gets each rule once in a folder that it does not trust', async () => {
  const { send } = await chatWith('gemini', RULES, { home: { '.gemini/trustedFolders.json': '{}' } });
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
});

it.each([
  ['opencode', 'scripted/second', 'second'],
  ['gemini', 'gemini-2.5-pro', 'gemini-2.5-pro'],
  ['claude', 'haiku', 'haiku'],
  ['codex', 'gpt-5.5', 'gpt-5.5'],
])('%s answers with the model that is chosen, in the next chat too', async (id, optionId, name) => {
  const { user, send } = await chatWith(id);
  const modelOf = ({ sent }) => /(?:models\/|"model":")([^":]+)/.exec(sent)[1];
  expect(modelOf(await send())).not.toContain(name);
  await user.handle({ type: 'chooseForAgent', kind: 'model', optionId });
  expect(modelOf(await send())).toContain(name);
  user.chat.open.switchTo();
  expect(modelOf(await send())).toContain(name);
});

it.each(Object.keys(SETUPS))('%s goes on with a chat that was left, with each rule once', async (id) => {
  const { user, send } = await chatWith(id, RULES);
  await send();
  const { conversation } = user;
  const { session } = conversation.agent;
  user.chat.open.switchTo();
  await send();
  user.chat.open.switchTo(conversation);
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
  expect(conversation.agent.session).toBe(session);
});

it.each(['gemini', 'opencode'])('%s takes over a chat, is stopped at a question, and goes on', async (id) => {
  const { user, backend, send, write, at, model } = await chatWith(id, RULES);
  user.editor.backend = async () => ({ stream: user.stream, describe: async () => user.model });
  await user.send('EARLIER', ['ANSWERED']);
  user.editor.backend = async () => backend;
  const { sent } = await send();
  expect([rulesIn(sent), sent.match(/EARLIER|ANSWERED/g)]).toEqual([EACH_ONCE, ['EARLIER', 'ANSWERED']]);

  user.review = () => new Promise(() => user.chat.open.stop());
  model.calls.push(write(at('b.ini'), 'NEW'));
  const stopped = await user.send('Write');
  expect(stopped.status).toBe('stopped');
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
  expect(fs.existsSync(at('b.ini'))).toBe(false);

  expect((await user.retry(stopped)).status).toBe('done');
  expect(rulesIn(model.requests.at(-1))).toEqual(EACH_ONCE);
});

const SECRET = `ghp_${'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5'}`;
const SETTINGS = `token = ${SECRET}\nport = 1\n`;

it.each(['gemini', 'opencode'])('%s creates a file, and edits one whose secret stays', async (id) => {
  const { send, read, edit, write, at } = await chatWith(id, { 'a.ini': SETTINGS });
  const { turn } = await send(read(at('a.ini')), edit(at('a.ini'), 'port = 1', 'port = 2'), write(at('b.ini'), 'NEW'));
  expect(fs.readFileSync(at('a.ini'), 'utf8')).toBe(SETTINGS.replace('= 1', '= 2'));
  expect(fs.readFileSync(at('b.ini'), 'utf8')).toContain('NEW');
  expect(turn.reply.filter(({ status }) => status === 'failed')).toEqual([]);
  expect(turn.reply.filter(({ title }) => /^Write .\.ini$/.test(title))).toHaveLength(id === 'gemini' ? 2 : 0);
});

it('gemini edits unsaved text through us, and no forbidden file', async () => {
  const files = { 'a.ini': 'SAVED', 'private.txt': 'PRIVATE', '.hermesignore': 'private.txt' };
  const { send, edit, write, at, unsaved } = await chatWith('gemini', files);
  unsaved.set(at('a.ini'), SETTINGS);
  const { sent, turn } = await send(edit(at('a.ini'), 'port = 1', 'port = 2'), write(at('private.txt'), 'NEW'));
  expect(unsaved.get(at('a.ini'))).toBe(SETTINGS.replace('= 1', '= 2'));
  expect(fs.readFileSync(at('private.txt'), 'utf8')).toBe('PRIVATE');
  expect(sent).not.toContain(SECRET);
  expect(turn.notices.map(({ text }) => text).join()).toMatch(/a\.ini.*private\.txt/);
});

// What docs/models.md warns of. A failure here is good news for that page.
it.each(Object.keys(SETUPS))("%s's read tool takes the saved text, past us", async (id) => {
  const { send, read, at, unsaved } = await chatWith(id, { 'a.txt': 'ON-DISK' });
  unsaved.set(at('a.txt'), 'IN-EDITOR');
  expect((await send(read(at('a.txt')))).sent).toContain('ON-DISK');
});

it.each(['claude', 'gemini', 'copilot'])('%s gets each rule once with our hook connected', async (id) => {
  const { send } = await chatWith(id, RULES);
  execFileSync(process.execPath, ['dist/cli.js', 'connect', id, '--hook', '--yes', '--home', process.env.HOME]);
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
});

it('gemini asks for a sign-in, and opens a session after it', async () => {
  const { backend } = await chatWith('gemini', {}, { env: { GEMINI_API_KEY: undefined } });
  await expect(backend.open({})).rejects.toMatchObject({ kind: 'key' });
  await backend.signIn('gateway');
  expect((await backend.open({})).assistant).toBe('gemini');
});
