import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadTokenCounter, tokensOf } from '../../../src/core/base/tokens';
import { textOf } from '../../../src/core/model/sections';
import { draftInReply } from '../../../src/core/theory/draftInReply';
import { mergeChanges } from '../../../src/core/base/merge';
import { dropsMost, rewriteTheory } from '../../../src/core/theory/rewrite';
import { tagged } from '../chat/scriptedChat';
import { numberedLines } from '../support/context';

const count = await loadTokenCounter();
const skill = fs.readFileSync('media/skills/theorist/SKILL.md', 'utf8');
const GOOD = `# Theory\n\n${numberedLines('Good', 8)}\n`;

async function rewrite(replies, { window, ...job } = {}) {
  const requests = [];
  const ask = async (sections, replyTokens) => {
    expect(tokensOf(sections) + replyTokens).toBeLessThanOrEqual(window ?? 128_000);
    requests.push(sections.map(({ part }) => textOf(part)).join('\n'));
    return replies[requests.length - 1] ?? 'NO CHANGE';
  };
  const model = { window, hasSystemRole: true };
  const result = await rewriteTheory({
    skill,
    current: 'OLD',
    transcript: 'WORK',
    occasion: 'ASKED',
    model,
    count,
    ask,
    ...job,
  });
  return { result, requests };
}

