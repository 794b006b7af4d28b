// npm run bench -- [NAME…] [ARGUMENT…]: runs each NAME.bench.ts, or all of them, in a process of its own.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import * as esbuild from 'esbuild';
import { aliases } from '../../scripts/aliases.mjs';

const root = path.resolve(import.meta.dirname, '../..');
const all = fs.readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
const words = process.argv.slice(2);
const chosen = all.filter((name) => words.includes(name));
const node = (...args) => spawnSync(process.execPath, args, { stdio: 'inherit' }).status;

if (node(path.join(root, 'esbuild.mjs')) !== 0) process.exit(1);
console.log(`${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, Node ${process.version}`);
for (const name of chosen.length > 0 ? chosen : all) {
  console.log(`\n== ${name}`);
  // Beside the shipped files, so that it finds the worker and the grammars.
  const outfile = path.join(root, 'dist', `${name}.bench.js`);
  const entryPoints = [path.join(import.meta.dirname, `${name}.bench.ts`)];
  await esbuild.build({
    entryPoints,
    outfile,
    bundle: true,
    platform: 'node',
    alias: { ...aliases, 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
    logLevel: 'error',
  });
  if (node('--expose-gc', outfile, ...words.filter((word) => !all.includes(word))) !== 0) process.exitCode = 1;
  fs.rmSync(outfile, { force: true });
}
