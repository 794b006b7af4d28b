import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { aliases } from '../../scripts/aliases.mjs';

export default defineConfig({
  root: path.resolve(import.meta.dirname, '../..'),
  resolve: { alias: aliases },
  test: {
    include: [process.env.HERMES_EDITOR_TESTS ?? 'test/editor/*.test.ts'],
    globalSetup: 'test/editor/support/globalSetup.ts',
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
