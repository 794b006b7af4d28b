import fs from 'node:fs';
import gracefulFs from 'graceful-fs';
import { getLocks } from 'proper-lockfile/lib/lockfile';
import { expect, it, onTestFinished, vi } from 'vitest';
import { withLock } from '../../../src/node/fileLock';
import { diskProject } from '../support/diskProject';

const newFile = () => `${diskProject({}, { repository: false }).root}/a.json`;
const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 5 });

function leaveLock(lock, secondsAgo) {
  const time = Date.now() / 1000 - secondsAgo;
  fs.mkdirSync(lock);
  fs.utimesSync(lock, time, time);
}

function spyOnLooks() {
  const looks = vi.spyOn(fs.promises, 'lstat');
  onTestFinished(() => looks.mockRestore());
  return looks;
}

it('holds FILE.lock, and gives it up when the work fails', async () => {
  const file = newFile();
  const work = async () => Promise.reject(new Error(`Held: ${fs.statSync(`${file}.lock`).isDirectory()}`));
  await expect(withLock(file, work)).rejects.toThrow('Held: true');
  expect(fs.existsSync(`${file}.lock`)).toBe(false);
});

it.each([
  ['an old lock', { '.lock': 10 }],
  ['a lock from before the clock was set back', { '.lock': -3600 }],
  ['the locks of a window that died while removing one', { '.lock': 20, '.lock.lock': 10 }],
])('gets past %s', async (_, ages) => {
  const file = newFile();
  for (const [ending, age] of Object.entries(ages)) leaveLock(file + ending, age);
  expect(await withLock(file, async () => 'done')).toBe('done');
});

it("of two waiters that find a stale lock, the slower leaves the other's new one alone", async () => {
  const file = newFile();
  // The folder's sweep, which looks at locks too, is then behind us.
  await withLock(file, async () => {});
  leaveLock(`${file}.lock`, 10);
  const events = [];
  const looks = spyOnLooks().mockImplementationOnce(async (lock) => {
    const stale = fs.lstatSync(lock);
    await until(() => events.includes('fast starts'));
    return stale;
  });
  const slow = withLock(file, async () => events.push('slow'));
  await until(() => looks.mock.calls.length > 0);
  await withLock(file, async () => {
    events.push('fast starts');
    looks.mockClear();
    await until(() => events.includes('slow') || looks.mock.calls.length > 2);
    events.push('fast ends');
  });
  await slow;
  expect(events).toEqual(['fast starts', 'fast ends', 'slow']);
});

it('work whose lock was removed still ends, and nothing is thrown', async () => {
  const file = newFile();
  const result = await withLock(file, async () => {
    expect(Object.keys(getLocks())).toHaveLength(1);
    fs.rmdirSync(`${file}.lock`);
    await until(() => Object.keys(getLocks()).length === 0);
    return 'done';
  });
  expect(result).toBe('done');
});

it.each(['mkdir', 'rmdir'])('gets past a passing EPERM from %s, and leaves no lock', async (step) => {
  const file = newFile();
  const refusal = Object.assign(new Error('EPERM'), { code: 'EPERM' });
  const refused = vi.spyOn(gracefulFs, step).mockImplementationOnce((...args) => args.at(-1)(refusal));
  onTestFinished(() => refused.mockRestore());
  expect(await withLock(file, async () => 'done')).toBe('done');
  expect(refused).toHaveBeenCalled();
  expect(fs.existsSync(`${file}.lock`)).toBe(false);
});
