import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { playMessage } from './messagesScript';
import { play, type Reply } from './modelScript';

export { hold, type Reply, type Step } from './modelScript';

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

export const SCRIPTED_MODEL = 'scripted';

/** A scripted server on a free loopback port, which speaks OpenAI's protocol and Anthropic's. */
export async function startModelServer({ models = [SCRIPTED_MODEL], window = undefined as number | undefined } = {}) {
  const replies: Reply[] = [];
  const requests: ReturnType<typeof record>[] = [];
  const lookups: ReturnType<typeof record>[] = [];
  const routes: Record<string, unknown> = {
    '/v1/models': { data: models.map((id) => ({ id, context_length: window })) },
  };

  const server = http.createServer(async (incoming, response) => {
    const request = record(incoming, Buffer.concat(await incoming.toArray()).toString());
    response.on('close', () => (request.closed = true));
    if (request.path === '/v1/chat/completions' || request.path === '/v1/messages') {
      requests.push(request);
      const reply = replies.shift() ?? ['OK'];
      return request.path === '/v1/messages' && Array.isArray(reply)
        ? playMessage(reply, response)
        : play(reply, response);
    }
    lookups.push(request);
    const answer = routes[request.path.replace(/\?.*/, '')] ?? 404;
    response.writeHead(typeof answer === 'number' ? answer : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(typeof answer === 'number' ? { error: http.STATUS_CODES[answer] } : answer));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** Chat requests, oldest first. */
    requests,
    /** Every other request. */
    lookups,
    /** The JSON, or the bare status, that each other path answers with. */
    routes,
    /** Queues one reply per coming request. With none queued, the model says "OK". */
    reply: (...next: Reply[]) => void replies.push(...next),
    reset() {
      replies.length = requests.length = lookups.length = 0;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function record({ url = '', headers }: http.IncomingMessage, raw: string) {
  const body = raw ? JSON.parse(raw) : {};
  const texts = [...(body.system ? [{ content: body.system }] : []), ...(body.messages ?? [])].map(({ content }) =>
    Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? ''),
  );
  /** `text` is the text of all messages; `closed` turns true when either side ends the response. */
  return { path: url, headers, body, text: texts.join('\n') as string, closed: false };
}
