import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { newConversation, newTurn } from '../../src/core/conversation/conversation';
import { writeAtomically } from '../../src/node/atomicWrite';
import { ConversationStore } from '../../src/node/conversationStore';
import { PinStore } from '../../src/node/pinStore';
import { folderWith } from './support';

const textsIn = async (folder, id) => (await new ConversationStore(folder).open(id)).turns.map(({ text }) => text);

async function addTurn(store, conversation, text) {
  conversation.turns.push({ ...newTurn(text, text), status: 'done' });
  store.changed(conversation);
  assert.equal((await store.flush()).failure, undefined);
}

test('a conversation is saved, added to, listed and deleted', async () => {
  const folder = folderWith();
  const [store, conversation] = [new ConversationStore(folder), newConversation('a')];
  for (const text of ['one', 'two']) await addTurn(store, conversation, text);
  assert.deepEqual(await textsIn(folder, 'a'), ['one', 'two']);
  assert.equal((await new ConversationStore(folder).list()).rows.length, 1);
  await store.delete(conversation);
  assert.deepEqual((await new ConversationStore(folder).list()).rows, []);
});

test("the first release's conversation opens and goes on", async () => {
  const released = fs.readFileSync('test/fixtures/release-0.1/conversation.json', 'utf8');
  const folder = folderWith({ 'c.json': released });
  const store = new ConversationStore(folder);
  await addTurn(store, await store.open('c'), 'more');
  assert.deepEqual(await textsIn(folder, 'c'), [...JSON.parse(released).turns.map(({ text }) => text), 'more']);
});

test('windows that pin at once lose no pin', async () => {
  const folder = folderWith();
  const pin = (n) => ({ kind: 'file', value: `C:/my project/${n}`, readOnly: false });
  await Promise.all([1, 2, 3, 4].map((n) => new PinStore(folder).change('C:/my project', (all) => [...all, pin(n)])));
  assert.equal((await new PinStore(folder).read('C:/my project')).pins.length, 4);
});

test('a file that another program holds open for a moment is still replaced', async () => {
  const file = path.join(folderWith({ 'pins.json': 'old' }), 'pins.json');
  const UV_FS_O_EXLOCK = 0x10000000;
  const held = fs.openSync(file, fs.constants.O_RDONLY | UV_FS_O_EXLOCK);
  assert.throws(() => fs.unlinkSync(file));
  setTimeout(() => fs.closeSync(held), 200);
  await writeAtomically(file, 'new');
  assert.equal(fs.readFileSync(file, 'utf8'), 'new');
});