it('one request holds the skill, the file and the work, and a fenced reply is unwrapped', async () => {
  const { result, requests } = await rewrite([`Here it is:\n\n\`\`\`markdown\n${GOOD}\`\`\``]);
  expect(result).toEqual({ outcome: 'draft', text: GOOD });
  expect(requests).toEqual([expect.stringMatching(/^# Theorist[^]*OLD[^]*WORK[^]*ASKED/)]);
});

it.each([
  ['a header is dropped', '---\ntitle: Theory\n---\n\n', ''],
  ['prose between rules is kept', '---\nIn short.\n---\n\n', '---\nIn short.\n---\n\n'],
])('at the start of a reply, %s', async (_, start, kept) =>
  expect((await rewrite([tagged(start + GOOD)])).result).toEqual({ outcome: 'draft', text: kept + GOOD }),
);

const EXAMPLE = `${GOOD}\n\`\`\`sh\nnpm test\n\`\`\`\n`;
it.each([
  ['a greeting and a sign-off', `Sure! Here it is.\n\n${tagged(GOOD)}\n\nLet me know what you think.`, GOOD],
  ['the same around a fence', `Sure!\n\n\`\`\`md\n${GOOD}\`\`\`\n\nAnything else?`, GOOD],
  ['a fence inside the tags', tagged(`\`\`\`markdown\n${GOOD}\`\`\``), GOOD],
  ['tags inside a fence', `\`\`\`\n${tagged(GOOD)}\n\`\`\``, GOOD],
  ['a code example', tagged(EXAMPLE), EXAMPLE],
  ['a code example in a fence', `\`\`\`markdown\n${EXAMPLE}\`\`\``, EXAMPLE],
  ['Windows line ends', tagged(GOOD).replaceAll('\n', '\r\n'), GOOD],
  ['the verdict as words of the theory', tagged(`${GOOD}NO CHANGE is made.\n`), `${GOOD}NO CHANGE is made.\n`],
])('the draft is found in a reply with %s', async (_, reply, text) =>
  expect(await draftInReply(reply)).toEqual({ text }),
);

it.each([
  '**No change.**',
  `I read the work against the file.\n\n${numberedLines('Reason', 12)}\n\nNO CHANGE`,
  `# Review\n\n${numberedLines('Reason', 12)}\n\nSo my answer is NO CHANGE.`,
  tagged('NO CHANGE'),
  `It says:\n\n\`\`\`md\n${GOOD}\`\`\`\n\nNo change.`,
])('"no change" is an answer, however it is put: %#', async (reply) =>
  expect((await rewrite([reply])).result).toEqual({ outcome: 'unchanged' }),
);

it.each([`Hello!\n\n${GOOD}\nBye.`, EXAMPLE, `${tagged(GOOD)}\nOr:\n${tagged(GOOD)}`, `<theory>\n${GOOD}`])(
  'a reply that does not mark off one draft goes back, and is never taken as the file: %#',
  async (reply) => {
    expect((await rewrite([reply, tagged(GOOD)])).result.text).toBe(GOOD);
    expect((await rewrite([reply, reply])).result).toEqual({
      outcome: 'rejected',
      faults: [expect.stringContaining('<theory>')],
    });
  },
);

it.each([
  ['a quarter of it', numberedLines('Good', 2), true],
  ['other words at the same length', 'Quite another matter altogether. '.repeat(8), true],
  ['a rewording', GOOD.replaceAll('says', 'tells'), false],
  ['an addition', GOOD + numberedLines('More', 40), false],
])('a draft that is %s drops most of the file: %#', (_, draft, drops) => expect(dropsMost(GOOD, draft)).toBe(drops));

it.each([
  [`${GOOD}- [ ] task`, 'checkbox'],
  [`${GOOD}## 2026-01-02`, 'dated entry'],
  [numberedLines('Long', 201), '201 lines'],
  ['# Theory\n\n## The problem\n\nTBD\n', 'skeleton'],
  [`${GOOD}key [REDACTED secret]`, 'marker'],
])('a faulty draft goes back once: %#', async (bad, fault) => {
  const mended = await rewrite([bad, GOOD].map(tagged));
  expect([mended.result.text, mended.requests[1]]).toEqual([GOOD, expect.stringContaining(fault)]);
  const stubborn = await rewrite([bad, bad, GOOD].map(tagged));
  expect([stubborn.result.outcome, stubborn.requests.length]).toEqual(['rejected', 2]);
});

it('in a small window every line of the file and of the work is read, and unchanged parts stay whole', async () => {
  const parts = ['A', 'B', 'C'].map((name) => `## ${name}\n${numberedLines(name, 60)}\n\n`);
  const transcript = numberedLines('Work', 500);
  const { result, requests } = await rewrite(['NO CHANGE', tagged('## B\nNEW')], {
    window: 4000,
    current: parts.join(''),
    transcript,
  });
  expect(result).toEqual({ outcome: 'draft', text: `${parts[0]}## B\nNEW\n\n${parts[2]}` });
  for (const line of `${parts.join('')}${transcript}`.split('\n')) expect(requests.join()).toContain(line);
});

const asLines = (words) => words.replaceAll(' ', '\n') + '\n';
it.each([
  ['a b c d MINE', 'a NEW c d MINE', 0],
  ['a b d', 'a NEW d', 0],
  ['a b MINE c d', 'a NEW MINE c d', 0],
  ['a MINE b c d', 'a MINE NEW c d', 0],
  ['MINE b c d', 'MINE NEW c d', 0],
  ['a NEW c MINE', 'a NEW c MINE', 0],
  ['a MINE c d', 'a MINE c d', 1],
  ['a c d', 'a c d', 1],
])('"a b c d", rewritten to "a NEW c d" and edited to %j, gives %j', async (users, text, conflicts) =>
  expect(await mergeChanges(...['a b c d', 'a NEW c d', users].map(asLines))).toMatchObject({
    text: asLines(text),
    conflicts,
  }),
);

it('a merge keeps every line that the user added, and offers every line that the draft added', () => {
  const base = Array.from({ length: 8 }, (_, n) => `old${n}`);
  const edits = fc.array(fc.constantFrom('keep', 'keep', 'drop', 'reword', 'add'), { minLength: 8, maxLength: 8 });
  const apply = (steps, who) =>
    base.flatMap((line, n) => ({ keep: [line], drop: [], reword: [who + n], add: [line, who + n] })[steps[n]]);
  const join = (lines) => lines.map((line) => `${line}\n`).join('');
  const holds = async (drafted, edited) => {
    const [draft, users] = [apply(drafted, 'draft'), apply(edited, 'user')];
    const { text, alternative, conflicts } = await mergeChanges(join(base), join(draft), join(users));
    expect(text.match(/user\d/g) ?? []).toEqual(users.filter((line) => line.startsWith('user')));
    expect(alternative.match(/draft\d/g) ?? []).toEqual(draft.filter((line) => line.startsWith('draft')));
    expect(text === alternative).toBe(conflicts === 0);
    for (const line of base) if (draft.includes(line) && users.includes(line)) expect(text).toContain(line);
  };
  return fc.assert(fc.asyncProperty(edits, edits, holds), { seed: 20260101, numRuns: 500 });
});
