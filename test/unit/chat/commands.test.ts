import { describe, expect, it } from 'vitest';
import { hold } from '../../support/modelServer';
import { scriptedChat, textOfRequest, withAgent } from './scriptedChat';

const returned = ({ updates }) => updates.filter(({ type }) => type === 'restoreDraft').map(({ text }) => text);

it('an unknown command is explained and kept, and a path is a message', async () => {
  const chat = scriptedChat({ '/tmp/a': '' });
  await chat.send('/compcat now');
  expect(chat.output).toMatchObject({ isError: true, markdown: expect.stringContaining('Did you mean `/compact`?') });
  await chat.send('/help');
  expect(chat.output.markdown).toContain('/project [reload]');
  for (const text of ['/usr/bin is odd', '/tmp is full']) await chat.send(text);
  expect([returned(chat), chat.requests.length]).toEqual([['/compcat now'], 2]);
});

it('a command that is written out comes before a longer one', async () => {
  const chat = scriptedChat({ '.claude/commands/fix-all.md': 'A', '.claude/commands/fix.md': 'B' });
  expect((await chat.chat.commands.complete('/fix', 4)).items.map(({ label }) => label)).toEqual(['/fix', '/fix-all']);
});

it('/new in mid-stream stops the reply, and the next request holds nothing of it', async () => {
  const chat = scriptedChat();
  const old = chat.conversation;
  chat.editor.presses = ['Stop and Leave'];
  await chat.send('Old question', ['Old reply', () => chat.handle({ type: 'send', text: '/new' }), ' and more']);
  await chat.send('New question');
  expect(old.turns).toMatchObject([{ status: 'stopped', reply: [{ text: 'Old reply' }] }]);
  expect(textOfRequest(chat.requests[1])).not.toContain('Old');
});

describe('while an agent starts', () => {
  function starting() {
    const chat = scriptedChat({ 'a.ts': '' });
    const { wait, release } = hold();
    withAgent(chat, { started: wait });
    return { chat, release };
  }

  it('our commands complete and run', async () => {
    const { chat } = starting();
    expect((await chat.chat.commands.complete('/he', 3)).items).toMatchObject([{ label: '/help' }]);
    for (const text of ['/help', '/add a.ts', '/drop', '/new']) await chat.send(text);
    expect([returned(chat), chat.requests]).toEqual([[], []]);
  });

  it.each(['/reset', '/compact'])('%s waits for it, and its commands win from then on', async (text) => {
    const { chat, release } = starting();
    const sending = chat.send(text);
    release();
    await sending;
    await chat.send('/help');
    expect(chat.requests.map((request) => textOfRequest(request).trim())).toEqual([text, '/help']);
  });
});
