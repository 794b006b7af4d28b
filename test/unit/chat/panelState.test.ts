import { expect, it } from 'vitest';
import { rowOf } from '../../../src/node/conversationFiles';
import { shortLabel } from '../../../webview/controls/chipLabel';
import { age, repeatedTitles, rowsMatching } from '../../../webview/history/rows';
import { initialState, reduce } from '../../../webview/state';
import { scriptedChat } from './scriptedChat';

const after = (...actions) => actions.reduce(reduce, initialState);
const turn = (id, text = 'Hi') => ({ id, text, chips: [], notices: [], reply: [], status: 'done' });
const conversation = (...turns) => ({ type: 'conversation', id: 'c', title: 'Hi', turns });
const history = (open, ...rows) => ({ type: 'history', open, rows, notices: [] });

it('a conversation that is sent again keeps the turns that did not change', () => {
  const [first, edited] = [turn('a'), turn('b', 'Edited')];
  const { turns } = after(conversation(first, turn('b')), conversation(turn('a'), edited));
  expect(turns[0]).toBe(first);
  expect(turns[1]).toBe(edited);
});

it('a refreshed history changes an open list, and does not open a closed one', () => {
  expect(after(history(true, 'a'), history(false, 'b')).history.rows).toEqual(['b']);
  expect(after(history(true, 'a'), { type: 'closeHistory' }, history(false, 'b')).history).toBeUndefined();
});

it('text added from the editor closes the history', () => {
  expect(after(history(true), { type: 'addToDraft', text: '@a.ts' }).history).toBeUndefined();
});

it.each([
  ['', ['Résumé parser', 'Fare (v2)']],
  ['PARSER resume ', ['Résumé parser']],
  ['(v', ['Fare (v2)']],
  ['fare parser', []],
])('the filter "%s" leaves %j', (filter, titles) => {
  const rows = [{ title: 'Résumé parser' }, { title: 'Fare (v2)' }];
  expect(rowsMatching(rows, filter).map(({ title }) => title)).toEqual(titles);
});

it.each([
  [-5, 'just now'],
  [59, '59 min ago'],
  [60, '1 h ago'],
  [24 * 60, '1 day ago'],
  [7 * 24 * 60, 'Mar 3, 2026'],
])('%i minutes ago reads "%s"', (minutes, words) => {
  const now = new Date(2026, 2, 10, 12).getTime();
  expect(age(now - minutes * 60_000, now)).toBe(words);
});

it('chats of one title are told apart by their last message, or their only reply', async () => {
  const chat = scriptedChat();
  const rows = [];
  for (const texts of [['Why?'], ['Why?', 'And\nthen?'], ['How?']]) {
    await chat.send('/new');
    for (const text of texts) await chat.send(text, ['Because.']);
    rows.push(rowOf(chat.conversation));
  }
  expect([...repeatedTitles(rows)]).toEqual(['Why?']);
  expect(rows.map(({ latest }) => latest)).toEqual(['Because.', 'And then?', 'Because.']);
});

it.each([
  ['@adapters.py', 'adapters.py'],
  ['@adapters.py:1-2', 'adapters.py:1-2'],
  ['@file:src/(old)/adapters.py#L2', 'adapters.py#L2'],
  ['@file:"it\'s (1).md":2', "it's (1).md:2"],
  ["@src/it's\\ (1).md", "it's (1).md"],
  ['@folder:src/(old)/', '(old)/'],
  ['@outline:src/(old)/adapters.py:1-2', '@outline:adapters.py:1-2'],
  ['@tests:adapters.py', '@tests:adapters.py'],
  ['@uses:Cart.total', '@uses:Cart.total'],
  ['@url:"https://example.com/a b"', 'example.com/a b'],
  ['@web:"trams (old)"', 'trams (old)'],
  ['@web', '@web'],
  ['@diff', '@diff'],
])('the chip of %s reads %s', async (text, name) => {
  const chat = scriptedChat({ 'src/(old)/adapters.py': 'a\nb\n', "src/it's (1).md": 'a\nb\n' });
  expect((await chat.send(text)).attachments.map(shortLabel)).toEqual([name]);
});
