import fs from 'node:fs';
import { expect, it } from 'vitest';
import { until, useEditor } from '../editor/support/editor';

const WINDOWS = 5;
const editor = useEditor({ copyOf: 'examples/demo', git: true });

it('reads the activation time from Show Running Extensions', { timeout: 600_000 }, async () => {
  const times = [];
  for (let run = 0; run < WINDOWS; run++) {
    if (run > 0) await editor.reload();
    await editor.execute('workbench.action.showRuntimeExtensions');
    const row = editor.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Hermes Context' });
    times.push(Number((await until(async () => /Activation: (\d+)ms/.exec(await row.innerText())))[1]));
    await editor.reset();
  }
  expect(times).toHaveLength(WINDOWS);
  fs.writeFileSync('test-results/activation.json', JSON.stringify(times));
});
