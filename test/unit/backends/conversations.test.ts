// The real chat and the real backends, against mocks that refuse what each service refuses.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseJournal } from '../../../src/core/conversation/storedForm';
import { asking, converse } from '../../support/converse';
import { KEY, SERVICES, type Service } from '../../support/services';
import { lines, png, scriptedChat } from '../chat/scriptedChat';
import { fixture } from '../release/support';
import { backendFor, connect, connectTo } from './support';

const FILES = { 'AGENTS.md': 'ROOTRULE', 'api/AGENTS.md': 'APIRULE', 'api/a.ts': 'FILETEXT', 'b.ts': 'OTHERTEXT' };
const read = (id: string, path: string) => ({ toolCall: { id, name: 'read_file', input: { path } } });
const EACH = Object.entries<Service>(SERVICES);

async function moveTo(chat, service: Service) {
  const { server, backend } = await connectTo(service);
  chat.editor.backend = async () => backend;
  return server;
}

/** Two turns: parallel calls that bring new rules, another call, an answer, and then a plain exchange. */
async function talk(service: Service) {
  const chat = scriptedChat(FILES);
  const server = await moveTo(chat, service);
  server.reply(
    [{ reasoning: 'THOUGHT' }, { reasoning: 'ONE' }, read('call_a', 'api/a.ts'), read('call_b', 'b.ts')],
    [{ reasoning: 'THOUGHTTWO' }, 'MEANWHILE', read('call_c', 'b.ts')],
    [{ reasoning: 'THOUGHTTHREE' }, 'ANSWER'],
  );
  const turns = [await chat.send('QUESTION'), await chat.send('FOLLOWUP')];
  return { chat, server, turns };
}

const stringsIn = (value): string[] =>
  typeof value === 'object' && value
    ? Object.values(value).flatMap(stringsIn)
    : typeof value === 'string'
      ? [value]
      : [];

