import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadTokenCounter, tokensOf } from '../../../src/core/base/tokens';
import { textOf } from '../../../src/core/model/sections';
import { mergeChanges } from '../../../src/core/base/merge';
import { theoryPartsOf, withParts } from '../../../src/core/theory/parts';
import { partsMostlyDropped, rewriteTheory } from '../../../src/core/theory/rewrite';
import { call } from '../chat/scriptedChat';
import { numberedLines } from '../support/context';

const count = await loadTokenCounter();
const skill = fs.readFileSync('media/skills/theorist/SKILL.md', 'utf8');
const [OLD, NEW] = ['We round each fare at once.', 'We round only the total, since errors add up.'];
const FILE = `# Theory\n\n## The problem\n\nRiders must pay what they were quoted.\n\n## The strategy\n\n${OLD}\n`;
const REVISED = FILE.replace(OLD, NEW);
const write = (parts) => call('write_theory', parts);
const GOOD = [write({ strategy: NEW })];

/** Each reply is a list of texts and calls. */
async function rewrite(replies, { window, takesTools = true, current = FILE, transcript = 'WORK' } = {}) {
  const requests = [];
  const ask = async (sections, replyTokens) => {
    expect(tokensOf(sections) + replyTokens).toBeLessThanOrEqual(window ?? 128_000);
    requests.push(sections.map(({ part }) => textOf(part)).join('\n'));
    const reply = replies[requests.length - 1] ?? ['NO CHANGE'];
    return reply.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part));
  };
  const model = { window, takesTools, hasSystemRole: true };
  const result = await rewriteTheory({ skill, current, transcript, occasion: 'ASKED', model, count, ask });
  return { ...result, file: await withParts(current, result.texts), requests };
}

