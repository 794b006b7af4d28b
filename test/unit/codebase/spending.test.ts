import { expect, it } from 'vitest';
import { rank } from '../../../src/core/codebase/answer';
import { JoinedCodebase } from '../../../src/core/codebase/joined';
import { leadsIn } from '../../../src/core/codebase/rendering/leads';
import { indexOf, shop } from './support';

const rows = (count, row) => Array.from({ length: count }, (_, n) => `${row(n)}\n`).join('');
const carrier = (n) => `def send_by_${n}(parcel):\n${rows(30, (step) => `    ship(parcel, stop_${step})`)}\n`;
const depot = {
  'label.py': `def print_parcel_label(parcel):\n${rows(8, () => '    print(parcel.label)')}`,
  ...Object.fromEntries(Array.from({ length: 18 }, (_, n) => [`c${n}.py`, rows(4, (at) => carrier(4 * n + at))])),
};
const QUESTION = 'ship a parcel';
const { map } = indexOf(depot);
const joined = new JoinedCodebase(
  ['a', 'b'].map((name) => ({
    root: `/${name}`,
    prefix: `${name}/`,
    codebase: { map: (request) => map(request.question, request) },
  })),
);

it('a clear answer takes little, and does not speak of more', async () => {
  const { text, excerpts } = await map('where is the label printed?');
  expect(excerpts).toEqual([{ path: 'label.py', start: 1, end: 9 }]);
  expect(text).not.toContain('tokens=');
});

it.each([
  ['one index', (tokens) => map(QUESTION, { tokens })],
  ['several', (tokens) => joined.map({ question: QUESTION, tokens })],
])('in %s, the budget that an answer suggests gives more', async (_, ask) => {
  const first = await ask(4096);
  const second = await ask(Number(/search again with tokens=(\d+)/.exec(first.text)[1]));
  expect(second.excerpts.length).toBeGreaterThan(first.excerpts.length);
  expect(second.text).toContain('tokens=16384');
});

it('a match without an excerpt is listed with its lines', async () => {
  const { text, excerpts, tokens } = await map(QUESTION);
  const [, path, start, end, name] = /^(\S+)\n {2}(\d+)-(\d+): (\w+)$/m.exec(text);
  expect(depot[path].split('\n')[start - 1]).toBe(`def ${name}(parcel):`);
  expect(end - start).toBe(30);
  expect(excerpts).not.toContainEqual(expect.objectContaining({ path, start: Number(start) }));
  expect(tokens).toBeLessThan(3000);
});

it("a tool's caller gets more names for fewer tokens, and as much as anyone for a report or a larger budget", async () => {
  const leadsOf = ({ text }) => text.match(/^ {2}\d+-\d+: /gm).length;
  const [whole, first] = [await map(QUESTION), await map(QUESTION, { canReadOn: true })];
  expect(first.excerpts[0]).toEqual(whole.excerpts[0]);
  expect(first.tokens).toBeLessThan(whole.tokens);
  expect(leadsOf(first)).toBeGreaterThan(leadsOf(whole));
  const report = `${QUESTION}\n${'The parcel stops. '.repeat(20)}`;
  expect(await map(report, { canReadOn: true })).toEqual(await map(report));
  expect(await map(QUESTION, { canReadOn: true, tokens: 8192 })).toEqual(await map(QUESTION, { tokens: 8192 }));
});

it('a budget that nobody chose is left to a report', async () => {
  const request = { tokens: 12_000, askedTokens: 4096 };
  expect(await map(QUESTION, request)).toEqual(await map(QUESTION));
  expect((await map(`${QUESTION}\n${'The parcel stops. '.repeat(20)}`, request)).tokens).toBeGreaterThan(8000);
});

it('says that nothing matches, and parses nothing for it', async () => {
  const { index, map } = indexOf(shop);
  const found = await map('xylophone');
  expect(found).toMatchObject({ text: expect.stringMatching(/^Nothing matches: .*\n$/), files: [], problems: [] });
  expect(index.files.filter(({ outline }) => outline)).toEqual([]);
  expect((await joined.map({ question: 'xylophone', tokens: 4096 })).text).toBe(found.text);
});

it.each([
  ['how do I ship banana bread?', true],
  ['ship a banana', true],
  ['print banana bread', true],
  ['¿cómo funciona la función print_parcel_label hoy en día, por favor?', false],
  ['print the label twice', false],
])('%j matches poorly: %s', async (question, isPoor) => {
  const { text, tokens } = await map(question);
  expect(text.startsWith('Nothing matches well')).toBe(isPoor);
  if (isPoor) expect(tokens).toBeLessThan(500);
});

it("a file that is named for the project's subject matches, though the question's verb is nowhere", async () => {
  const users = Array.from({ length: 9 }, (_, n) => [`use${n}.py`, 'print(fare(1))\n']);
  const project = indexOf({ 'fares.py': 'def fare(km):\n    return km * 2\n', ...Object.fromEntries(users) });
  const { text } = await project.map('how is a fare calculated?');
  expect(text).toContain('return km * 2');
  expect(text).not.toContain('Nothing matches');
});

it('names the part of a long definition that matches', async () => {
  const idle = rows(300, (step) => `    idle(step_${step})`);
  const { index, use } = indexOf({ 'run.py': `def run(order):\n${idle}    ship(parcel)\n${idle}` });
  const ranking = await use((source, job) => rank(index, { question: QUESTION }, source, job));
  const [[{ name, start, end }]] = leadsIn(ranking, 9, () => false).values();
  expect([name, start <= 302, end >= 302, end - start < 100]).toEqual(['run', true, true, true]);
});
