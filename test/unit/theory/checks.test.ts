import fs from 'node:fs';
import { expect, it, vi } from 'vitest';
import { commitsSince } from '../../../src/core/theory/commitsSince';
import { loadProjectContext } from '../../../src/core/context/loader';
import { check } from '../../../src/core/operations/check';
import { asksForTheory, whyDue } from '../../../src/core/theory/due';
import { placed } from '../support/context';
import { diskProject } from '../support/diskProject';
import { memoryGate, ROOT } from '../support/memoryWorkspace';

it.each([
  ['1. [x] done', ['theory.log']],
  ['### Update 2026-03-01', ['theory.log']],
  ['- **March 3, 2026**: tried a cache', ['theory.log']],
  ['2026/03/01: tried a cache', ['theory.log']],
  ['The format changed on 2026-03-01, so old files differ.', []],
  ['```\n- [ ] an example\n```', []],
  ['A thought.\n'.repeat(200), []],
  ['A thought.\n'.repeat(201), ['theory.long']],
])('%.40j gives %j', async (text, codes) => {
  const problems = await check(memoryGate({ 'THEORY.MD': text }), { folder: ROOT });
  expect(problems.map(({ code }) => code)).toEqual(codes);
});

it('a theory is stale only where it names what git once tracked, and a check changes nothing that is sent', async () => {
  const theory = 'See `src/kept.ts`, `never/was.ts`, `a.b()` and `../x`.\nAlso `src/gone.ts:4`.\nAnd `old/`.';
  const project = diskProject({ 'THEORY.MD': theory, 'src/kept.ts': '', 'src/gone.ts': 'a', 'old/a.ts': 'b' });
  project.commit();
  project.git('rm', '-rq', 'src/gone.ts', 'old');
  const request = { folder: project.root };
  const { text } = await loadProjectContext(project.gate(), request);
  expect(placed(await check(project.gate(), request))).toEqual([
    'theory.stale THEORY.MD:2',
    'theory.stale THEORY.MD:3',
  ]);
  expect((await loadProjectContext(project.gate(), request)).text).toBe(text);
});

it('counts the commits to named files since the theory was committed', async () => {
  const project = diskProject({ 'THEORY.MD': 'See `a.ts`.', 'a.ts': '', 'b.ts': '' });
  project.commit();
  for (const [n, file] of ['a.ts', 'b.ts', 'a.ts'].entries()) {
    project.write(file, String(n));
    project.commit();
  }
  expect(await commitsSince(project.gate(), `${project.root}/THEORY.MD`, 'See `a.ts`.')).toBe(2);
  expect(
    await commitsSince(project.gate({ restricted: true }), `${project.root}/THEORY.MD`, 'See `a.ts`.'),
  ).toBeUndefined();
});

it("counting them runs none of the repository's programs, and counts from a later save", async () => {
  const project = diskProject({ 'THEORY.MD': 'See `a.ts`.', 'a.ts': '', '.gitattributes': '*.MD filter=odd' });
  project.commit();
  project.write('a.ts', 'new');
  vi.stubEnv('GIT_COMMITTER_DATE', '2020-01-01T00:00:00Z');
  project.commit();
  vi.unstubAllEnvs();
  project.git('config', 'filter.odd.clean', 'touch ran; cat');
  const file = `${project.root}/THEORY.MD`;
  fs.utimesSync(file, 1, 1);
  expect(await commitsSince(project.gate(), file, 'See `a.ts`.')).toBe(1);
  project.write('THEORY.MD', 'Now `a.ts`.');
  expect(await commitsSince(project.gate(), file, 'Now `a.ts`.')).toBe(0);
  expect(fs.existsSync(`${project.root}/ran`)).toBe(false);
});

const turn = (minute, more = {}) => ({
  startedAt: minute * 60_000,
  endedAt: minute * 60_000 + 20_000,
  steps: [],
  replyLength: 100,
  ...more,
});

it.each([
  ['one question', [turn(0)], false],
  ['one slow answer', [turn(0, { endedAt: 900_000 })], false],
  ['a one-line fix', [turn(0, { steps: ['investigate', 'change', 'verify'] })], false],
  [
    'a change that nobody looked at',
    [turn(0, { steps: ['investigate', 'investigate', 'investigate', 'change'] })],
    false,
  ],
  [
    'a loop over two turns',
    [turn(0, { steps: ['investigate', 'investigate', 'change'] }), turn(1, { steps: ['verify'] })],
    true,
  ],
  ['a completed plan', [turn(0, { completedPlan: true })], true],
  ['a commit message for a diff', [turn(0, { attachedDiff: true })], false],
  ['a review of a diff', [turn(0, { attachedDiff: true, replyLength: 2000 })], true],
  ['three questions over a day', [turn(0), turn(200), turn(400)], false],
  ['steady talk', [0, 2, 4, 6, 8, 10].map((minute) => turn(minute)), true],
])('after %s a rewrite is due: %#', (_, work, isDue) => expect(whyDue(work) !== undefined).toBe(isDue));

it.each([
  ['update the operating theory', true],
  ['Please rewrite THEORY.MD with what we found.', true],
  ['Update the theory module so that it compiles', false],
  ['update theory.ts', false],
  ['Write a theory about why this test is flaky', false],
  ['Create a theory: why does it hang?', false],
  ['Revise your theory with this log', false],
  ['write THEORY.MD', true],
  ['Update the theory @diff', true],
  ['How do I update the theory?', false],
])('%j asks for a rewrite: %s', (message, asks) => expect(asksForTheory(message)).toBe(asks));
