// npm run test:windows -- [NAME]: runs test/windows on Node for Windows, directly there and under Wine elsewhere.
import fs from 'node:fs';
import path from 'node:path';
import { build, ensureDependencies } from './lib/build.mjs';
import { main, root, say, succeeds } from './lib/run.mjs';
import { ensureWine } from './lib/wine.mjs';

await main(async () => {
  ensureDependencies();
  build();
  const { command, env } = process.platform === 'win32' ? { command: [process.execPath] } : await ensureWine();
  const [program, ...lead] = command;
  const [{ buildSync }, { aliases }] = await Promise.all([import('esbuild'), import('./aliases.mjs')]);
  const outdir = path.join('test-results', 'windows');
  const entryPoints = [`test/windows/${process.argv[2] ?? '*'}.test.ts`];
  fs.rmSync(path.join(root, outdir), { recursive: true, force: true });
  buildSync({ absWorkingDir: root, entryPoints, outdir, bundle: true, platform: 'node', alias: aliases });

  say('Running the Windows tests');
  const files = fs.readdirSync(path.join(root, outdir)).map((name) => path.join(outdir, name));
  // Under Wine, Node can write to a file but not to a pipe of this system.
  const log = path.join(root, outdir, 'output.log');
  const output = fs.openSync(log, 'w');
  const args = [...lead, '--test', '--test-reporter=spec', '--test-timeout=300000', ...files];
  const passed = succeeds(program, args, { env, stdio: ['ignore', output, output] });
  console.log(fs.readFileSync(log, 'utf8'));
  process.exitCode = passed ? 0 : 1;
});
