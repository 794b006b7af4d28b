import { defineConfig } from 'vitest/config';
import { aliases } from '../../scripts/aliases.mjs';

export default defineConfig({
  resolve: { alias: aliases },
  test: {
    include: ['test/realPeers/*.test.ts'],
    testTimeout: 240_000,
    setupFiles: ['test/realPeers/offline.ts'],
    server: { deps: { inline: ['@secretlint/core'] } },
  },
});
