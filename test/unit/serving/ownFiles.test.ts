import fs from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { callLogFile, logCall } from '../../../src/node/callLog';
import { installLauncher, launcherIn } from '../../../src/node/connect/launcher';
import { diskProject } from '../support/diskProject';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const refusal = (code) => Object.assign(new Error(code), { code });

function builtProgram() {
  const files = { 'cli.js': '', 'indexWorker.js': '' };
  const { base, root } = diskProject(files, { repository: false });
  const folder = `${base}/data`;
  const copies = () => fs.readdirSync(folder).filter((name) => name.startsWith('program-'));
  return { folder, copies, install: () => installLauncher(root, folder) };
}

it("the program's copy is put in place after a passing EPERM", async () => {
  const { folder, copies, install } = builtProgram();
  vi.spyOn(fs.promises, 'rename').mockRejectedValueOnce(refusal('EPERM'));
  await install();
  expect(copies()).toHaveLength(1);
  expect(fs.readFileSync(launcherIn(folder), 'utf8')).toContain(copies()[0]);
});

it('no launcher is written for a copy that could not be put in place', async () => {
  const { folder, install } = builtProgram();
  vi.spyOn(fs.promises, 'rename').mockRejectedValue(refusal('EACCES'));
  await expect(install()).rejects.toThrow('EACCES');
  expect(fs.readdirSync(folder)).toEqual([]);
});

it('windows that install at once leave one copy', async () => {
  const { copies, install } = builtProgram();
  await Promise.all([install(), install(), install()]);
  expect(copies()).toHaveLength(1);
});

it.each([
  ['a passing EPERM', () => vi.spyOn(fs.promises, 'rename').mockRejectedValueOnce(refusal('EPERM')), 1],
  ['several calls at once', () => {}, 4],
])('a full log becomes the older one, and keeps every call, with %s', async (_, disturb, calls) => {
  const { root, write } = diskProject({}, { repository: false });
  vi.stubEnv('XDG_DATA_HOME', root);
  write('hermes-context/calls.jsonl', `${'x'.repeat(5_000_000)}\n`);
  disturb();
  const call = { client: 'c', tool: 'attach', files: [], tokens: 1, isError: false };
  await Promise.all(Array.from({ length: calls }, () => logCall(call)));
  const [older, newer] = [`${callLogFile()}.1`, callLogFile()].map((file) =>
    fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '',
  );
  expect(older.length).toBeGreaterThan(5_000_000);
  expect((older + newer).match(/"attach"/g)).toHaveLength(calls);
});
