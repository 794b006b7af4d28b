import { expect, it } from 'vitest';
import { staleIn } from '../support/claims';
import { fixed } from '../support/context';
import { diskProject } from '../support/diskProject';

const CODE = {
  'src/fare.ts':
    'export function roundFare(cents) {}\nexport const mode = process.env.FARE_MODE;\nparse("--dry-run");\n',
  'src/jobs.ts': 'export class SyncJob {}\nexport function startRide() {}\nexport function endRide() {}\n',
  'cache.py': 'class RideCache:\n    def fetch_ride(self):\n        pass\n\nclass Rider(Model):\n    pass\n',
  'store.py': 'def get_ride():\n    pass\n',
  'src/cost.ts': 'function f() {\n  const tripCost = 1;\n}\n',
  'schema.prisma': 'model Ride {\n  message String\n}\n',
  'A.cs': 'namespace Acme.Core;\n',
  'config/load.go': 'package config\n\nfunc Load() {}\n',
};
const LATER = '// Was roundFare.\nexport function toWholeCents(cents) {}\nexport const mode = "flat";\n';

/** The rule was written for the first commit, and the second changed src/fare.ts. */
function changed(rule, more = {}) {
  const project = diskProject({ ...CODE, 'AGENTS.md': rule });
  project.commit();
  for (const [name, text] of Object.entries({ 'src/fare.ts': LATER, 'CHANGELOG.md': 'roundFare', ...more }))
    project.write(name, text);
  project.commit();
  return project;
}

it('a renamed function is stale though a comment, a changelog and a mock have it, and git gives the new name', async () => {
  const rule = 'Round with `roundFare()`.\n';
  const [found, ...others] = await staleIn(changed(rule, { 'test/a.test.ts': 'mock({\n  roundFare: fn(),\n});' }));
  expect([found.subject, others]).toEqual(['roundFare', []]);
  expect(found.message).toMatch(
    /^`roundFare` was removed from src\/fare.ts in [\da-f]{7}, today\. That commit added `toWholeCents`/,
  );
  expect([found.fixes[0].isCertain, fixed(rule, found.fixes[0])]).toEqual([true, 'Round with `toWholeCents()`.\n']);
});

it('each place of a certain rename is reported, so that all are corrected', async () => {
  const found = await staleIn(changed('```ts\nconst total = roundFare(3);\nroundFare(4);\n```'));
  expect(found.map(({ line }) => line)).toEqual([2, 3]);
});

it('a name of one word is stale if the project defined it', async () =>
  expect(await staleIn(changed('Call `Load()`.', { 'config/load.go': 'package config\n' }))).toMatchObject([
    { subject: 'Load' },
  ]));

it('a rename counts before it is committed', async () => {
  const project = diskProject({ ...CODE, 'AGENTS.md': 'Round with `roundFare()`.' });
  project.commit();
  project.write('src/fare.ts', LATER);
  expect((await staleIn(project))[0].message).toContain('not committed yet. They add `toWholeCents`');
});

it('a name that moved before it went is reported where it was last', async () => {
  const project = changed('Use `roundFare`.', { 'src/money.ts': 'export function roundFare(cents) {}\n' });
  expect(await staleIn(project)).toEqual([]);
  project.write('src/money.ts', '\n');
  project.commit();
  const [{ message, fixes }] = await staleIn(project);
  expect([message.includes('from src/money.ts'), fixes.some(({ isCertain }) => isCertain)]).toEqual([true, false]);
});

it.each([
  ['Run `FARE_MODE=flat npm start`.', 'FARE_MODE', 'was removed'],
  ['Pass `--dry-run` first.', 'dry-run', 'was removed'],
  ['```sh\nFARE_MODE=a start\nFARE_MODE=b start\n```', 'FARE_MODE', 'was removed'],
  ['Call `startRides()`.', 'startRides', 'defines `startRide`'],
  ['Read with `RideCache.get_ride`.', 'get_ride', '`RideCache`, in cache.py, has no `get_ride`'],
  [
    'In tests of this kind, use the mock\nrides to avoid calls:\n\n```go\nconfig.Reset()\n```',
    'Reset',
    'has no `Reset`',
  ],
  ['Call `config.Reset()`.', 'Reset', 'has no `Reset`'],
  ['Queue a `SyncRidesJob`.', 'SyncRidesJob', 'src/jobs.ts defines `SyncJob`'],
  ['Call `settleUp()` in `src/jobs.ts`.', 'settleUp', 'src/jobs.ts has no `settleUp`'],
  ['- `startRide`\n- `endRide`\n- `pauseMeter`', 'pauseMeter', 'defines 2 other names of this list'],
])('%j is false at %s', async (rule, subject, evidence) =>
  expect(await staleIn(changed(rule))).toMatchObject([{ subject, message: expect.stringContaining(evidence) }]),
);

it.each([
  'Use `toWholeCents`, `RideCache.fetch_ride()` and `config.Load`.',
  'Use `useLayoutEffect` and `Promise.allSettled()` and `String.trimStart()`.',
  'Save with `Rider.save_all()`.',
  'Never call `roundFare`. `FARE_MODE` was removed.',
  '## Removed\n\n- `roundFare`',
  'Name it `MySyncJob`. Create a `SyncRidesJob` for that.',
  '```ts\n// Bad\nroundFare(3);\n```',
  '```ts\nfunction roundFare() {}\nroundFare();\n```',
  '<!-- `roundFare` -->',
  'Call `render()`. The answer has `resolvedTripCost`.',
  '```ts\nreturn startRideCore();\n```',
  '- `mode`\n- `Rider`\n- `pauseMeter`',
  'Tests are in `Acme.Core.Tests`.',
])('%j is not refuted', async (rule) => expect(await staleIn(changed(rule))).toEqual([]));

it('nothing is told of a forbidden file', async () =>
  expect(await staleIn(changed('Round with `roundFare()`.', { '.hermesignore': 'fare.ts' }))).toEqual([]));
