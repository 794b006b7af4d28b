import { describe, expect, it } from 'vitest';
import { agentDoes, EXAMPLE_AGENT } from '../../support/agents';
import { converse } from '../../support/converse';
import { hold } from '../../support/modelServer';
import { agentAt, folder, scripted, turn } from './support';

const EDIT = { toolCallId: 'c', title: 'Edit a.ts', kind: 'edit' };
const DIFF = { path: 'a.ts', oldText: 'a', newText: 'b' };

async function opened(traits = {}, options = {}) {
  const { peer, backend } = await scripted(traits, options);
  return { peer, backend, session: await backend.open({}) };
}

it("completes a turn with a permission request against the SDK's example agent", async () => {
  const session = await agentAt(EXAMPLE_AGENT).open({});
  const { text, of } = await turn(session, 'Hi', (event) => {
    if (event.type === 'permission') session.answer(event.id, 'allow');
  });
  expect(text).toContain('The changes have been applied');
  expect(of('permission').map(({ outcome }) => outcome)).toEqual([undefined, { optionId: 'allow' }]);
  expect(of('agentCall').map(({ status }) => status)).toEqual(['pending', 'done', 'pending', 'done']);
}, 30_000);

describe('a turn', () => {
  it('shows calls with their diffs and plans, and closes a call that the agent leaves open', async () => {
    const { peer, session } = await opened();
    peer.reply([
      agentDoes.update('plan', { entries: [{ content: 'Edit', status: 'in_progress', priority: 'high' }] }),
      agentDoes.update('tool_call', { ...EDIT, content: [{ type: 'diff', ...DIFF }] }),
      agentDoes.update('tool_call_update', { toolCallId: 'c', status: 'in_progress', rawOutput: 'wrote' }),
    ]);
    const { of, notices } = await turn(session);
    expect(of('plan')).toEqual([{ type: 'plan', entries: [{ text: 'Edit', status: 'running' }] }]);
    expect(of('agentCall').at(-1)).toMatchObject({
      title: EDIT.title,
      status: 'ended',
      diffs: [DIFF],
      output: 'wrote',
    });
    expect(notices).toBe('');
  });

  it('answers by option, once, and does not take the wait for a stall', async () => {
    const { peer, session } = await opened({}, { stallMs: 1500 });
    peer.reply([agentDoes.ask(EDIT), 'Done']);
    let accepted;
    const { text } = await turn(session, 'Hi', (event) => {
      if (event.type !== 'permission' || event.outcome) return;
      setTimeout(() => (accepted = ['other', 'always', 'no'].map((id) => session.answer(event.id, id))), 2000);
    });
    expect([text, accepted]).toEqual(['Done', [false, true, false]]);
    expect(peer.reports('outcome')[0].outcome).toEqual({ outcome: 'selected', optionId: 'always' });
  });

  it('cancels a waiting permission request when stopped, and the session goes on', async () => {
    const { peer, session } = await opened();
    peer.reply([agentDoes.ask(EDIT), 'LATE', hold()]);
    const { of } = await turn(session, 'Hi', (event, stop) => event.type === 'permission' && stop());
    expect(of('permission').at(-1)?.outcome).toEqual({});
    expect((await turn(session)).text).toBe('OK');
    expect(peer.reports('outcome')[0].outcome).toEqual({ outcome: 'cancelled' });
  });

  it('has the agent replaced when it ignores a cancel', async () => {
    const { peer, backend, session } = await opened({ ignoresCancel: true }, { cancelMs: 100 });
    peer.reply(['Half', hold()]);
    await turn(session, 'Hi', (_, stop) => stop());
    expect((await turn(await backend.open({ resume: session.id }))).text).toBe('OK');
    expect(peer.reports('cwd')).toHaveLength(2);
  });

  it.each([
    ['max_tokens', /cut short/],
    ['max_turn_requests', /limit of steps/],
    ['refusal', /refused/],
  ])('says that it ended for %s', async (finish, notice) => {
    const { peer, session } = await opened();
    peer.reply(['Some', { finish }]);
    expect((await turn(session)).notices).toMatch(notice);
  });

  it('is declined every permission when it stands alone', async () => {
    const { peer, backend } = await scripted();
    peer.reply([agentDoes.ask(EDIT), 'Then not']);
    expect((await converse(backend)).notices).toContain('did not get it: Edit a.ts');
    expect(peer.reports('outcome')[0].outcome.optionId).toBe('no');
  });
});

