import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import * as esbuild from 'esbuild';
import { aliases } from './scripts/aliases.mjs';

const root = import.meta.dirname;
const require = createRequire(import.meta.url);
const common = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  keepNames: true,
  logLevel: 'warning',
  outdir: 'dist',
};
const forNode = {
  ...common,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode'],
  supported: { 'dynamic-import': false },
  // The ES module build reads import.meta.url, which a CommonJS bundle lacks.
  alias: { ...aliases, 'web-tree-sitter': require.resolve('web-tree-sitter') },
};

/** Each package that the source loads with `import()` becomes a file of its own, read on first use. */
const lazyPackages = {};
const splitLazyPackages = {
  name: 'split-lazy-packages',
  setup(build) {
    build.onResolve({ filter: /^[@\w][^:]*$/ }, ({ kind, path: name, importer }) => {
      if (kind !== 'dynamic-import' || importer.includes('node_modules')) return undefined;
      const file = `lazy/${name.replace(/^@/, '').replaceAll('/', '-')}`;
      lazyPackages[file] = name;
      return { path: `./${file}.js`, external: true };
    });
  },
};

const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, f]) => fs.existsSync(f)));

fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });
await esbuild.build({
  ...forNode,
  entryPoints: present({
    extension: 'src/extension/extension.ts',
    cli: 'src/cli/main.ts',
    index: 'src/index.ts',
    indexWorker: 'src/node/codebase/worker.ts',
  }),
  plugins: [splitLazyPackages],
});
await esbuild.build({ ...forNode, entryPoints: lazyPackages });
await esbuild.build({
  ...common,
  entryPoints: present({ webview: 'webview/main.tsx' }),
  format: 'iife',
  target: 'chrome120',
  loader: { '.ttf': 'file' },
});
if (fs.existsSync('scripts/grammars.mjs'))
  (await import('./scripts/grammars.mjs')).copyGrammars(path.join(root, 'dist'));
