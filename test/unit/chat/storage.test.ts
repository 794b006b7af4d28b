import fs from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { storedChats } from '../../../src/chat/storedChats';
import { newConversation, newTurn } from '../../../src/core/conversation/conversation';
import { ConversationStore } from '../../../src/node/conversationStore';
import { PinStore } from '../../../src/node/pinStore';
import { diskProject } from '../support/diskProject';

const folderWith = (files = {}) => diskProject(files, { repository: false }).root;
const answered = (text) => ({ ...newTurn(text, text), status: 'done', reply: [{ type: 'text', text: `Re ${text}` }] });
const chatOf = (id, text = id, updatedAt = 0) => ({ ...newConversation(id), updatedAt, turns: [answered(text)] });
const contents = (folder) => fs.readdirSync(folder).map((name) => fs.readFileSync(`${folder}/${name}`, 'utf8'));
const titles = async (store) => (await store.list()).rows.map(({ title }) => title);

function save(store, ...conversations) {
  for (const conversation of conversations) store.changed(conversation);
  return store.flush();
}

describe('conversations', () => {
  it('come back newest first, without empty or deleted ones', async () => {
    const folder = folderWith();
    const store = new ConversationStore(folder);
    const [old, recent, gone] = [chatOf('old', 'Old', 1), chatOf('recent', 'Recent', 2), chatOf('gone')];
    await save(store, old, recent, gone, newConversation('empty'));
    await store.delete(gone);
    await save(store, gone);
    expect(await titles(new ConversationStore(folder))).toEqual(['Recent', 'Old']);
    expect(await new ConversationStore(folder).open('old')).toEqual(old);
  });

  it('keep a half-streamed reply, as stopped', async () => {
    const store = new ConversationStore(folderWith());
    await save(store, { ...newConversation('a'), turns: [{ ...answered('Hi'), status: 'running' }] });
    expect((await store.open('a')).turns).toMatchObject([{ status: 'stopped', reply: [{ text: 'Re Hi' }] }]);
  });

  const dangling = {
    ...answered('x'),
    sent: {
      model: { provider: 'p', model: 'm' },
      sections: [3],
      message: [],
      ruleNotices: [],
      replyTokens: 1,
      tokens: 1,
    },
  };
  it.each([
    ['empty', ''],
    ['cut short', JSON.stringify(chatOf('a')).slice(0, 40)],
    ['null', 'null'],
    ['of another shape', JSON.stringify({ ...chatOf('a'), turns: [{ id: 1 }] })],
    ['missing a section', JSON.stringify({ ...chatOf('a'), turns: [dangling] })],
  ])('set aside and report a file that is %s', async (_, text) => {
    const folder = folderWith({ 'a.json': text });
    const store = new ConversationStore(folder);
    expect(await store.list()).toMatchObject({
      rows: [],
      notices: [{ text: expect.stringMatching(/set aside as .*a\.json/) }],
    });
    await save(store, chatOf('a'));
    expect(contents(folder)).toContain(text);
  });

  it("leave a newer version's file alone, and report it", async () => {
    const folder = folderWith({ 'a.journal': '{"version":3}' });
    const store = new ConversationStore(folder);
    await save(store, chatOf('a'));
    expect(await store.list()).toMatchObject({
      rows: [{ title: 'a (copy)' }],
      notices: [{ text: expect.stringMatching(/newer/) }],
    });
    expect(fs.readFileSync(`${folder}/a.journal`, 'utf8')).toBe('{"version":3}');
  });

  it.each([
    ['ENOSPC', /is full/],
    ['EROFS', /Make it writable/],
  ])('lose nothing to %s, and are written once it is over', async (code, message) => {
    const folder = folderWith();
    const store = new ConversationStore(folder);
    const conversation = chatOf('a');
    await save(store, conversation);
    const before = contents(folder);
    for (const write of ['writeFile', 'appendFile'])
      vi.spyOn(fs.promises, write).mockRejectedValue(Object.assign(new Error(code), { code }));
    onTestFinished(() => vi.restoreAllMocks());
    conversation.turns.push(answered('More'));
    expect((await save(store, conversation, chatOf('b'))).failure).toMatch(message);
    expect(contents(folder)).toEqual(before);
    expect((await store.open('b')).turns).toHaveLength(1);
    vi.restoreAllMocks();
    expect(await store.flush()).toEqual({ copies: [] });
    expect((await new ConversationStore(folder).list()).rows.map(({ turns }) => turns)).toEqual([2, 1]);
  });

  it('stay, with the cause and the remedy, when one cannot be deleted', async () => {
    const store = new ConversationStore(folderWith());
    const conversation = chatOf('a');
    await save(store, conversation);
    const failing = vi.spyOn(fs.promises, 'unlink').mockRejectedValue(Object.assign(new Error(), { code: 'EROFS' }));
    onTestFinished(() => failing.mockRestore());
    await expect(store.delete(conversation)).rejects.toThrow(/not deleted.*Make it writable/);
    expect(await titles(store)).toEqual(['a']);
  });

  it('stay listed when the folder cannot be made', async () => {
    const store = new ConversationStore(`${folderWith({ taken: '' })}/taken/chats`);
    expect((await save(store, chatOf('a'))).failure).toContain('taken');
    expect(await titles(store)).toEqual(['a']);
  });

  it('keep the work of two windows that continue one at the same moment', async () => {
    const folder = folderWith();
    const windows = [new ConversationStore(folder), new ConversationStore(folder)];
    await save(windows[0], chatOf('a'));
    const opened = await Promise.all(windows.map((store) => store.open('a')));
    opened.forEach((conversation, n) => conversation.turns.push(answered(`Window ${n}`)));
    const results = await Promise.all(windows.map((store, n) => save(store, opened[n])));
    expect(results.flatMap(({ copies }) => copies)).toHaveLength(1);
    const later = new ConversationStore(folder);
    const stored = await Promise.all((await later.list()).rows.map(({ id }) => later.open(id)));
    expect(stored.map(({ turns }) => turns[1].text).sort()).toEqual(['Window 0', 'Window 1']);
  });

  it('are saved despite the lock of a window that died', async () => {
    const folder = folderWith({ 'a.json.lock/x': '' });
    fs.utimesSync(`${folder}/a.json.lock`, 1, 1);
    await save(new ConversationStore(folder), chatOf('a'));
    expect(fs.readdirSync(folder)).toEqual(['a.journal', 'a.row']);
  });

  it('with one title are told apart by @chat', async () => {
    const store = new ConversationStore(folderWith());
    await save(store, { ...chatOf('a', 'One', 1), title: 'Same' }, { ...chatOf('b', 'Two', 2), title: 'Same' });
    expect(await storedChats(store).titles()).toEqual(['Same (2)', 'Same']);
    expect(await storedChats(store).transcript('Same (2)')).toContain('Re Two');
  });
});

describe('pins', () => {
  const adding = (value) => (pins) => [...pins, { kind: 'file', value, readOnly: false }];

  it('are kept for each project, whichever window adds them', async () => {
    const folder = folderWith();
    await Promise.all(['a', 'b', 'c'].map((name) => new PinStore(folder).change('/one', adding(name))));
    expect((await new PinStore(folder).read('/one')).pins.map(({ value }) => value).sort()).toEqual(['a', 'b', 'c']);
    expect(await new PinStore(folder).read('/two')).toEqual({ pins: [], notices: [] });
  });

  it.each([
    ['damaged', '{"version":1', /set aside/],
    ['newer', '{"version":2}', /newer/],
  ])('never overwrite a %s file', async (_, text, message) => {
    const folder = folderWith({ 'pins.json': text });
    await new PinStore(folder).change('/one', adding('a')).catch(() => {});
    expect(contents(folder)).toContain(text);
    expect((await new PinStore(folder).read('/one')).notices[0].text).toMatch(message);
  });
});
