import { expect, it } from 'vitest';
import { choicesAfterMoves } from '../../../src/extension/workspace/storedChoices';
import { PinStore } from '../../../src/node/pinStore';
import { diskProject } from '../support/diskProject';

const MOVES = [{ from: '/p/api', to: '/p/server' }];

it('every choice follows a folder that is moved, and none follows its neighbour', () => {
  const choicesIn = (folder) => ({
    version: 1 as const,
    approved: [`${folder}/a.md`, '/p/api2'],
    switches: { [`${folder}/CLAUDE.md`]: false, '/p/api2/CLAUDE.md': false },
    loadAnyway: { [`${folder}/AGENTS.md`]: 'print' },
    commands: [{ line: 'make', folder }],
  });
  const before = choicesIn('/p/api');
  before.loadAnyway['/p/server/AGENTS.md'] = 'of a file that is gone';
  expect(choicesAfterMoves(before, MOVES)).toEqual(choicesIn('/p/server'));
});

it('pins follow too, and stay read-only', async () => {
  const pinsIn = (folder) => [
    { kind: 'file', value: `${folder}/a.py`, range: { start: 1, end: 2 }, readOnly: true },
    { kind: 'folder', value: folder, readOnly: false },
    { kind: 'web', value: '/p/api', readOnly: false },
  ];
  const store = new PinStore(diskProject({}, { repository: false }).root);
  await store.change('/p', () => pinsIn('/p/api'));
  await store.follow(MOVES);
  expect((await store.read('/p')).pins).toEqual(pinsIn('/p/server'));
});
