import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { JoinedCodebase } from '../../../src/core/codebase/joined';

it.each([
  ['a map', (joined) => joined.map({ question: 'fares', tokens: 4096 })],
  ['a symbol', (joined) => joined.findSymbol('fares')],
])('thirty repositories are all asked for %s, a few at a time', async (_, ask) => {
  let [running, most, asked] = [0, 0, 0];
  const answering = (answer) => async () => {
    most = Math.max(most, ++running);
    await setImmediate();
    running--;
    asked++;
    return answer;
  };
  const codebase = {
    map: answering({ text: '', tokens: 0, files: [], shown: [], excerpts: [], problems: [] }),
    findSymbol: answering([]),
  };
  await ask(new JoinedCodebase(Array.from({ length: 30 }, (_, n) => ({ root: `/r${n}`, prefix: `r${n}/`, codebase }))));
  expect({ most, asked }).toEqual({ most: 3, asked: 30 });
});
