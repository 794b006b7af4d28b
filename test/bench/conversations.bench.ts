// The conversation store on disk: a save while a reply streams, and History.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ConversationList } from '../../src/chat/conversationList';
import { newConversation, newTurn } from '../../src/core/conversation/conversation';
import { ConversationStore } from '../../src/node/conversationStore';
import { percentile, report } from './measure';

const LENGTHS = [1, 20, 200, 1000];
const SAVES = 200;
const SAVE_LIMIT = 10;
const CONVERSATIONS = 500;
const TURNS_IN_EACH = 20;
const HISTORY_LIMIT = 300;

const code = (seed, lines) =>
  Array.from(
    { length: lines },
    (_, n) => `export const fare${seed}_${n} = (km) => base + km * ${n}; // "cents"\n`,
  ).join('');

/** About 100 KB: an attachment, a tool's result and a reply. Each request repeats all earlier sections. */
function addTurn(conversation) {
  const n = conversation.turns.length;
  const [result, answer] = [code(n, 450), code(n, 40)];
  const message = [`Question ${n}`, code(n, 550), result, answer].map(
    (text) =>
      conversation.sections.push({ role: 'user', label: `Part ${n}`, part: { type: 'text', text }, tokens: 9 }) - 1,
  );
  const sections = [...conversation.sections.keys()];
  conversation.turns.push({
    ...newTurn(`turn-${n}`, `Question ${n} about @src/fares.ts`),
    status: 'done',
    reply: [
      { type: 'toolCall', id: `call-${n}`, name: 'read_file', input: '{"path":"src/fares.ts"}' },
      { type: 'toolResult', id: `call-${n}`, text: result },
      { type: 'text', text: answer },
    ],
    sent: {
      model: { provider: 'p', model: 'm' },
      sections,
      earlier: [sections],
      message,
      ruleNotices: [],
      replyTokens: 1,
      tokens: 1,
    },
  });
}

function conversationOf(id, turns) {
  const conversation = newConversation(id);
  while (conversation.turns.length < turns) addTurn(conversation);
  return conversation;
}

async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function save(store, conversation, running?) {
  store.changed(conversation, running);
  const { failure } = await store.flush();
  if (failure) throw new Error(failure);
}

async function streaming(folder, length) {
  const store = new ConversationStore(folder);
  const conversation = conversationOf(`chat-${length}`, length);
  const turn = Object.assign(conversation.turns.at(-1), { status: 'running' });
  await save(store, conversation);
  const times: number[] = [];
  for (let n = 0; n < SAVES; n++) {
    turn.reply.at(-1).text += code(n, 2);
    times.push(await timeOf(() => save(store, conversation, turn)));
  }
  const stored = await new ConversationStore(folder).open(conversation.id);
  if (stored.turns.at(-1).reply.at(-1).text !== turn.reply.at(-1).text) throw new Error('The reply was not saved.');
  const megabytes = fs.statSync(path.join(folder, `${conversation.id}.journal`)).size / 1e6;
  const what = `${length} turns, ${megabytes.toFixed(1)} MB`;
  report(`${what}: a save while streaming, median`, percentile(times, 0.5));
  report(`${what}: a save while streaming, 95th percentile`, percentile(times, 0.95), SAVE_LIMIT);
  turn.status = 'done';
  report(`${what}: the save that ends the turn`, await timeOf(() => save(store, conversation)));
}

/** As a new window opens it. The times are those of the panel's first list and of its last. */
async function history(what, folder, limitOfAll?) {
  const store = new ConversationStore(folder);
  const lists: { after: number; rows: number }[] = [];
  const start = performance.now();
  const post = ({ rows }) => lists.push({ after: performance.now() - start, rows: rows.length });
  const list = new ConversationList({ conversations: store, panel: { post } }, undefined, { conversation: {} });
  await list.show();
  if (lists.at(-1).rows !== CONVERSATIONS) throw new Error(`History has ${lists.at(-1).rows} rows.`);
  report(`${what}: opens, with ${lists[0].rows} rows`, lists[0].after, HISTORY_LIMIT);
  report(`${what}: has all rows`, lists.at(-1).after, limitOfAll);
}

async function main(base) {
  for (const length of LENGTHS) await streaming(path.join(base, 'streaming'), length);
  const [saved, upgraded] = ['saved', 'upgraded'].map((name) => path.join(base, name));
  const sample = conversationOf('', TURNS_IN_EACH);
  const ids = Array.from({ length: CONVERSATIONS }, (_, n) => `chat-${n}`);
  for (const id of ids) await save(new ConversationStore(saved), { ...sample, id });
  await history(`History of ${CONVERSATIONS} conversations of ${TURNS_IN_EACH} turns`, saved, HISTORY_LIMIT);
  fs.rmSync(saved, { recursive: true });

  fs.mkdirSync(upgraded);
  for (const id of ids)
    fs.writeFileSync(path.join(upgraded, `${id}.json`), JSON.stringify({ ...sample, id, version: 1 }));
  await history('The same in version 1, the first time', upgraded);
  await history('The same in version 1, the second time', upgraded, HISTORY_LIMIT);
}

const base = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-'));
void main(base).finally(() => fs.rmSync(base, { recursive: true }));
