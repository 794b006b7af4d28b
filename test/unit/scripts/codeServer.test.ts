import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { serve } from '../../../scripts/lib/codeServer.mjs';

const module = new URL('../../../scripts/lib/codeServer.mjs', import.meta.url).href;
const command = (source) => [process.execPath, '-e', source, '--'];
const server = command(`
  const server = require('http').createServer((_, response) => response.end('up'));
  server.listen(0, '127.0.0.1', () => console.log('listening on http://127.0.0.1:' + server.address().port + '/'));
`);
const answers = (address) =>
  fetch(address).then(
    () => true,
    () => false,
  );

function scratchProfile() {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-serve-'));
  onTestFinished(() => fs.rmSync(profile, { recursive: true }));
  return profile;
}

it('reports what a server printed before it failed', async () => {
  const failing = command('console.error("no free port"); process.exit(1)');
  await expect(serve(failing, { profile: scratchProfile() })).rejects.toThrow('no free port');
});

// code-server has no Windows build, and Windows has no process groups.
if (process.platform !== 'win32')
  it.each(['SIGINT', 'SIGKILL'])('ends the server when its owner gets %s', async (signal) => {
    const source = `
      const [module, command, profile] = JSON.parse(process.argv[1]);
      import(module).then(({ serve }) => serve(command, { profile })).then(({ address }) => console.log(address));
    `;
    const owner = spawn(process.execPath, ['-e', source, JSON.stringify([module, server, scratchProfile()])], {
      detached: true,
    });
    onTestFinished(() => void owner.kill());
    const address = String(await once(owner.stdout, 'data')).trim();
    expect(await answers(address)).toBe(true);
    process.kill(-owner.pid, signal);
    await expect.poll(() => answers(address), { timeout: 30_000 }).toBe(false);
  });
