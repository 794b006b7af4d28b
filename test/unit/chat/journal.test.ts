import fs from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { newConversation, newTurn } from '../../../src/core/conversation/conversation';
import { applyJsonChanges, changesBetween, copyOf } from '../../../src/core/conversation/jsonChanges';
import { ConversationStore } from '../../../src/node/conversationStore';
import { diskProject } from '../support/diskProject';
import { fixture } from '../release/support';
import { call, scriptedChat } from './scriptedChat';

const folderWith = (files = {}) => diskProject(files, { repository: false }).root;
const answered = (text) => ({ ...newTurn(text, text), status: 'done', reply: [{ type: 'text', text: `Re ${text}` }] });
const reopened = (folder, id = 'a') => new ConversationStore(folder).open(id);
const textsIn = async (folder, id) => (await reopened(folder, id)).turns.map(({ text }) => text);
const asStored = (value) => JSON.parse(JSON.stringify(value));
const failure = (code) => Object.assign(new Error(code), { code });

function addTurn(store, conversation, text) {
  conversation.turns.push(answered(text));
  store.changed(conversation);
  return store.flush();
}

async function storeWith(...texts) {
  const folder = folderWith();
  const [store, conversation] = [new ConversationStore(folder), newConversation('a')];
  for (const text of texts) await addTurn(store, conversation, text);
  return { folder, store, conversation, file: `${folder}/a.journal` };
}

afterEach(() => vi.restoreAllMocks());

it('the changes between any two values lead from one to the other', () => {
  const key = fc.constantFrom('a', 'b', '__proto__', 'length');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.constantFrom(null, 0, 1, '', 'x', 'x\ud83d', 'x😀'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
    ),
  }));
  const leads = (before, after) => {
    const state = copyOf({ value: before });
    applyJsonChanges(state, asStored(changesBetween(state, { value: after })));
    expect(asStored(state)).toEqual(asStored({ value: after }));
  };
  fc.assert(fc.property(value, value, leads), { numRuns: 1000 });
});

it('the file follows a chat through tool calls, a retry, an edit, a change of version and a summary', async () => {
  const folder = folderWith();
  const chat = scriptedChat({ 'a.ts': 'let a;\n' });
  chat.editor.conversations = new ConversationStore(folder);
  const stored = () => chat.chat.flush().then(() => reopened(folder, chat.conversation.id));
  const check = async () => expect(await stored()).toEqual(asStored(chat.conversation));
  let midway;
  const look = async () => (midway = await stored());
  const first = await chat.send('See @a.ts', [[call('read_file', { path: 'a.ts' })], ['One ', 'two', look, '.']]);
  expect(midway.turns[0].reply.at(-1).text).toBe('One two');
  await check();
  await chat.send('More');
  await chat.retry(first, ['Again', look]);
  expect(midway).toMatchObject({ turns: [{ version: 2 }], shelved: [[{ version: 1 }, { text: 'More' }]] });
  await chat.edit(first, 'Other');
  await check();
  await chat.handle({ type: 'showVersion', turnId: first.id, version: 1 });
  await chat.compact();
  await check();
});

it('a save while streaming adds only the new words, and looks at no other turn', async () => {
  const { store, conversation, file } = await storeWith('x'.repeat(100_000), 'Two');
  const before = fs.readFileSync(file, 'utf8');
  Object.defineProperty(conversation.turns[0], 'reply', { get: () => expect.unreachable() });
  conversation.turns[1].reply[0].text += ' and more';
  store.changed(conversation, conversation.turns[1]);
  expect(await store.flush()).toEqual({ copies: [] });
  expect(fs.readFileSync(file, 'utf8').replace(before, '')).toMatch(/^.{0,80}" and more".{0,9}\n$/);
});

it('a file that is mostly superseded records is written afresh', async () => {
  const { store, conversation, folder, file } = await storeWith('One');
  for (const letter of 'abcdefgh') {
    conversation.turns[0].text = letter.repeat(600_000);
    store.changed(conversation);
    await store.flush();
  }
  expect(fs.statSync(file).size).toBeLessThan(2_000_000);
  expect(await reopened(folder)).toEqual(conversation);
});

it('a last write that is torn at any byte loses only itself, and the conversation goes on', async () => {
  const { store, conversation, folder, file } = await storeWith('One', 'Two');
  const start = fs.statSync(file).size;
  await addTurn(store, conversation, 'Torn 🚲');
  const whole = fs.readFileSync(file);
  for (let end = start; end < whole.length - 1; end++) {
    fs.writeFileSync(file, whole.subarray(0, end));
    expect(await textsIn(folder)).toEqual(['One', 'Two']);
  }
  const later = new ConversationStore(folder);
  expect(await addTurn(later, await later.open('a'), 'Three')).toEqual({ copies: [] });
  expect(await textsIn(folder)).toEqual(['One', 'Two', 'Three']);
});

it('a write that fills the disk half way is made good by the next', async () => {
  const { store, conversation, folder } = await storeWith('One');
  vi.spyOn(fs.promises, 'appendFile').mockImplementationOnce(async (file, text) => {
    fs.appendFileSync(file, text.slice(0, 30));
    throw failure('ENOSPC');
  });
  expect((await addTurn(store, conversation, 'Two')).failure).toMatch(/is full/);
  expect(await addTurn(store, conversation, 'Three')).toEqual({ copies: [] });
  expect(await textsIn(folder)).toEqual(['One', 'Two', 'Three']);
});

