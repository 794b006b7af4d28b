import http from 'node:http';
import type { AddressInfo } from 'node:net';

/**
 * Serves `[status, headers, body]` by path on a free loopback port. A route of `'hang'` never ends its body. `routes`
 * may also be a function of the path and the request, and may take its time.
 */
export async function startWebServer(routes) {
  const requested: string[] = [];
  const server = http.createServer(async (request, response) => {
    const { url = '' } = request;
    requested.push(url);
    const route = typeof routes === 'function' ? await routes(url, request) : routes[url];
    if (route === 'hang') return void response.write('…');
    const [status, headers, body] = route ?? [404];
    response.writeHead(status, headers).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requested,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
