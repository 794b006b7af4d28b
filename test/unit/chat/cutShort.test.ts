import { expect, it } from 'vitest';
import { cutShort } from '../../../src/backends/failures';
import { scriptedChat, textOfRequest } from './scriptedChat';

it.each([
  ['was cut short replaces nothing', cutShort('At the limit.'), 'failed', 'The whole answer'],
  ['came with another notice stands', { type: 'notice', text: 'By the way.' }, 'done', 'The gist'],
])('a summary that %s', async (_, notice, status, kept) => {
  const chat = scriptedChat();
  await chat.send('Explain', ['The whole answer']);
  expect((await chat.compact(['The gist', notice])).status).toBe(status);
  await chat.send('Go on');
  expect(textOfRequest(chat.requests.at(-1))).toContain(kept);
});
