import fs from 'node:fs';
import { expect, it } from 'vitest';
import { sentView, turnView } from '../../../src/chat/views';
import { exportAsMarkdown } from '../../../src/core/conversation/export';
import { openPromptOf } from '../../../src/core/conversation/reply';
import { parseJournal } from '../../../src/core/conversation/storedForm';
import { sessionToResume } from '../../../src/core/request/agentMemory';
import { PinStore } from '../../../src/node/pinStore';
import { diskProject } from '../support/diskProject';
import { scriptedChat, textOfRequest } from './scriptedChat';

// Users have files like this one. Never change it: a new format gets a fixture of its own.
const text = fs.readFileSync('test/fixtures/conversations/version-1.json', 'utf8');
const open = async () => (await parseJournal(text)).value.conversation;

it('a conversation in the first format opens whole', async () => {
  expect(await open()).toMatchObject({ ...JSON.parse(text), version: expect.any(Number) });
});

it('shows its turns, versions and requests', async () => {
  const conversation = await open();
  expect(conversation.turns.map((turn) => turnView(conversation, turn))).toMatchObject([
    { reply: expect.arrayContaining([{ type: 'text', text: 'The base fare is 250 cents.' }]) },
    { summarizes: 1 },
    { status: 'failed', versions: { current: 2, count: 2 } },
    {
      reply: [
        { title: 'Edit fares.ts', status: 'done' },
        { outcome: 'Accepted' },
        { kind: 'think' },
        { text: 'Raised.' },
      ],
    },
    { theory: { isByAgent: false } },
    { reply: [{ type: 'plan' }, { type: 'call' }, { outcome: 'Deny' }, { type: 'text' }] },
  ]);
  const [first, second] = conversation.turns.map((turn) => sentView(conversation, turn));
  expect(first.asJson).toContain('iVBORw0KGgo=');
  expect(second.parts.map(({ label }) => label)).toEqual(['Request 1: Conversation', 'Request 2: Conversation']);
});

it('can be continued', async () => {
  const chat = scriptedChat();
  Object.assign(chat.conversation, await open());
  await chat.send('Go on');
  expect(textOfRequest(chat.requests[0])).toMatch(/Explain @fares[^]*Fares start at 250[^]*And the plans\?[^]*Go on$/);
});

it('exports with its tool calls and other versions, and closes a fence that a broken reply left open', async () => {
  const markdown = await exportAsMarkdown(await open());
  expect(markdown).toMatch(/^# Fares 🚲\n[^]*> Look at the plans[^]*Called read_file[^]*# Version 1[^]*Which one\?/);
  expect(markdown).toContain('const plans\n```\n\n> Failed: The stream broke.');
});

it("keeps its proposal of a theory open, and its agent's session", async () => {
  const { turns, agent } = await open();
  expect(openPromptOf(turns[4]).title).toBe('Rewrite THEORY.MD?');
  expect(sessionToResume(agent, turns)).toBe('session-1');
});

it('pins in the first format open whole', async () => {
  const pins = fs.readFileSync('test/fixtures/conversations/pins-version-1.json', 'utf8');
  const store = new PinStore(diskProject({ 'pins.json': pins }, { repository: false }).root);
  const { projects } = JSON.parse(pins);
  for (const project of ['/project', 'c:/other'])
    expect(await store.read(project)).toEqual({ pins: projects[project], notices: [] });
});
