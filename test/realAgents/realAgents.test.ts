import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { assistantWithId } from '../../src/core/context/assistants/table';
import { createDiskWorkspace } from '../../src/node/diskWorkspace';
import { agentAt, folder } from '../unit/agent/support';
import { scriptedChat } from '../unit/chat/scriptedChat';
import { scriptedModel } from './scriptedModel';
import { SETUPS } from './setups';

if (Object.keys(os.networkInterfaces()).join() !== 'lo') throw new Error('Start these tests with run.sh.');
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

function write(directory, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), text);
  }
}

/** Our chat, on a new repository, with the real agent and a home folder of its own. */
async function chatWith(id, files = {}, { home: homeFiles = {}, env = {} } = {}) {
  const setup = SETUPS[id];
  const model = await scriptedModel();
  const [root, home] = ['project-', 'home-'].map((name) => fs.mkdtempSync(path.join(folder, name)));
  write(root, files);
  write(home, { ...setup.home(model.url, root), ...homeFiles });
  execFileSync('git', ['init', '-q', root]);
  for (const [name, value] of Object.entries({ HOME: home, ...setup.env(model.url), ...env })) vi.stubEnv(name, value);

  const unsaved = new Map();
  const workspace = createDiskWorkspace({ unsavedText: (file) => unsaved.get(file) });
  const user = scriptedChat({}, {}, { workspace, root });
  const backend = agentAt(assistantWithId(id).agent.command, { folder: root, servesFiles: true, startMs: 120_000 });
  user.editor.backend = async () => backend;
  user.editor.applyEdit = async ({ file, after }) => fs.writeFileSync(file, after);
  user.review = ({ options }) => options.find(({ isPrimary }) => isPrimary).id;

  /** Gives the turn, and the last request that reached the model. */
  async function send(...calls) {
    model.calls.push(...calls);
    const turn = await user.send('Go on');
    expect(turn.failure).toBeUndefined();
    expect(turn.reply.at(-1)).toEqual({ type: 'text', text: 'Done' });
    return { turn, sent: model.requests.at(-1) };
  }
  return { ...setup, user, backend, unsaved, send, at: (name) => path.join(root, name) };
}

it.each(Object.keys(SETUPS))('%s reads a file, and its model gets each rule once', async (id) => {
  const { send, read, at, backend } = await chatWith(id, { ...RULES, 'a.txt': 'THE-FILE\n' });
  const s = await backend.open({}); console.log(id, JSON.stringify([s.connection.greeting, s.choices.map(c=>[c.kind,c.current,c.options.map(o=>o.id)])]));
  const { turn, sent } = await send(read(at('a.txt')));
  console.log(JSON.stringify([turn.reply, turn.notices, turn.sent.ruleNotices]).slice(0,900));
  expect(turn.reply).toContainEqual(expect.objectContaining({ type: 'call', status: 'done' }));
  expect(sent).toContain('THE-FILE');
  expect(rulesIn(sent)).toEqual(EACH_ONCE);
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
});

it('gemini gets each rule once in a folder that it does not trust', async () => {
  const { send, backend } = await chatWith('gemini', RULES, { home: { '.gemini/trustedFolders.json': '{}' } });
  const s = await backend.open({}); console.log(JSON.stringify([s.choices[0], s.connection.takeNoise()]));
  expect(rulesIn((await send()).sent)).toEqual(EACH_ONCE);
});
