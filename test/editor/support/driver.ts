import fs from 'node:fs';
import { vi } from 'vitest';
import { readJson } from '../../../scripts/lib/run.mjs';

/** The test's side of test/fixtures/driver, which announces its port and token in a file. */
export class Driver {
  constructor(private readonly file: string) {}

  async connected() {
    const announced = () => {
      if (!fs.existsSync(this.file)) throw new Error('The extension host did not start. See its log in test-results/.');
    };
    await vi.waitFor(announced, { timeout: 120_000, interval: 50 });
  }

  async call(source: string, args: unknown[]) {
    const { port, token } = readJson(this.file);
    const response = await fetch(`http://127.0.0.1:${port}/`, {
      method: 'POST',
      headers: { authorization: token },
      body: JSON.stringify({ source, args }),
    });
    const { value, error } = await response.json();
    if (error) throw new Error(`In the extension host: ${error}`);
    return value;
  }
}