it('damage in the middle is told, what came before it opens, and the file is left alone', async () => {
  const { folder, file } = await storeWith('One', 'Two', 'Three', 'Four');
  const damaged = fs.readFileSync(file, 'utf8').replace('"Re Three"', '\0\0\0');
  fs.writeFileSync(file, damaged);
  const store = new ConversationStore(folder);
  const conversation = await store.open('a');
  expect(conversation.turns).toMatchObject([{}, { notices: [{ text: expect.stringMatching(/damaged after/) }] }]);
  expect((await addTurn(store, conversation, 'Five')).copies).toHaveLength(1);
  expect(fs.readFileSync(file, 'utf8')).toBe(damaged);
});

it.each([
  ['an append', fs.promises, 'appendFile', ['One']],
  ['the rename of a whole write', fs, 'rename', []],
])('%s is tried again after a passing EPERM', async (_, module, name, texts) => {
  const { store, conversation, folder } = await storeWith(...texts);
  const refused = vi.spyOn(module, name).mockImplementationOnce((...args) => {
    if (module === fs) return args.at(-1)(failure('EPERM'));
    return Promise.reject(failure('EPERM'));
  });
  expect(await addTurn(store, conversation, 'Next')).toEqual({ copies: [] });
  expect(refused).toHaveBeenCalledTimes(2);
  expect(await textsIn(folder)).toEqual([...texts, 'Next']);
});

describe('History', () => {
  it('reads no conversation whose row is cached, and mends a row that is torn or stale', async () => {
    const { store, conversation, folder } = await storeWith('One');
    const stale = fs.readFileSync(`${folder}/a.row`, 'utf8');
    await addTurn(store, conversation, 'Two');
    for (const row of [stale, stale.slice(0, 9)]) {
      fs.writeFileSync(`${folder}/a.row`, row);
      for (const reads of [1, 0]) {
        const onProgress = vi.fn();
        expect((await new ConversationStore(folder).list(onProgress)).rows).toMatchObject([{ turns: 2 }]);
        expect(onProgress).toHaveBeenCalledTimes(reads);
      }
    }
  });

  it('keeps no save waiting, and opens before a slow reading ends', async () => {
    const folder = folderWith({ 'a.json': fixture('conversation.json'), 'b.json': fixture('conversation.json') });
    const chat = scriptedChat();
    chat.editor.conversations = new ConversationStore(folder);
    const { readFile } = fs.promises;
    let now = Date.now();
    vi.spyOn(Date, 'now').mockImplementation(() => now);
    vi.spyOn(fs.promises, 'readFile').mockImplementation(async (file, options) => {
      if (file.startsWith(folder) && file.endsWith('.json')) {
        await chat.send('Meanwhile').then(() => chat.chat.flush());
        now += 200;
      }
      return readFile(file, options);
    });
    await chat.handle({ type: 'showHistory' });
    expect(chat.updates.filter(({ type }) => type === 'history')).toMatchObject([
      { open: true, rows: [{}], notices: [{ text: expect.stringMatching(/^Reading 1 more conversation\./) }] },
      { open: false, rows: [{}, {}], notices: [] },
    ]);
  });
});

describe('a conversation of version 1', () => {
  const text = fixture('conversation.json');
  const old = JSON.parse(text);
  const name = `${old.id}.json`;

  it('is left as it is until it changes, and is whole after that', async () => {
    const folder = folderWith({ [name]: text });
    const store = new ConversationStore(folder);
    await store.list();
    const conversation = await store.open(old.id);
    expect(fs.readFileSync(`${folder}/${name}`, 'utf8')).toBe(text);
    expect(await addTurn(store, conversation, 'More')).toEqual({ copies: [] });
    expect(fs.readdirSync(folder)).toEqual([`${old.id}.journal`, `${old.id}.row`]);
    expect(await reopened(folder, old.id)).toEqual({ ...old, version: 2, turns: [...old.turns, answered('More')] });
  });

  it('is whole and listed once, whichever step of its migration is the last', async () => {
    const folder = folderWith({ [name]: text });
    const store = new ConversationStore(folder);
    const conversation = await store.open(old.id);
    const remains = [];
    for (const step of ['rename', 'appendFile', 'writeFile']) {
      const original = fs.promises[step];
      vi.spyOn(fs.promises, step).mockImplementation((...args) => {
        remains.push(folderWith());
        fs.cpSync(folder, remains.at(-1), { recursive: true });
        return original(...args);
      });
    }
    await addTurn(store, conversation, 'More');
    vi.restoreAllMocks();
    expect(remains).toHaveLength(3);
    for (const left of remains) {
      expect(await new ConversationStore(left).list()).toMatchObject({ rows: [{ id: old.id }], notices: [] });
      const { turns, ...rest } = await reopened(left, old.id);
      expect({ ...rest, turns: turns.slice(0, old.turns.length) }).toEqual({ ...old, version: 2 });
    }
  });

  it('keeps the work of two windows that both migrate it', async () => {
    const folder = folderWith({ [name]: text });
    const windows = [new ConversationStore(folder), new ConversationStore(folder)];
    const opened = await Promise.all(windows.map((store) => store.open(old.id)));
    await Promise.all(windows.map((store, n) => addTurn(store, opened[n], `Window ${n}`)));
    const { rows } = await windows[0].list();
    const lastTexts = await Promise.all(rows.map(async ({ id }) => (await textsIn(folder, id)).at(-1)));
    expect(lastTexts.sort()).toEqual(['Window 0', 'Window 1']);
  });
});
