import path from 'node:path';
import { defineConfig } from 'vitest/config';
import { aliases } from '../../scripts/aliases.mjs';
import { hasDisplay } from '../../scripts/lib/desktop.mjs';
import { editorChoice } from '../../scripts/lib/editorChoice.mjs';

const isHeadless = editorChoice() === 'code-server' || !hasDisplay();

export default defineConfig({
  root: path.resolve(import.meta.dirname, '../..'),
  resolve: { alias: aliases },
  test: {
    include: [process.env.HERMES_EDITOR_TESTS ?? 'test/editor/*.test.ts'],
    globalSetup: 'test/editor/support/globalSetup.ts',
    // Windows on one screen would take each other's focus and clipboard.
    maxWorkers: isHeadless ? 2 : 1,
    // Each file has its own window, and loading Playwright again would gain nothing.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
  },
});
