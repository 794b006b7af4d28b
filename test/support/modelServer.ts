import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { playGemini } from './geminiScript';
import { playMessage } from './messagesScript';
import { play, type Reply } from './modelScript';
import { playResponse } from './responsesScript';
import { refusalBy, sealOf, type Issued, type Service } from './services';

export { hold, type Reply, type Step } from './modelScript';

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

export const SCRIPTED_MODEL = 'scripted';

const PLAYERS = { '/messages': playMessage, '/responses': playResponse, ':streamGenerateContent': playGemini };

/** A scripted server on a free loopback port, which speaks every protocol. As a `service` it refuses what that does. */
export async function startModelServer({
  models = [SCRIPTED_MODEL],
  window = undefined as number | undefined,
  service = undefined as Service | undefined,
} = {}) {
  const replies: Reply[] = [];
  const requests: ReturnType<typeof record>[] = [];
  const lookups: ReturnType<typeof record>[] = [];
  const routes: Record<string, unknown> = {
    '/v1/models': { data: models.map((id) => ({ id, context_length: window })) },
    ...service?.routes,
  };
  const issued: Issued = { seals: new Set(), thoughts: new Map() };

  const server = http.createServer(async (incoming, response) => {
    const request = record(incoming, Buffer.concat(await incoming.toArray()).toString());
    response.on('close', () => (request.closed = true));
    const player = Object.entries(PLAYERS).find(([path]) => request.path.includes(path))?.[1];
    if (player || request.path === '/v1/chat/completions') {
      requests.push(request);
      const reply = (service && refusalBy(service, request, issued)) ?? replies.shift() ?? ['OK'];
      if (!Array.isArray(reply)) return play(reply, response);
      const seal = sealOf(request.body);
      issued.seals.add(seal);
      const thought = reply.map((step) => step.reasoning ?? '').join('');
      for (const step of thought ? reply : []) issued.thoughts.set(step.toolCall?.id ?? step, thought);
      return player ? player(reply, response, seal) : play(reply, response, service?.style?.(seal));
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
  const { system, systemInstruction, messages, input, contents } = body;
  const all = [system ? { content: system } : (systemInstruction ?? []), messages ?? input ?? contents ?? []].flat();
  const texts = all.map(({ parts, content = parts }) =>
    Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? ''),
  );
  /** `text` is the text of all messages; `closed` turns true when either side ends the response. */
  return { path: url, headers, body, text: texts.join('\n') as string, closed: false };
}
