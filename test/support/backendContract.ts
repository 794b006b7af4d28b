import { afterEach, beforeEach, expect, it } from 'vitest';
import type { ModelInfo, ModelRequest } from '../../src/core/model/messages';
import { asking, type converse, type ConverseOptions } from './converse';
import { hold, type ModelServer, type Reply } from './modelServer';

/** The far end of a backend, which plays scripted replies in that backend's protocol. */
type Peer = Pick<ModelServer, 'reply' | 'requests' | 'close'>;

export interface Subject<P extends Peer> {
  /** What the protocol cannot carry. Without `name`, only a live peer can tell what it is called. */
  lacks?: ('reasoning' | 'usage' | 'tools' | 'name')[];
  /** A silence that a busy machine does not cause between two pieces of a reply. */
  stallMs?: number;
  start(): Promise<P>;
  /** Whether the backend gave up its request, where the peer cannot tell. */
  hungUp?(): Promise<boolean>;
  describe(peer: P): Promise<ModelInfo>;
  converse(peer: P, request: ModelRequest, options: ConverseOptions): ReturnType<typeof converse>;
}

const READ = { name: 'read_file', description: 'Reads a file.', parameters: { type: 'object', properties: {} } };
// A whole PNG file, since the editor decodes it.
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';

/** What every backend promises. */
export function backendContract<P extends Peer>(subject: Subject<P>) {
  let peer: P;
  beforeEach(async () => void (peer = await subject.start()));
  afterEach(() => peer.close());
  const has = (feature) => !subject.lacks?.includes(feature);
  const hungUp = subject.hungUp ?? (async () => peer.requests[0].closed);
  const received = () => JSON.stringify(peer.requests[0].body);
  const run = (reply: Reply, request = asking('Hi'), options: ConverseOptions = {}) => {
    peer.reply(reply);
    return subject.converse(peer, request, options);
  };

  it('streams text unchanged', async () => {
    const pieces = ['Grüße ', '😀\n\n', 'data: [DONE]\n', '  <b>'];
    expect(await run(pieces)).toMatchObject({ text: pieces.join(''), notices: '' });
  });

  it('delivers the context and the conversation once each, in order', async () => {
    const say = (role, text) => ({ role, parts: [{ type: 'text' as const, text }] });
    const messages = [say('user', 'FIRST'), say('assistant', 'SECOND'), say('user', 'THIRD')];
    await run(['OK'], asking('', { system: 'RULES', messages }));
    expect(peer.requests[0].text.match(/[A-Z]{5,}/g)).toEqual(['RULES', 'FIRST', 'SECOND', 'THIRD']);
  });

  it('delivers an image or refuses it, as it describes itself', async () => {
    const request = asking('What is this?');
    request.messages[0].parts.push({ type: 'image', mediaType: 'image/png', base64: PIXEL });
    const { failure } = await run(['OK'], request);
    if ((await subject.describe(peer)).takesImages) expect(received()).toContain(PIXEL);
    else expect(failure?.message).toMatch(/Remove the image/);
  });

  if (has('reasoning'))
    it('keeps reasoning apart from text', async () => {
      const outcome = await run([{ reasoning: 'Let me ' }, { reasoning: 'see.' }, 'Yes.']);
      expect(outcome).toMatchObject({ reasoning: 'Let me see.', text: 'Yes.' });
    });

  if (has('usage'))
    it('reports usage', async () => {
      const { events } = await run(['OK', { usage: { input: 120, output: 7 } }]);
      expect(events).toContainEqual({ type: 'usage', inputTokens: 120, outputTokens: 7 });
    });

  if (has('tools')) {
    it('offers tools, and yields each call whole', async () => {
      const calls = ['a', 'b'].map((id) => ({ id, name: READ.name, input: JSON.stringify({ path: `${id}.ts` }) }));
      const outcome = await run(
        calls.map((toolCall) => ({ toolCall })),
        asking('Read', { tools: [READ] }),
      );
      expect(outcome).toMatchObject({ calls, notices: '' });
      expect(received()).toContain(READ.description);
    });

    it('delivers a past call with its result, even if the call was malformed', async () => {
      const request = asking('Read', { tools: [READ] });
      request.messages.push(
        { role: 'assistant', parts: [{ type: 'toolCall', id: 'call00007', name: READ.name, input: '{"path' }] },
        { role: 'user', parts: [{ type: 'toolResult', id: 'call00007', text: 'THE RESULT' }] },
      );
      expect((await run(['OK'], request)).text).toBe('OK');
      expect(received()).toMatch(/call00007.*call00007/);
      expect(received()).toMatch(/call00007.*THE RESULT/);
    });
  }

  it('ends quietly when cancelled in mid-reply, and hangs up', async () => {
    const outcome = await run(['Half', hold(), ' more'], asking('Hi'), { cancelAt: 'Half' });
    expect([outcome.text, outcome.failure, outcome.notices]).toEqual(['Half', undefined, '']);
    await expect.poll(hungUp).toBe(true);
  });

  it('sends nothing when cancelled beforehand', async () => {
    const { events, failure } = await run(['OK'], asking('Hi'), { cancelAt: '' });
    expect([events, failure, peer.requests]).toEqual([[], undefined, []]);
  });

  it('says so when the reply is empty', async () => {
    expect((await run([])).notices).toMatch(/without an answer/);
  });

  it.each([
    ['a bad key', 401, 'Incorrect API key provided', 'key', /Choose Model/],
    ['a rate limit', 429, 'Slow down', 'rateLimit', /Wait/],
    ['an overflow', 400, "This model's maximum context length is 8192 tokens", 'overflow', /Remove references/],
    ['a missing model', 404, 'The model `x` does not exist', 'model', /Choose Model/],
    ['a fault of the provider', 500, 'Out of memory', 'server', /Retry/],
  ])('names the cause and the remedy of %s, and does not ask again', async (_, status, message, kind, remedy) => {
    const { failure } = await run({ status, message, headers: { 'retry-after': '3600' } });
    expect(failure).toEqual({ kind, message: expect.stringContaining(message) });
    expect(failure?.message).toMatch(remedy);
    expect(peer.requests).toHaveLength(1);
  });

  it('reports a peer that is gone, and still describes itself', async () => {
    await peer.close();
    expect((await run([])).failure).toEqual({ kind: 'connection', message: expect.stringMatching(/Start|Check/) });
    expect((await subject.describe(peer)).model).toMatch(has('name') ? /scripted/i : /\w/);
  });

  it.each(['reset', 'end'] as const)('keeps the partial reply when the stream breaks (%s)', async (how) => {
    const failure = { kind: 'stream', message: expect.stringMatching(/broke off.*retry/) };
    expect(await run(['Half', { break: how }])).toMatchObject({ text: 'Half', failure });
  });

  it('keeps the partial reply when the stream stalls, and hangs up', async () => {
    const failure = { kind: 'stream', message: expect.stringMatching(/stalled.*Retry/) };
    expect(await run(['Half', hold()], asking('Hi'), { stallMs: subject.stallMs ?? 3000 })).toMatchObject({
      text: 'Half',
      failure,
    });
    await expect.poll(hungUp).toBe(true);
  });
}
