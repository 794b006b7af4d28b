import { fileURLToPath } from 'node:url';

/** Packages that the build and the tests both replace. */
export const aliases = {
  '@secretlint/profiler': fileURLToPath(new URL('../src/core/workspace/noProfiler.ts', import.meta.url)),
};
