import { defineConfig } from 'vitest/config';
import { aliases } from './scripts/aliases.mjs';
import { unitTestFiles } from './scripts/unitTestFiles.mjs';

const { alone, sharing } = unitTestFiles();

export default defineConfig({
  resolve: { alias: aliases },
  test: {
    projects: [
      { extends: true, test: { name: 'alone', include: alone } },
      { extends: true, test: { name: 'sharing', include: sharing, isolate: false } },
    ],
    setupFiles: ['test/unit/support/seed.ts'],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    server: { deps: { inline: ['@secretlint/core'] } },
  },
});
