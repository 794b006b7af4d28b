import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { aliases } from '../../../scripts/aliases.mjs';
import { WorkerCodebase } from '../../../src/node/codebase/workerCodebase';
import { dist } from './support';

export const workerFile = path.join(dist, 'indexWorker.js');
buildSync({
  entryPoints: ['src/node/codebase/worker.ts'],
  outfile: workerFile,
  bundle: true,
  platform: 'node',
  // The main file of jsonc-parser hides what it requires from a bundler.
  mainFields: ['module', 'main'],
  alias: { ...aliases, 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
});

export function open(project, options = {}) {
  const cacheFolder = `${project.base}/cache`;
  const codebase = new WorkerCodebase({ policy: { root: project.root }, workerFile, cacheFolder, ...options });
  onTestFinished(() => codebase.dispose());
  const map = (question, signal?) => codebase.map({ question, tokens: 2000 }, signal);
  return { codebase, map, cacheFolder };
}

export function script(name, text) {
  fs.writeFileSync(path.join(dist, name), text);
  return path.join(dist, name);
}
