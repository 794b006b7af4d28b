// The model's words may be noise, so nothing here depends on them.
import { spawn } from 'node:child_process';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serverProvider } from '../../src/backends/server/serverProvider';
import { replyTextOf } from '../../src/core/conversation/transcript';
import { call, lines, png, scriptedChat } from '../unit/chat/scriptedChat';

const FILES = { 'AGENTS.md': 'ROOTRULE', 'a.ts': 'FILETEXT', 'big.txt': lines(3000, 'pear'), 'a.png': png(8, 8) };
const KEY = 'made-up';
const WINDOW = 16_384;
let port = 20_000;

async function startServer(replyTokens = 16) {
  const root = `http://127.0.0.1:${++port}`;
  const options = `--port ${port} -c ${WINDOW} -n ${replyTokens} -np 1 -t 1 --api-key ${KEY} --offline --ignore-eos`;
  const files = ['-m', `${process.env.PROGRAMS}/model.gguf`, '--chat-template-file', 'test/realPeers/tools.jinja'];
  const child = spawn('llama-server', [...files, ...options.split(' ')], { stdio: 'ignore' });
  const fetched = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => void (child.kill('SIGKILL'), fetched.mockRestore()));
  const ask = async (path) => (await fetch(root + path, { headers: { authorization: `Bearer ${KEY}` } })).json();
  await vi.waitFor(async () => expect(await ask('/health')).toEqual({ status: 'ok' }), 60_000);
  const lastRequest = () => fetched.mock.calls.map(([url, { body }]) => ({ url, body })).findLast(({ body }) => body);
  return { baseUrl: `${root}/v1`, replyTokens, ask, child, lastRequest };
}

/** The Messages API must name a limit for the reply, which wins over the server's. So it names the server's. */
async function connect(chat, api, { baseUrl, replyTokens }, { key = KEY, ...info } = {}) {
  const backend = await serverProvider({ api, baseUrl, key }, { model: 'model.gguf' }).chosen();
  chat.editor.backend = async () => ({
    describe: async () => ({ ...(await backend.describe()), ...info }),
    stream: (request, signal) => backend.stream({ ...request, replyTokens }, signal),
  });
}

const outcomeOf = ({ failure, status }) => failure?.message ?? status;

describe.each([
  ['openai', '/chat/completions'],
  ['anthropic', '/messages'],
])('as the provider %s', (api, path) => {
  async function start({ replyTokens, ...options } = {}) {
    const [chat, server] = [scriptedChat(FILES), await startServer(replyTokens)];
    await connect(chat, api, server, options);
    return { chat, server };
  }

  it('tells its window, streams, counts, and gets the first turn with the second', async () => {
    const { chat, server } = await start();
    const [first, second] = [await chat.send('FIRST @a.ts'), await chat.send('SECOND')];
    expect([first, second].map(outcomeOf)).toEqual(['done', 'done']);
    const model = await (await chat.editor.backend()).describe();
    expect(model).toMatchObject({ provider: 'llama.cpp', window: WINDOW, takesTools: true });
    expect(chat.deltas.length).toBeGreaterThan(2);
    expect(second.usage.outputTokens).toBe(16);
    expect(second.usage.inputTokens).toBeGreaterThan(first.usage.inputTokens);
    const { url, body } = server.lastRequest();
    expect(url).toBe(server.baseUrl + path);
    expect(body.match(/ROOTRULE|FIRST|FILETEXT|SECOND/g)).toEqual(['ROOTRULE', 'FIRST', 'FILETEXT', 'SECOND']);
    expect(body).toContain(JSON.stringify(replyTextOf(first).trim()).slice(1, -1));
  });

  it('stops generating at Stop, and the chat goes on', async () => {
    const { chat, server } = await start({ replyTokens: 10_000 });
    for (const text of ['Hi', 'Again']) {
      void chat.next('delta').then(() => chat.chat.open.stop());
      expect(outcomeOf(await chat.send(text))).toBe('stopped');
      await expect.poll(() => server.ask('/slots'), { timeout: 60_000 }).toMatchObject([{ is_processing: false }]);
      expect([(await server.ask('/slots'))[0].next_token].flat()[0].n_decoded).toBeLessThan(5000);
    }
  });

  it('refuses a request over its window, and takes the next', async () => {
    const { chat } = await start({ window: 200_000 });
    expect(outcomeOf(await chat.send('See @big.txt'))).toMatch(/Remove references.*exceeds the available context/);
    expect(outcomeOf(await chat.send('Hi'))).toBe('done');
  });

  it('gets a large file cut to fit by its own count', async () => {
    const { chat } = await start({ takesTools: false });
    await chat.send('See @big.txt:1-300');
    const turn = await chat.send('See @big.txt');
    expect(outcomeOf(turn)).toBe('done');
    expect(turn.usage.inputTokens).toBeGreaterThan(WINDOW / 2);
  });

  it('is not sent an image, which its model does not take', async () => {
    const turn = await (await start()).chat.send('See @a.png');
    expect([outcomeOf(turn), turn.notices[0].text]).toEqual(['done', expect.stringMatching(/a\.png/)]);
  });

  it('rejects a wrong key', async () => {
    const { chat } = await start({ key: 'wrong' });
    expect(outcomeOf(await chat.send('Hi'))).toMatch(/rejected the key/);
  });

  it('leaves the partial reply when it dies', async () => {
    const { chat, server } = await start({ replyTokens: 10_000 });
    void chat.next('delta').then(() => server.child.kill('SIGKILL'));
    const turn = await chat.send('Hi');
    expect(outcomeOf(turn)).toMatch(/broke off/);
    expect(replyTextOf(turn)).not.toBe('');
  });
});

it('a conversation with a tool call moves between the two providers', async () => {
  const [chat, server] = [scriptedChat(FILES, { takesTools: true }), await startServer()];
  await chat.send('LOOK', [[call('read_file', { path: 'a.ts' })], ['SEEN']]);
  for (const [at, api] of ['openai', 'anthropic', 'openai'].entries()) {
    await connect(chat, api, server);
    expect(outcomeOf(await chat.send('NEXT'))).toBe('done');
    const words = server.lastRequest().body.match(/LOOK|FILETEXT|SEEN|NEXT/g);
    expect(words).toEqual(['LOOK', 'FILETEXT', 'SEEN', ...Array(at + 1).fill('NEXT')]);
  }
});