it('one request holds the tool, the skill, the file and the work', async () => {
  expect((await rewrite([GOOD])).requests).toEqual([
    expect.stringMatching(/write_theory.*open_questions.*\n# Theorist[^]*We round[^]*WORK[^]*ASKED/),
  ]);
});

it.each([
  ['chatter and a fence', ['Sure!\n```md\n# Theory\nOther\n```', ...GOOD, 'Now run:\n```sh\ngit add THEORY.MD\n```']],
  ['its heading and Windows line ends', [write({ strategy: `## 3. Strategy\r\n\r\n${NEW}\r\n` })]],
  ['every field filled in', [write({ problem: '', discoveries: null, open_questions: ' ', strategy: NEW })]],
  ['a call for each part', [write({ problem: 'Riders must pay what they were quoted.' }), ...GOOD, ...GOOD]],
])('only the argument reaches the file from a reply with %s', async (_, reply) =>
  expect(await rewrite([reply])).toMatchObject({ file: REVISED, requests: [expect.anything()] }),
);

it.each([
  '[unchanged]',
  '(Unchanged from the previous version.)',
  '[the remaining sections are unchanged]',
  'Same as before.',
  '## The problem\n\n*No changes.*',
  '<!-- keep existing text -->',
  'N/A',
  '...',
])('a part given as %j stays as it is', async (problem) =>
  expect(await rewrite([[write({ problem, strategy: NEW })]])).toMatchObject({ file: REVISED, faults: [] }),
);

it.each([[[write({})]], [[{ ...write({}), input: '' }]], [['**No change.**']], [['It all holds.\n\nNO CHANGE']]])(
  '%j changes nothing',
  async (reply) =>
    expect(await rewrite([reply])).toMatchObject({ file: FILE, faults: [], requests: [expect.anything()] }),
);

const strategy = (text) => [write({ strategy: text })];
it.each([
  ['did not call', [`Here it is:\n\n<theory>\n${REVISED}</theory>`]],
  ['did not call', [call('update_theory', { reason: NEW })]],
  ['JSON', [{ ...write({}), input: '{"strategy": "We round only the' }]],
  ['not "content"', [write({ content: REVISED })]],
  ['a string', strategy([NEW])],
  ['two versions', [...GOOD, 'Or, better:', ...strategy(`${NEW} Or not.`)]],
  ['placeholder', strategy(`${NEW}\n\n[the remaining paragraphs are unchanged]`)],
  ['placeholder', strategy(`${NEW} [… existing reasons about taxes …] That is all.`)],
  ['placeholder', strategy(`${NEW} The rest of this section remains the same.`)],
  ['placeholder', strategy(`${NEW}\n\n...`)],
  ['placeholder', strategy('(Dieser Abschnitt bleibt wie bisher)')],
  ['too little', strategy('Unverändert')],
  ['prose alone', strategy(REVISED)],
  ['prose alone', strategy(`${NEW}\n\n---\n\nLet me know what you think!`)],
  ['prose alone', strategy(`${NEW}\n\n\`\`\`sh\nnpm test`)],
  ['prose alone', strategy(`\`\`\`markdown\n${NEW}\n\`\`\``)],
  ['escaped twice', strategy(`${NEW}\\n\\n${NEW}`)],
  ['checkbox', strategy(`${NEW}\n- [ ] task`)],
  ['dated entry', strategy(`${NEW}\n\n2026-01-02: done`)],
  ['203 lines', strategy(numberedLines('Long', 195))],
  ['marker', strategy(`${NEW} Key [REDACTED secret]`)],
])('a faulty draft goes back once, and is never taken: %s (%#)', async (fault, bad) => {
  const mended = await rewrite([bad, GOOD]);
  expect([mended.file, mended.requests[1].split('was refused')[1]]).toEqual([REVISED, expect.stringContaining(fault)]);
  const stubborn = await rewrite([bad, bad, GOOD]);
  expect([stubborn.file, stubborn.faults.join(), stubborn.requests.length]).toEqual([
    FILE,
    expect.stringContaining(fault),
    2,
  ]);
});

it.each([
  `${NEW} The quote stays unchanged (the same for all riders), as [the original report](a.md) asks.`,
  `${NEW}\n\n\`\`\`sh\n# The problem\n...\n\`\`\``,
  `${NEW}\n\n### Taxes\n\nThey are added to \`parts[rest]\` last.`,
])('real prose is taken: %j', async (text) =>
  expect((await rewrite([strategy(text)])).file).toBe(FILE.replace(OLD, text)),
);

it.each([
  ['a header and an introduction', `---\nowner: me\n---\n\nRead this first.\n\n${FILE}`],
  ['a section with a checkbox', `${FILE}\n## My notes\n\n- [ ] Ask finance\n`],
  ['a subsection', `${FILE}\n### My notes\n\nAsk finance.\n`],
  ["a part's name in a section of their own", `## Notes\n\n### Strategy\n\nMine.\n\n${FILE}`],
  ['a footer', `${FILE}\n---\n\nAsk finance.`],
  ['a comment', `${FILE}\n<!-- Ask\nfinance -->\n`],
  ['a heading in a fence', `\`\`\`\n## The strategy\n\`\`\`\n\n${FILE}`],
  ['headings in their own style', `# Operating theory\n\n**3. Strategy: rounding**\n---\n${OLD}\n\nMine\n---\n`],
])("the user's own text survives: %s", async (_, current) =>
  expect((await rewrite([GOOD], { current })).file).toBe(current.replace(OLD, NEW)),
);

it('a new part takes its place in the order, and a file without parts keeps its text', async () => {
  const parts = { open_questions: 'Q', operating_theory: 'T' };
  expect(await withParts(`${FILE}\n## Mine\n`, parts)).toBe(
    `${FILE.replace('## The strategy', '## The operating theory\n\nT\n\n$&')}\n## Open questions\n\nQ\n\n## Mine\n`,
  );
  expect(await withParts('Mine', { problem: 'P' })).toBe('Mine\n\n## The problem\n\nP\n');
});

it('whatever parts are written in whatever order, each reads back and no line of the user is lost', () => {
  const names = ['problem', 'operating_theory', 'strategy', 'discoveries', 'open_questions'];
  const own = fc.constantFrom('', 'MINE', '# MINE\n', '## MINE\n\nMINE\n', '\n---\nMINE\n', '<!-- MINE -->\n');
  const text = fc.constantFrom('One.', 'Two.\n\nThree.', 'A list:\n\n- a\n- b');
  const drafts = fc.array(fc.dictionary(fc.constantFrom(...names), text, { minKeys: 1 }), {
    minLength: 1,
    maxLength: 3,
  });
  const holds = async (above, below, hasParts, steps) => {
    const start = `${above}\n\n${hasParts ? FILE : ''}\n${below === 'MINE' ? '' : below}`;
    let file = start;
    for (const parts of steps) file = await withParts(file, parts);
    expect(await theoryPartsOf(file)).toEqual(Object.assign(await theoryPartsOf(start), ...steps));
    expect(file.split('MINE').length).toBe(start.split('MINE').length);
  };
  return fc.assert(fc.asyncProperty(own, own, fc.boolean(), drafts, holds), { numRuns: 500 });
});

it.each([
  ['a quarter of it', numberedLines('Good', 2), ['The strategy']],
  ['other words at the same length', 'Quite another matter altogether. '.repeat(8), ['The strategy']],
  ['a rewording', numberedLines('Good', 8).replaceAll('says', 'tells'), []],
  ['an addition', numberedLines('Good', 40), []],
])('a part that becomes %s is mostly dropped in: %#', async (_, text, titles) =>
  expect(await partsMostlyDropped(FILE.replace(OLD, numberedLines('Good', 8)), FILE.replace(OLD, text))).toEqual(
    titles,
  ),
);

it('a model without tools is asked for each part', async () => {
  const replies = [['[unchanged]'], ['I see nothing new.\nNO CHANGE'], [`## The strategy\n\n${NEW}`]];
  const { file, requests } = await rewrite(replies, { takesTools: false });
  expect([file, requests.length, requests.join().includes('write_theory')]).toEqual([REVISED, 5, false]);
  expect(requests[2]).toContain('the part "The strategy"');
});

it('in a small window every line of the parts and of the work is read, and a part that is too long stays', async () => {
  const texts = {
    problem: numberedLines('A', 60),
    strategy: numberedLines('B', 60),
    discoveries: numberedLines('C', 60),
  };
  const current = await withParts('', { ...texts, open_questions: 'It is long. '.repeat(400).trim() });
  const transcript = numberedLines('Work', 500);
  const { file, requests, tooLong } = await rewrite([[write({})], [write({})], GOOD], {
    window: 4000,
    current,
    transcript,
  });
  expect([file, tooLong]).toEqual([current.replace(texts.strategy, NEW), ['Open questions']]);
  for (const line of [...Object.values(texts), transcript].join('\n').split('\n'))
    expect(requests.join()).toContain(line);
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
  return fc.assert(fc.asyncProperty(edits, edits, holds), { numRuns: 500 });
});
