import fs from 'node:fs';
import { expect, it } from 'vitest';
import { until, useEditor } from '../editor/support/editor';

const WINDOWS = 9;
const editor = useEditor({ copyOf: 'examples/demo', git: true });

it('reads the activation times from Startup Performance', { timeout: 600_000 }, async () => {
  const times = [];
  for (let run = 0; run < WINDOWS; run++) {
    if (run > 0) await editor.reload();
    await editor.execute('perfview.show');
    const row = await until(async () => /^\| hermes-context\.hermes-context .*/m.exec(await editor.text())?.[0]);
    const [load, call, finish] = row.split('|').slice(3, 6).map(Number);
    times.push({ load, call, finish });
    await editor.reset();
  }
  fs.mkdirSync('test-results', { recursive: true });
  expect(times).toHaveLength(WINDOWS);
  fs.writeFileSync('test-results/activation.json', JSON.stringify(times));
});
