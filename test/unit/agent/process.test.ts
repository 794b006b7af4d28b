import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseCommand, placesOf } from '../../../src/backends/agent/command';
import { agentDoes, isAlive } from '../../support/agents';
import { hold } from '../../support/modelServer';
import { agentAt, bundle, folder, keeper, scripted, turn } from './support';

describe('the command', () => {
  it.each([
    ['  hermes   acp ', ['hermes', 'acp']],
    [`"C:\\Program Files\\a.exe" --name='b c' ""`, ['C:\\Program Files\\a.exe', '--name=b c', '']],
    [`a "it's" $(b); c`, ['a', "it's", '$(b);', 'c']],
  ])('%s is split without a shell', (line, words) => expect(parseCommand(line)).toEqual(words));

  it.each([
    ['', /empty/],
    ['a "b', /not closed/],
  ])('"%s" is refused', (line, message) => expect(() => parseCommand(line)).toThrow(message));

  it.each([
    ['hermes', { PATH: '.::bin:/usr/bin' }, 'linux', ['/usr/bin/hermes']],
    ['./hermes', { PATH: '/usr/bin' }, 'linux', []],
    ['hermes', { Path: '.;"C:\\b c"', PATHEXT: '.EXE;.CMD' }, 'win32', ['C:\\b c\\hermes.exe', 'C:\\b c\\hermes.cmd']],
    ['D:\\a.CMD', {}, 'win32', ['D:\\a.CMD']],
  ] as const)('%s is never looked for in the workspace (%#)', (program, env, platform, places) =>
    expect(placesOf(program, env, platform)).toEqual(places),
  );
});

describe('an agent is reported', () => {
  it('when its program is missing', () =>
    expect(agentAt('no-such-agent acp').open({})).rejects.toThrow(/"no-such-agent" was not found.*PATH/));

  it('when its folder is missing', async () => {
    const { backend } = await scripted();
    await expect(backend.open({ folder: `${folder}/gone` })).rejects.toThrow(/could not be started in .*gone/);
  });

  it.each([
    ['never answers', { isMute: true, banner: 'Password:\n' }, { startMs: 3000 }, /did not answer in 3 s.*Password:/],
    ['speaks another version', { protocolVersion: 2 }, {}, /speaks version 2/],
  ])('and ended when it %s', async (_, traits, options, message) => {
    const { peer, backend } = await scripted(traits, options);
    await expect(backend.open({})).rejects.toThrow(message);
    await expect(backend.open({})).rejects.toThrow(message);
    await expect.poll(() => peer.reports('cwd').map(({ pid }) => isAlive(pid)), { timeout: 10_000 }).toEqual([false]);
  });

  it('once for noise on stdout, which costs no message', async () => {
    const { peer, backend } = await scripted({ banner: '\x1b[1mWelcome\x1b[0m\n{"level":"info"}\n' });
    const session = await backend.open({});
    peer.reply(['a', agentDoes.print('50%...'), 'b\u2028c']);
    const notices = expect.stringMatching(/3 lines outside the protocol.*It said: Welcome$/);
    expect(await turn(session)).toMatchObject({ text: 'ab\u2028c', notices });
    expect((await turn(session)).notices).toBe('');
  });
});

describe('no process is left', { timeout: 30_000 }, () => {
  const children = [agentDoes.startChild(), agentDoes.startChild({ detached: true })];

  async function expectAllToEnd(peer, end: () => unknown) {
    await expect.poll(() => peer.reports('child'), { timeout: 15_000 }).toHaveLength(2);
    const pids = [peer.reports('cwd')[0].pid, ...peer.reports('child').map(({ child }) => child)];
    expect(pids.filter(isAlive)).toEqual(pids);
    await end();
    await expect.poll(() => pids.filter(isAlive), { timeout: 10_000 }).toEqual([]);
  }

  it('when the backend is disposed of', async () => {
    const { peer, backend } = await scripted();
    peer.reply([...children, hold()]);
    const running = turn(await backend.open({}));
    await expectAllToEnd(peer, () => backend.dispose());
    expect((await running).failure.message).toMatch(/was stopped/);
  });

  it('when its host is killed', async () => {
    const { peer } = await scripted();
    peer.reply([...children, hold()]);
    const setup = JSON.stringify({ command: peer.command, keeper, folder });
    const host = spawn(process.execPath, [bundle('test/support/agentHost.ts'), setup], { stdio: 'ignore' });
    onTestFinished(() => void host.kill());
    await expectAllToEnd(peer, () => host.kill('SIGKILL') && once(host, 'exit'));
  });

  it.skipIf(process.platform === 'win32')('when the agent is killed', async () => {
    const { peer, backend } = await scripted();
    peer.reply([agentDoes.startChild(), agentDoes.startChild(), hold()]);
    const running = turn(await backend.open({}));
    await expectAllToEnd(peer, () => process.kill(peer.reports('cwd')[0].pid, 'SIGKILL'));
    expect((await running).failure.message).toMatch(/exited with code 137/);
  });
});
