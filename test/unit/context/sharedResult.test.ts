import { setImmediate as tick } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SharedResult } from '../../../src/extension/context/sharedResult';

it('many changes during a run cost one more run, which starts after it even if it fails', async () => {
  const runs = [];
  const result = new SharedResult(() => new Promise((resolve, reject) => runs.push({ resolve, reject })));
  const first = result.get();
  await tick();
  const later = [1, 2, 3].map(() => (result.outdate(), result.get()));
  await tick();
  expect(runs).toHaveLength(1);
  runs[0].reject(new Error('Git failed'));
  await expect(first).rejects.toThrow('Git failed');
  await tick();
  runs[1].resolve('new');
  expect(await Promise.all([...later, result.get()])).toEqual(['new', 'new', 'new', 'new']);
  expect(runs).toHaveLength(2);
});

it('a run that stops at its signal hands its caller the next result', async () => {
  let runs = 0;
  const result = new SharedResult(async (signal) => {
    if ((await ++runs) === 1) result.outdate();
    signal.throwIfAborted();
    return runs;
  });
  expect(await result.get()).toBe(2);
});
