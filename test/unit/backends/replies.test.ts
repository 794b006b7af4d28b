import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { guardedStream } from '../../../src/backends/guardedStream';
import { ThinkTags } from '../../../src/backends/server/thinkTags';
import { asking, converse } from '../../support/converse';
import type { Reply } from '../../support/modelServer';
import { SERVICES } from '../../support/services';
import { connect, connectTo, event } from './support';

async function outcomeOf(reply: Reply) {
  const { server, backend } = await connect();
  server.reply(reply);
  return converse(backend);
}

const calling = (...calls) => ({ delta: { tool_calls: calls } });
const END = { break: 'end' } as const;

describe('a reply', () => {
  it.each<[string, Reply, object]>([
    ['reasoning under its other name', [{ delta: { reasoning: 'Hm' } }, 'Yes'], { reasoning: 'Hm', text: 'Yes' }],
    ['a think block', ['\n<thi', 'nk>a < b</th', 'ink>Yes'], { reasoning: 'a < b', text: 'Yes' }],
    ['a think tag later in the text', ['Use <think>', ' tags'], { reasoning: '', text: 'Use <think> tags' }],
    ['a refusal', [{ delta: { refusal: 'No.' } }], { text: 'No.' }],
    ['content as a list', [{ delta: { content: [{ type: 'text', text: 'Yes' }] } }], { text: 'Yes' }],
    ['comments and null chunks', [{ raw: ': keepalive\n\ndata: null\n\ndata:\n\n' }, 'Yes'], { text: 'Yes' }],
    ["Hermes's progress events", [event({ error: 'x' }, 'hermes.tool.progress'), 'Yes'], { text: 'Yes' }],
    ['no finish reason', ['Yes', { raw: 'data: [DONE]' }, END], { text: 'Yes' }],
    ['no [DONE]', ['Yes', event({ choices: [{ finish_reason: 'stop' }] }), END], { text: 'Yes' }],
    [
      'a reset after its end',
      ['Yes', event({ choices: [{ finish_reason: 'stop' }] }), { break: 'reset' }],
      { text: 'Yes' },
    ],
    ['no streaming', { status: 200, body: { choices: [{ message: { content: 'Yes' } }] } }, { text: 'Yes' }],
    ['a length limit', ['Ye', { finish: 'length' }], { notices: expect.stringMatching(/cut short/) }],
    ['a content filter', ['Ye', { finish: 'content_filter' }], { notices: expect.stringMatching(/filter/) }],
    [
      'malformed tool input',
      [{ toolCall: { id: 'a', name: 'f', input: '{"path' } }],
      { calls: [{ id: 'a', input: '{"path' }] },
    ],
    [
      'interleaved tool calls',
      [
        calling({ index: 0, id: 'a', function: { name: 'f' } }, { index: 1, id: 'b', function: { name: 'g' } }),
        calling({ index: 0, function: { arguments: '[1]' } }, { index: 1, function: { arguments: '[2]' } }),
      ],
      {
        calls: [
          { name: 'f', input: '[1]' },
          { name: 'g', input: '[2]' },
        ],
      },
    ],
    [
      'tool calls that share an index',
      ['a', 'b'].map((id) => calling({ index: 0, id, function: { name: 'f', arguments: { id } } })),
      { calls: [{ input: '{"id":"a"}' }, { input: '{"id":"b"}' }] },
    ],
    ...[undefined, 0].map((index) => [
      `tool calls in pieces, each with the index ${index}`,
      ['a', 'b'].flatMap((id) => [
        calling({ index, id, function: { name: 'f', arguments: '' } }),
        ...['{"id":', `"${id}"}`].map((piece) => calling({ index, function: { arguments: piece } })),
      ]),
      { calls: ['a', 'b'].map((id) => ({ id, input: `{"id":"${id}"}` })) },
    ]),
    [
      'whole tool calls without index or id',
      [calling(...[1, 2].map((n) => ({ function: { name: 'f', arguments: { n } } })))],
      { calls: [{ input: '{"n":1}' }, { input: '{"n":2}' }] },
    ],
    [
      "a number as a call's id, and a text as its index",
      [calling({ index: '0', id: 7, function: { name: 'f' } })],
      { calls: [{ name: 'f' }] },
    ],
    ['a blank in place of a tool call', ['Yes', calling({ index: 0, function: { name: null } })], { text: 'Yes' }],
    [
      'a blank under one name for reasoning',
      [{ delta: { reasoning_content: '', reasoning: 'Hm' } }, 'Yes'],
      { reasoning: 'Hm' },
    ],
    ['reasoning that is no text', [{ delta: { reasoning: {}, content: 'Yes' } }], { text: 'Yes' }],
    [
      'odd values among its counts',
      ['Yes', event({ usage: { prompt_tokens: 12, completion_tokens: 'n/a', prompt_tokens_details: [] } })],
      { text: 'Yes', events: expect.arrayContaining([expect.objectContaining({ inputTokens: 12 })]) },
    ],
    ['an unknown reason for its end', ['Ye', { finish: 'abort' }], { notices: expect.stringMatching(/abort/) }],
    ['another name for its natural end', ['Yes', { finish: 'eos_token' }], { notices: '' }],
    [
      'a tool call without id or input',
      [calling({ function: { name: 'f' } })],
      { calls: [{ id: expect.stringMatching(/./), input: '{}' }] },
    ],
  ])('is read with %s', async (_, reply, expected) => {
    expect(await outcomeOf(reply)).toMatchObject({ ...expected, failure: undefined });
  });

  it.each<[string, Reply, string, RegExp]>([
    ['a bare error finish', ['Half', { finish: 'error' }], 'server', /failed\. Retry/],
    [
      'an error finish with words',
      ['Half', event({ choices: [{ finish_reason: 'error' }], error: { message: 'Tool crashed' } })],
      'server',
      /Tool crashed/,
    ],
    ['an error chunk', ['Half', event({ error: { code: 429, message: 'Busy' } })], 'rateLimit', /Busy/],
    ['an error event', ['Half', event({ message: 'Context size exceeded' }, 'error')], 'overflow', /exceeded/],
    ['damaged JSON', ['Half', { raw: 'data: {"cho\n\n' }], 'stream', /other than a chat reply/],
    ['half a tool call', ['Half', calling({ id: 'a', function: { name: 'f' } }), END], 'stream', /broke off/],
  ])('fails under HTTP 200 with %s', async (_, reply, kind, message) => {
    const failure = { kind, message: expect.stringMatching(message) };
    expect(await outcomeOf(reply)).toMatchObject({ text: 'Half', calls: [], failure });
  });

  it('says so when Gemini blocks the prompt', async () => {
    const { server, backend } = await connectTo(SERVICES.gemini);
    server.reply([event({ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }), END]);
    expect(await converse(backend)).toMatchObject({ notices: expect.stringMatching(/filter/), failure: undefined });
  });

  it('is not a web page', async () => {
    const { failure } = await outcomeOf({ status: 200, body: '<html>', headers: { 'content-type': 'text/html' } });
    expect(failure?.message).toMatch(/Check the address/);
  });

  it('keeps text that might have begun a tag when the stream breaks', async () => {
    expect(await outcomeOf(['<th', END])).toMatchObject({ text: '<th', failure: { kind: 'stream' } });
  });

  it('splits into the same reasoning and text however it is cut into pieces', () => {
    const read = (pieces: string[]) => {
      const tags = new ThinkTags();
      const events = [...pieces.flatMap((piece) => [...tags.push(piece)]), ...tags.flush()];
      return ['reasoning', 'text'].map((type) => events.map((e) => (e.type === type ? e.text : '')).join(''));
    };
    const pieces = fc.array(fc.constantFrom('<think>', '</think>', '<', '</', 'think>', ' ', 'a'));
    fc.assert(fc.property(pieces, (all) => void expect(read([...all.join('')])).toEqual(read([all.join('')]))));
  });

  it('has not stalled while there are signs of life', async () => {
    vi.useFakeTimers();
    async function* slowly({ alive }) {
      for (let beat = 0; beat < 5; beat++) await new Promise((resolve) => setTimeout(resolve, 600)).then(alive);
      yield { type: 'text' as const, text: 'Yes' };
    }
    const stream = (_, signal) => guardedStream({ who: 'It', signal, stallMs: 1000 }, slowly);
    const outcome = converse({ stream }, asking('Hi'));
    await vi.runAllTimersAsync().finally(vi.useRealTimers);
    expect(await outcome).toMatchObject({ text: 'Yes', failure: undefined });
  });
});
