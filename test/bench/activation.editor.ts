import fs from 'node:fs';
import { expect, it } from 'vitest';
import { until, useEditor } from '../editor/support/editor';

const WINDOWS = 9;
const editor = useEditor({ copyOf: 'examples/demo', git: true });

it('reads the activation times from Startup Performance', { timeout: 600_000 }, async () => {
  // The editor starts every start-up extension's clock at once, so ours would be charged for this one's loading too.
  await editor.execute('extension.open', 'vscode.merge-conflict');
  await editor.page.locator('.extension-editor').getByText('Disable', { exact: true }).locator('visible=true').click();
  await editor.page.locator('.extension-editor').getByText('Enable', { exact: true }).locator('visible=true').waitFor();
  await editor.reset();
  const times = [];
  for (let run = 0; run < WINDOWS; run++) {
    await editor.reload();
    await editor.execute('perfview.show');
    const row = await until(async () => /^\| hermes-context\.hermes-context .*/m.exec(await editor.text())?.[0]);
    expect(await editor.text()).not.toContain('| vscode.merge-conflict');
    const [load, call, finish] = row.split('|').slice(3, 6).map(Number);
    times.push({ load, call, finish });
    await editor.reset();
  }
  fs.mkdirSync('test-results', { recursive: true });
  expect(times).toHaveLength(WINDOWS);
  fs.writeFileSync('test-results/activation.json', JSON.stringify(times));
});
