import { expect, it } from 'vitest';
import { citedFiles } from '../../../src/core/references/citedFiles';
import { parseBlocks } from '../../../webview/markdown/blocks';
import { citations } from '../../../webview/markdown/targets';
import { ROOT } from '../support/memoryWorkspace';
import { scriptedChat } from './scriptedChat';

const names = ['app/signals.py', 'app/my_signals.py', 'a/json/x.py', 'b/json/x.py', 'top.py', 'a/top.py', 'a/.env'];
const hostWith = (inPlay = []) => ({
  ...scriptedChat(Object.fromEntries(names.map((name) => [name, 'x\n']))).host,
  filesInPlay: inPlay.map((name) => `${ROOT}/${name}`),
});

it.each([
  ['signals.py', [], ['app/signals.py']],
  ['top.py', ['a/top.py'], ['top.py']],
  ['json\\x.py', [], ['a/json/x.py', 'b/json/x.py']],
  ['./x.py', ['b/json/x.py'], ['b/json/x.py']],
])('%s, with %j in play, is %j', async (written, inPlay, expected) => {
  const found = await citedFiles(written, hostWith(inPlay));
  expect(found.map(({ realPath }) => realPath.slice(ROOT.length + 1))).toEqual(expected);
});

it.each([
  ['gnals.py', /not in this project/],
  ['a/.env', /^a\/\.env (?!is not in)/],
  ['../outside.py', /outside the project/],
])('%s is refused', (written, message) => expect(citedFiles(written, hostWith())).rejects.toThrow(message));

it.each([
  ['See json/__init__.py:12.', ['json/__init__.py:12'], []],
  ['__init__.py:3 and src/__tests__/a.ts:4', ['__init__.py:3', 'src/__tests__/a.ts:4'], []],
  ['json\\__init__.py:12', ['json\\__init__.py:12'], []],
  ['pkg/_a.py:1 or b_ then', ['pkg/_a.py:1'], []],
  ['**json/__init__.py:12**', ['json/__init__.py:12'], ['strong']],
  ['__Note__. _See a.py:3_ and __b.py:4__', ['a.py:3', 'b.py:4'], ['strong', 'em', 'strong']],
])('%s links %j', (text, links, emphasis) => {
  const tokens = parseBlocks(text)[0].tokens[1].children;
  const pieces = tokens.flatMap(({ content }) => citations(content));
  expect(pieces.filter(({ target }) => target).map((piece) => piece.text)).toEqual(links);
  expect(tokens.filter(({ nesting }) => nesting === 1).map(({ tag }) => tag)).toEqual(emphasis);
});