describe.each(EACH)('%s', (name, service) => {
  it('goes through calls, new rules and a second turn, and What was sent equals the wire', async () => {
    const { chat, server, turns } = await talk(service);
    expect(turns.map(({ status, failure }) => failure?.message ?? status)).toEqual(['done', 'done']);
    const shown = turns.flatMap(({ sent }) => [...(sent.earlier ?? []), sent.sections]);
    expect(server.requests).toHaveLength(4);
    for (const [at, { body }] of server.requests.entries()) {
      const sections = shown[at].map((index) => chat.conversation.sections[index]);
      const texts = sections.flatMap(({ role, part }) => (role === 'tools' ? [] : part.text || []));
      const wire = stringsIn({ ...body, tools: undefined });
      expect(texts.filter((text) => !wire.some((each) => each.includes(text)))).toEqual([]);
      // What is left of the wire is roles, ids, signatures and arguments: no prose, and none of the capitalised words.
      const left = wire.map((each) =>
        texts.toSorted((a, b) => b.length - a.length).reduce((rest, text) => rest.replace(text, ''), each),
      );
      expect(left.filter((rest) => /\w \w|[A-Z]{6}/.test(rest))).toEqual([]);
      const offered = JSON.parse(sections.find(({ role }) => role === 'tools').part.text);
      expect(stringsIn(body.tools)).toEqual(expect.arrayContaining(offered.map(({ description }) => description)));
    }
  });

  it('goes on when its earlier steps must be cut to fit', async () => {
    const chat = scriptedChat({ ...FILES, 'big.txt': lines(3000, 'pear') });
    const { server, backend } = await connectTo(service);
    const model = { ...(await backend.describe()), window: 12_000 };
    chat.editor.backend = async () => ({ describe: async () => model, stream: backend.stream.bind(backend) });
    const paths = ['api/a.ts', ...Array(7).fill('big.txt')];
    server.reply(...paths.map((path, at) => [{ reasoning: `Thought ${at}.` }, read(`call_${at}`, path)]));
    const { failure, notices } = await chat.send('Look');
    expect([failure, server.requests.length]).toEqual([undefined, 9]);
    expect(JSON.stringify(notices)).toContain('cut or left out');
  });

  it('goes on with a conversation that the first release stored', async () => {
    const chat = scriptedChat(FILES);
    const server = await moveTo(chat, service);
    chat.chat.open.switchTo((await parseJournal(fixture('conversation.json'))).value.conversation);
    server.reply([{ reasoning: 'Hm' }, read('call_a', 'b.ts')]);
    const { failure, reply } = await chat.send('Go on');
    expect([failure, reply.at(-1).text]).toEqual([undefined, 'OK']);
    const wire = JSON.stringify(server.requests[1].body);
    expect(wire).toMatch(/two zones.*Raise the fare.*275.*Edited fares.*Raised.*Still 400.*Go on.*OTHERTEXT/);
  });

  it.each([
    ['breaks in its reasoning', [{ reasoning: 'Hm' }, { break: 'reset' }], 'failed'],
    ['breaks after a call', [{ reasoning: 'Hm' }, 'Half', read('call_b', 'b.ts'), { break: 'end' }], 'failed'],
    ['is only reasoning', [{ reasoning: 'Hm' }], 'done'],
    ['calls a tool by a garbled name', [{ toolCall: { id: 'call_b', name: 'read_file<|x|>', input: {} } }], 'done'],
  ])('goes on after a reply that %s', async (_, reply, status) => {
    const chat = scriptedChat(FILES);
    const server = await moveTo(chat, service);
    server.reply([{ reasoning: 'First' }, read('call_a', 'api/a.ts')], reply);
    expect([(await chat.send('Look')).status, (await chat.send('Go on')).status]).toEqual([status, 'done']);
    expect(JSON.stringify(server.requests.at(-1).body).match(/FILETEXT|OTHERTEXT/g)).toEqual(['FILETEXT']);
  });

  it('gets back its reasoning within the turn', async () => {
    const { body } = (await talk(service)).server.requests[1];
    const field = { ollama: '"reasoning":"THOUGHTONE"', openRouter: '"text":"THOUGHTONE"' }[name] ?? 'THOUGHTONE';
    // Gemini's thoughts are summaries. Its signature stands for them.
    expect(JSON.stringify(body)).toMatch(name === 'gemini' ? /"thoughtSignature":"[0-9a-f]{64}"/ : field);
  });

  it('has its key at its own address only, and nothing from the environment', async () => {
    const [{ server, backend }, other] = [await connectTo(service), await connect()];
    for (const vendor of [
      'OPENAI',
      'AZURE',
      'ANTHROPIC',
      'GOOGLE_GENERATIVE_AI',
      'OPENROUTER',
      'DEEPSEEK',
      'MISTRAL',
    ]) {
      vi.stubEnv(`${vendor}_BASE_URL`, other.server.baseUrl);
      for (const name of ['API_KEY', 'AUTH_TOKEN', 'ORG_ID']) vi.stubEnv(`${vendor}_${name}`, 'from-env');
    }
    const fetched = vi.spyOn(globalThis, 'fetch');
    onTestFinished(() => void (vi.unstubAllEnvs(), fetched.mockRestore()));

    server.reply(['OK'], { status: 307, body: '', headers: { location: `${other.server.baseUrl}/chat/completions` } });
    expect((await converse(backend)).text).toBe('OK');
    expect((await converse(backend)).failure?.message).toMatch(/redirects/);
    await converse(backendFor(service, server.baseUrl, { key: undefined }));
    expect(new Set(fetched.mock.calls.map(([url]) => new URL(url).origin))).toEqual(
      new Set([new URL(server.baseUrl).origin]),
    );
    expect([other.server.requests, other.server.lookups]).toEqual([[], []]);
    expect(JSON.stringify([server.requests, server.lookups])).not.toContain('from-env');
    expect(JSON.stringify(server.requests[0].headers)).toContain(KEY);
    expect(Object.keys(server.requests[2].headers).join()).not.toMatch(/key|authorization/);
  });

  it('runs no call of a reply that was cut short', async () => {
    const { server, backend } = await connectTo(service);
    server.reply([read('a', 'b.ts'), { finish: 'length' }]);
    expect(await converse(backend, asking('Hi'))).toMatchObject({
      calls: [],
      notices: expect.stringMatching(/cut short.*not run/),
    });
  });
});

