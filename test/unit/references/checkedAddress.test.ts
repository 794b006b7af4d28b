import { brotliCompressSync, deflateSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createWeb } from '../../../src/node/web/web';
import { startWebServer } from '../../support/webServer';

// The test's own server stands in for a public one.
vi.mock('../../../src/node/web/addresses', async (original) => ({
  ...(await original<object>()),
  isLocalHost: async (name, lookUp) => (await lookUp(name)).some((address) => address !== '127.0.0.1'),
}));

/** Each name leads to the server when it is first looked up, and to a local address after that. */
async function read(routeOf) {
  const [hosts, names]: string[][] = [[], []];
  const server = await startWebServer((path, { headers }) => {
    hosts.push(headers.host.replace(`:${port}`, ''));
    return routeOf(path, port);
  });
  onTestFinished(server.close);
  const { port } = new URL(server.origin);
  const lookUp = async (name) => {
    const address = names.includes(name) ? '127.0.0.2' : '127.0.0.1';
    names.push(name);
    return [address];
  };
  const page = await createWeb(() => false, { lookUp }).read(new URL(`http://first.localhost:${port}/`));
  return { page, hosts, names };
}

const text = (body, headers = {}) => [200, { 'content-type': 'text/plain', ...headers }, body];

it('connects to the address that was checked, at each hop, under the name of the host', async () => {
  const both = ['first.localhost', 'second.localhost'];
  const result = await read((path, port) =>
    path === '/' ? [302, { location: `http://second.localhost:${port}/end` }] : text('end'),
  );
  expect(result).toMatchObject({ page: { text: 'end' }, hosts: both, names: both });
});

it('asks when a name leads to a local address by the next hop', async () => {
  const { page, hosts } = await read(() => [302, { location: '/next' }]);
  expect(page).toEqual({ unapprovedOrigin: expect.stringContaining('first.localhost') });
  expect(hosts).toHaveLength(1);
});

it.each([
  ['br', brotliCompressSync],
  ['deflate', deflateSync],
])('reads a body in %s', async (encoding, compress) => {
  const { page } = await read(() => text(compress('small'), { 'content-encoding': encoding }));
  expect(page).toMatchObject({ text: 'small' });
});

it('fails on a body that is not compressed as it says', async () => {
  await expect(read(() => text('plain', { 'content-encoding': 'gzip' }))).rejects.toThrow('Z_DATA_ERROR');
});