describe('a session', () => {
  it('opens in the folder, knows its commands and window, and is handed out until it is used', async () => {
    const { peer, backend, session } = await opened({ name: 'hermes-agent' });
    expect(peer.reports('cwd')).toEqual([{ pid: expect.any(Number), cwd: folder, TERMINAL_CWD: folder }]);
    expect(peer.reports('method').at(-1).params.cwd).toBe(folder);
    expect(session).toMatchObject({ assistant: 'hermes', model: { window: 64_000, takesImages: false } });
    expect(session.commands.map(({ name }) => name)).toEqual(['help', 'reset']);
    expect(await backend.open({})).toBe(session);
    await turn(session);
    expect(await backend.open({})).not.toBe(session);
    expect(await backend.open({ resume: session.id })).toBe(session);
  });

  const options = ['ask', 'code'].map((value) => ({ value, name: value }));
  const asOption = [{ id: 'm', name: 'Mode', category: 'mode', type: 'select', currentValue: 'ask', options }];
  it.each([
    [undefined, { method: 'session/set_mode', params: { modeId: 'code' } }],
    [asOption, { method: 'session/set_config_option', params: { configId: 'm', value: 'code' } }],
  ])('sets its mode in the way that the agent offers (%#)', async (configOptions, sent) => {
    const { peer, session } = await opened({ configOptions });
    await session.choose('mode', 'code');
    expect([session.choices[0].current, peer.reports('method').at(-1)]).toMatchObject(['code', sent]);
    await expect(session.choose('mode', 'none')).rejects.toThrow(/no mode "none"/);
  });

  const models = { currentModelId: 'ask', availableModels: options.map(({ name }) => ({ modelId: name, name })) };
  it.each([
    [{ models }, { method: 'session/set_model', params: { modelId: 'code' } }],
    [
      { models, configOptions: [{ ...asOption[0], category: 'model' }] },
      { method: 'session/set_config_option', params: { configId: 'm', value: 'code' } },
    ],
  ])('sets its model in the way that the agent offers, and so does the next (%#)', async (traits, sent) => {
    const { peer, backend, session } = await opened(traits);
    await session.choose('model', 'code');
    await turn(session);
    const next = await backend.open({});
    expect(next.choices[1]).toMatchObject({ kind: 'model', current: 'code' });
    expect(peer.reports('method').filter(({ method }) => method === sent.method)).toMatchObject(
      [session, next].map(({ id }) => ({ params: { ...sent.params, sessionId: id } })),
    );
  });

  it('says so when the agent lacks the model of the settings', async () => {
    const { session } = await opened({ models }, { model: 'gone' });
    expect(await turn(session)).toMatchObject({ text: 'OK', notices: expect.stringContaining('no model "gone"') });
  });

  const closed = (peer) =>
    peer.reports('method').flatMap(({ method, params }) => (method === 'session/close' ? params.sessionId : []));

  it('is closed when the chat leaves it, and comes back without having forgotten', async () => {
    const { peer, backend, session } = await opened({ closes: true });
    const { id, epoch } = session;
    await turn(session);
    await backend.open({ resume: id });
    const next = await backend.open({});
    await backend.open({});
    await expect.poll(() => closed(peer)).toEqual([id]);
    await turn(next);
    const again = await backend.open({ resume: id });
    expect([again.id, again.epoch, (await turn(again)).text]).toEqual([id, epoch, 'OK']);
    expect(peer.reports('method').filter(({ method }) => method === 'session/load')).toHaveLength(1);
    expect(closed(peer)).toEqual([id, next.id]);
  });

  it('is not closed while it answers', async () => {
    const { peer, backend, session } = await opened({ closes: true });
    peer.reply(['Half', hold()]);
    await turn(session, 'Hi', (_, stop) => void backend.open({}).then(stop));
    expect(closed(peer)).toEqual([]);
  });

  it.each([true, undefined])('is closed after a request that stands alone, if the agent can: %s', async (closes) => {
    const { peer, backend } = await scripted({ closes });
    await converse(backend);
    await turn(await backend.open({}));
    expect(closed(peer)).toHaveLength(closes ? 1 : 0);
  });

  it.each([
    ['a turn', 'Hi', [agentDoes.update('usage_update', { size: 64_000, used: 2000 })], false],
    ['a harmless command', '/help', [], false],
    ['a reset', '/reset', [], true],
    ['a fall in usage', 'Hi', [agentDoes.update('usage_update', { size: 64_000, used: 300 })], true],
    ['a compaction', 'Hi', [agentDoes.update('compaction_update', { compactionId: 'a', status: 'completed' })], true],
  ])('tells whether %s made the agent forget', async (_, text, steps, hasForgotten) => {
    const { peer, session } = await opened({ name: 'hermes-agent' });
    const { epoch } = session;
    peer.reply(steps);
    await turn(session, text);
    expect(session.epoch !== epoch).toBe(hasForgotten);
  });

  it('resumes after a crash in a new epoch, without showing the replay', async () => {
    const { peer, backend, session } = await opened();
    peer.reply(['Half', agentDoes.update('tool_call', EDIT), agentDoes.crash]);
    const { text, failure, of } = await turn(session);
    expect([text, of('agentCall').at(-1)?.status]).toEqual(['Half', 'ended']);
    expect(failure.message).toMatch(/exited with code 3.*retry.*Lost the model/);
    const resumed = await backend.open({ resume: session.id });
    expect([resumed.id, resumed.epoch === session.epoch, (await turn(resumed)).text]).toEqual([
      session.id,
      false,
      'OK',
    ]);
  });

  it('is a new one when the agent claims to load one that it has lost', async () => {
    const { backend } = await scripted({ forgets: true });
    expect((await backend.open({ resume: 'old' })).id).not.toBe('old');
  });
});