it('a conversation moves through every provider and back, and none gets what another signed or thought', async () => {
  const chat = scriptedChat(FILES);
  for (const [at, [name, service]] of [...EACH, ...EACH.toReversed()].entries()) {
    const server = await moveTo(chat, service);
    // Some servers make ids that are long, or have dots and colons.
    const id = ['ollama', 'lmStudio'].includes(name) ? `functions.read_file:${at}${'0'.repeat(60)}` : `call_${at}`;
    server.reply([{ reasoning: `Thought ${at}.` }, read(id, 'b.ts')], [`Answer ${at}.`]);
    expect([name, (await chat.send(`Question ${at}`)).failure]).toEqual([name, undefined]);
    const first = JSON.stringify(server.requests[0].body);
    expect(first.match(/Answer \d+|OTHERTEXT/g) ?? []).toHaveLength(2 * at);
    expect(first).not.toMatch(/Thought \d|[0-9a-f]{64}"/);
  }
});

it("a provider's metadata is stored, and goes back after a reload", async () => {
  const { chat, server } = await talk(SERVICES.gemini);
  await chat.reload();
  expect((await chat.send('Again')).status).toBe('done');
  const signatures = ({ body }) => JSON.stringify(body).match(/"thoughtSignature":"[0-9a-f]{64}"/g);
  expect(signatures(server.requests.at(-1))).toHaveLength(4);
});

it('Mistral takes a message after a turn that failed on its results', async () => {
  const chat = scriptedChat(FILES);
  const server = await moveTo(chat, SERVICES.mistral);
  server.reply([read('a', 'b.ts')], { status: 500, message: 'Down' });
  expect([(await chat.send('Look')).status, (await chat.send('Go on')).status]).toEqual(['failed', 'done']);
});

describe('an image that Anthropic would refuse', () => {
  it('is described, not sent', async () => {
    const chat = scriptedChat({ 'tall.png': png(100, 8001), 'fine.png': png(100, 8000) });
    const server = await moveTo(chat, SERVICES.anthropic);
    const turn = await chat.send('See @tall.png and @fine.png');
    expect(turn).toMatchObject({
      status: 'done',
      notices: [{ text: expect.stringMatching(/tall.png.*8,000 pixels/) }],
    });
    expect(JSON.stringify(server.requests[0].body).match(/"base64"/g)).toHaveLength(1);
  });

  it('is left out of a history that already holds it', async () => {
    const chat = scriptedChat({ 'tall.png': png(100, 100) });
    await moveTo(chat, SERVICES.anthropic);
    await chat.send('See @tall.png');
    const stored = chat.conversation.sections.find(({ part }) => part.type === 'image');
    stored.part = { ...stored.part, base64: png(100, 9000).toString('base64') };
    const notices = [{ text: expect.stringMatching(/tall.png is left out: it is over 8,000/) }];
    expect(await chat.send('And now?')).toMatchObject({ status: 'done', notices });
  });

  it.each([
    [2000, 22],
    [2001, 20],
  ])('is one of the oldest, among many of %i pixels', async (side, sent) => {
    const names = Array.from({ length: 22 }, (_, at) => `${at}.png`);
    const chat = scriptedChat(Object.fromEntries(names.map((name) => [name, png(10, side)])), {
      takesImages: true,
      window: 200_000,
    });
    for (const some of [names.slice(0, 11), names.slice(11)]) await chat.send(some.map((name) => `@${name}`).join(' '));
    const parts = chat.requests[1].messages.flatMap(({ parts }) => parts);
    expect(parts.filter(({ type }) => type === 'image')).toHaveLength(sent);
  });
});
