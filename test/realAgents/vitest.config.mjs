import { defineConfig } from 'vitest/config';
import { aliases } from '../../scripts/aliases.mjs';

export default defineConfig({
  resolve: { alias: aliases },
  test: {
    include: ['test/realAgents/*.test.ts'],
    testTimeout: 240_000,
    server: { deps: { inline: ['@secretlint/core'] } },
  },
});
