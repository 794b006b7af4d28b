import { fileURLToPath } from 'node:url';
import { packedTokenTable } from './tokenTable.mjs';

/** Packages that the build and the tests both replace or supply. */
export const aliases = {
  '@secretlint/profiler': fileURLToPath(new URL('../src/core/workspace/noProfiler.ts', import.meta.url)),
  'token-table': packedTokenTable(),
};
