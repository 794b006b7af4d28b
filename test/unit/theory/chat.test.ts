import { expect, it } from 'vitest';
import { cutShort } from '../../../src/backends/failures';
import { call, scriptedChat, textOfRequest, withAgent } from '../chat/scriptedChat';

const THEORY = `# The problem

Riders must be charged exactly what they were quoted, however the ride is split up or refunded later.

# The operating theory

Money is kept in whole cents, because fractions drifted.

# Open questions

Nobody knows yet how refunds should round.
`;
const REVISED = THEORY.replace('fractions drifted', 'floats cannot hold a tenth');

/** The call that turns THEORY into `text`. */
function drafted(text) {
  const [, problem, operating_theory, open_questions] = text.split(/^# .*/m);
  return call('write_theory', { problem, operating_theory, open_questions });
}

const chatWith = (theory = 'propose') =>
  scriptedChat({ 'THEORY.MD': THEORY, 'a.ts': 'one' }, { window: 16_000, takesTools: true }, { theory });
const theoryOf = async ({ host }) => (await host.gate.read('/project/THEORY.MD')).text;
const kindsOf = ({ conversation }) =>
  conversation.turns
    .map(({ theory, summarizes }) => (theory ? 'rewrite' : summarizes ? 'summary' : 'message'))
    .join(' ');

function answer(chat, optionId) {
  const turn = chat.conversation.turns.find(({ theory }) => theory?.proposal);
  return chat.handle({ type: 'answer', turnId: turn.id, promptId: turn.reply.at(-1).id, optionId });
}

async function talkAtLength(chat, repeats) {
  for (const turn of [1, 2, 3]) await chat.send(`Question ${turn}`, [`Finding ${turn} holds. `.repeat(repeats)]);
}

const look = [call('read_file', { path: 'a.ts' })];
const edit = [call('edit_file', { path: 'a.ts', old_text: 'one', new_text: 'two' })];
it.each([
  ['a short answer', [['Yes']], 'message summary'],
  ['update_theory', [[call('update_theory', { reason: 'Cents' })]], 'message rewrite | summary'],
  ['reading, editing and reading again', [look, look, edit, look], 'message rewrite | summary'],
  ['much reading alone', [look, look, look, look], 'message | rewrite summary'],
])('after %s, a rewrite comes at once, before /compact or never', async (_, replies, expected) => {
  const chat = chatWith();
  await chat.send('Work', replies);
  expect(kindsOf(chat)).toBe(expected.includes('|') ? expected.split(' |')[0] : 'message');
  await chat.compact();
  expect(kindsOf(chat)).toBe(expected.replace(' |', ''));
});

it('an edit that the user makes while a proposal waits survives', async () => {
  const chat = chatWith();
  await chat.send('Please update the operating theory', [drafted(REVISED)]);
  chat.workspace.write('THEORY.MD', THEORY.replace('Nobody knows', 'Finance does not know'));
  await answer(chat, 'accept');
  expect(await theoryOf(chat)).toBe(REVISED.replace('Nobody knows', 'Finance does not know'));
});

it('a rewrite comes before /compact, and its proposal can be accepted after a reload', async () => {
  const chat = chatWith();
  await talkAtLength(chat, 60);
  await chat.compact([[drafted(REVISED)], ['The summary.']]);
  expect(textOfRequest(chat.requests[3])).toMatch(/# Theorist[^]*Finding 1/);
  expect(textOfRequest(chat.requests[4])).toContain('Summarize a conversation');
  await chat.reload();
  expect(await theoryOf(chat)).toBe(THEORY);
  await answer(chat, 'accept');
  expect(await theoryOf(chat)).toBe(REVISED);
});

it('a rewrite draws on turns before they are left out, and the message gets what it wrote', async () => {
  const chat = chatWith('auto');
  await talkAtLength(chat, 1000);
  await chat.send('Go on', [[drafted(REVISED)], [call('write_theory', {})], ['Done']]);
  expect(textOfRequest(chat.requests[3])).toMatch(/# Theorist[^]*Finding 1/);
  const last = textOfRequest(chat.requests.at(-1));
  expect(last).toMatch(/floats cannot hold[^]*Go on$/);
  expect(last).not.toContain('Finding 1');
});

it('Stop during that rewrite sends nothing more, and keeps the message for a retry', async () => {
  const chat = chatWith();
  await talkAtLength(chat, 1000);
  const turn = await chat.send('Go on', ['Half', ({ abort }) => abort()]);
  expect([turn.text, turn.status, turn.sent, chat.requests.length]).toEqual(['Go on', 'stopped', undefined, 4]);
  expect((await chat.retry(turn)).status).toBe('done');
  expect(kindsOf(chat)).toBe('message message message rewrite message');
});

it('under auto, a model that explains why nothing changes writes nothing', async () => {
  const chat = chatWith('auto');
  await chat.send('/theory', [`I compared the work with the file.\n\n${'It still holds.\n'.repeat(12)}\nNO CHANGE`]);
  expect([await theoryOf(chat), chat.requests.length]).toEqual([THEORY, 1]);
});

it('under auto, a draft that drops most of the file waits for an answer', async () => {
  const chat = chatWith('auto');
  const long = THEORY + 'Every ride is priced once, before it starts.\n'.repeat(20);
  chat.workspace.write('THEORY.MD', long);
  await chat.send('/theory', [drafted(REVISED)]);
  expect(await theoryOf(chat)).toBe(long);
  expect(chat.conversation.turns[0].reply.at(-1).detail).toContain('drops most');
  await answer(chat, 'accept');
  expect(await theoryOf(chat)).toBe(REVISED);
});

it.each([
  ['a cut-off call', [cutShort('At the limit.', [call('write_theory', {})])]],
  ['a whole call in a reply that was cut off', [drafted(REVISED), cutShort('At the limit.')]],
  ['a draft in prose', [`Sure!\n\n\`\`\`markdown\n${REVISED}\`\`\``]],
])('under auto, %s writes nothing, and the turn says so', async (_, reply) => {
  const chat = chatWith('auto');
  const { failure } = await chat.send('/theory', reply);
  expect([await theoryOf(chat), failure.message]).toEqual([THEORY, expect.stringContaining('THEORY.MD is unchanged')]);
});

it("a secret in the user's own section is neither sent nor lost", async () => {
  const chat = chatWith('auto');
  const own = '\n# Mine\n\nDB_PASSWORD=r4nd0mV4lue\n';
  chat.workspace.write('THEORY.MD', THEORY + own);
  await chat.send('/theory', [drafted(REVISED)]);
  expect((await chat.host.gate.readUnredacted('/project/THEORY.MD')).text).toBe(REVISED + own);
  expect(JSON.stringify(chat.requests)).not.toContain('r4nd0mV4lue');
});

it.each([
  ['is known to take no tools', false, []],
  ['turns out to take none', true, [[{ type: 'notice', text: 'No tools.', dropsTools: true }, 'Hm.']]],
])('under auto, the draft of a model that %s is a proposal', async (_, takesTools, first) => {
  const chat = chatWith('auto');
  chat.model.takesTools = takesTools;
  const part = 'Money is kept in whole cents, because floats cannot hold a tenth.';
  await chat.send('/theory', [...first, ['NO CHANGE'], [part], ...Array(3).fill(['NO CHANGE'])]);
  expect(await theoryOf(chat)).toBe(THEORY);
  await answer(chat, 'accept');
  expect(await theoryOf(chat)).toBe(REVISED);
});

it.each(['propose', 'auto'])(
  'under %s, a file that was deleted meanwhile comes back whole, if accepted',
  async (mode) => {
    const chat = chatWith(mode);
    await chat.send('/theory', [() => chat.workspace.remove('THEORY.MD'), drafted(REVISED)]);
    expect(await theoryOf(chat)).toBeUndefined();
    await answer(chat, 'accept');
    expect([await theoryOf(chat), chat.conversation.turns[0].reply.at(-1).outcome]).toEqual([
      REVISED,
      expect.stringContaining('created anew'),
    ]);
  },
);

it('Revert does not bring back a file that was deleted since', async () => {
  const chat = chatWith('auto');
  chat.editor.inform = async () => (chat.workspace.remove('THEORY.MD'), 'Revert');
  await chat.send('/theory', [drafted(REVISED)]);
  await expect.poll(() => chat.editor.asked).toEqual([expect.stringContaining('not reverted')]);
  expect(await theoryOf(chat)).toBeUndefined();
});

it('a request for a theory of something else is answered', async () => {
  const chat = chatWith('auto');
  await chat.send('Write a theory about why this test is flaky', ['A race.']);
  expect(kindsOf(chat)).toBe('message');
});

it.each(['Update the theory with @a.ts', '/theory see @a.ts'])('%j attaches what it mentions', async (text) => {
  const chat = chatWith();
  chat.workspace.write('a.ts', 'const cents = 250;');
  await chat.send(text, [drafted(REVISED)]);
  expect(textOfRequest(chat.requests[0])).toMatch(/# Theorist[^]*const cents = 250/);
  expect(chat.conversation.turns[0].attachments).toMatchObject([{ state: 'loaded' }]);
});

it('two proposals are accepted in turn, and both stand', async () => {
  const chat = chatWith();
  const added = (text) => text.replace('\n\n# Open', '\nTaxes are added last.\n\n# Open');
  await chat.send('/theory', [drafted(REVISED)]);
  await chat.send('/theory', [drafted(added(THEORY))]);
  await answer(chat, 'accept');
  await answer(chat, 'accept');
  expect([await theoryOf(chat), chat.editor.compared]).toEqual([added(REVISED), []]);
});

it("where both changed a passage the user's stands, the rest is written, and the other wording is offered", async () => {
  const chat = chatWith();
  const answered = (text) => text.replace('Nobody knows yet', 'We now know');
  await chat.send('/theory', [drafted(answered(REVISED))]);
  const own = THEORY.replace('fractions drifted', 'the bank wants them');
  chat.workspace.write('THEORY.MD', own);
  await answer(chat, 'accept');
  expect([await theoryOf(chat), chat.editor.compared]).toEqual([answered(own), [answered(REVISED)]]);
  expect(chat.conversation.turns[0].reply.at(-1).outcome).toContain('except for 1 passage');
});

it.each([
  ['reject', true],
  ['accept', false],
])('after %s, the next rewrite reads the same work again: %s', async (optionId, isRead) => {
  const chat = chatWith();
  await chat.send('First', ['An early finding.']);
  await chat.send('/theory', [drafted(REVISED)]);
  await answer(chat, optionId);
  await chat.send('Second', ['A late finding.']);
  await chat.send('/theory', ['NO CHANGE']);
  const request = textOfRequest(chat.requests.at(-1));
  expect([request.includes('An early finding'), request.includes('A late finding')]).toEqual([isRead, true]);
});

const mine = (text) => text.replace('Nobody knows', 'Finance does not know');

it("the user's own save during an agent's turn is not put down to the agent", async () => {
  const chat = chatWith();
  withAgent(chat);
  chat.editor.presses = ['Revert'];
  const turn = await chat.send('Work', [() => chat.editor.save('/project/THEORY.MD', THEORY, mine(THEORY)), 'Done.']);
  expect([await theoryOf(chat), turn.wroteTheory, chat.editor.asked]).toEqual([mine(THEORY), undefined, []]);
});

it("Revert takes back the agent's change, and keeps what the user saved meanwhile", async () => {
  const chat = chatWith();
  withAgent(chat);
  chat.editor.presses = ['Revert'];
  await chat.send('Work', [
    () => chat.workspace.write('THEORY.MD', REVISED),
    () => chat.editor.save('/project/THEORY.MD', REVISED, mine(REVISED)),
    'Done.',
  ]);
  await expect.poll(() => theoryOf(chat)).toBe(mine(THEORY));
});
