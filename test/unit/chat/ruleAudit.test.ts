import { expect, it } from 'vitest';
import { withHeader } from '../support/context';
import { call, scriptedChat, textOfRequest } from './scriptedChat';

const INFO = { window: 16_000, takesTools: true };
const RULES = 'Round with `roundFare()`.\n\nMind `retryBudget`.\n\nRead [this](docs/gone.md).\n';
const FILES = { 'AGENTS.md': RULES, 'fares.ts': 'export function roundFare() {}\nexport const attempts = 3;\n' };
const REPORT = "The checker's report";
const reportIn = (request) => textOfRequest(request).split(`${REPORT}\n`)[1];

it('sends the skill, the findings and the unconfirmed claims, and the edit goes to review', async () => {
  const chat = scriptedChat(FILES, INFO);
  const reviewed = [];
  const { review } = chat;
  chat.review = (prompt) => (reviewed.push(prompt), review(prompt));
  const turn = await chat.send('/audit-rules', [
    [call('read_file', { path: 'fares.ts' })],
    [call('edit_file', { path: 'AGENTS.md', old_text: 'retryBudget', new_text: 'attempts' })],
    ['AGENTS.md:3 was false: see fares.ts:2.'],
  ]);
  expect(textOfRequest(chat.requests[0])).toMatch(/these instructions:\n\n# Audit rules[^]*Cite the code/);
  for (const request of [chat.requests[0], chat.requests[2]])
    expect(reportIn(request)).toMatch(
      /1 finding, 1 unconfirmed claim\.\nAGENTS\.md:5: warning rule\.stale .*\nAGENTS\.md:3: unconfirmed name retryBudget\n/,
    );
  expect(turn.attachments.map(({ label, state }) => [label, state])).toEqual([
    ['/audit-rules', 'loaded'],
    [REPORT, 'loaded'],
  ]);
  expect(reviewed).toHaveLength(1);
  expect(new TextDecoder().decode(await chat.workspace.readBytes('/project/AGENTS.md'))).toBe(
    RULES.replace('retryBudget', 'attempts'),
  );
});

it('cuts a long report to the window, says so, and keeps the skill and the findings', async () => {
  const names = Array.from({ length: 400 }, (_, at) => `Mind \`retryBudget${at}\`.\n`).join('\n');
  const chat = scriptedChat({ ...FILES, 'web/AGENTS.md': names }, { ...INFO, window: 6000 });
  const turn = await chat.send('/audit-rules');
  expect(turn.attachments.map(({ state }) => state)).toEqual(['loaded', 'truncated']);
  expect(turn.notices.map(({ text }) => text).join()).toContain(`${REPORT} was cut`);
  expect(reportIn(chat.requests[0])).toMatch(/rule\.stale[^]*truncated to fit/);
});

it('tells nothing of a rule that is switched off, in this message or a later one', async () => {
  const chat = scriptedChat({ ...FILES, 'web/AGENTS.md': 'Mind `privateName`.\n' }, INFO);
  await chat.send('/audit-rules');
  expect(reportIn(chat.requests[0])).toContain('privateName');
  chat.editor.switches['/project/web/AGENTS.md'] = false;
  await chat.send('/audit-rules');
  expect(textOfRequest(chat.requests[1])).toContain('unconfirmed name retryBudget');
  expect(textOfRequest(chat.requests[1])).not.toContain('privateName');
});

it("a project's own audit-rules takes the place of ours, and gets the report too", async () => {
  const skill = withHeader('name: audit-rules\ndescription: Ours', 'IN FRENCH');
  const chat = scriptedChat({ ...FILES, '.agents/skills/audit-rules/SKILL.md': skill }, INFO);
  await chat.send('/audit-rules');
  expect(textOfRequest(chat.requests[0])).toMatch(/IN FRENCH[^]*unconfirmed name retryBudget/);
  expect(textOfRequest(chat.requests[0])).not.toContain('# Audit rules');
});

it('runs no check for a draft', async () => {
  const chat = scriptedChat(FILES, INFO);
  const place = { conversation: chat.chat.open.conversation, earlier: [] };
  const { chips } = await chat.chat.requests.prepare(place, '/audit-rules', async () => undefined, { isDraft: true });
  expect(chips.at(-1)).toMatchObject({ label: REPORT, isDeferred: true, tokens: 0 });
});
