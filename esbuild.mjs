import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import * as esbuild from 'esbuild';
import { aliases } from './scripts/aliases.mjs';
import { copyGrammars } from './scripts/grammars.mjs';
import { noticesFor } from './scripts/notices.mjs';

const root = import.meta.dirname;
const require = createRequire(import.meta.url);
const debug = process.argv.includes('--debug');
const common = {
  absWorkingDir: root,
  bundle: true,
  metafile: true,
  minify: !debug,
  sourcemap: debug,
  logLevel: 'warning',
  outdir: 'dist',
};
const forNode = {
  ...common,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  supported: { 'dynamic-import': false },
  // The ES module build reads import.meta.url, which a CommonJS bundle lacks.
  alias: {
    ...aliases,
    'web-tree-sitter': require.resolve('web-tree-sitter'),
    // Its main file hides what it requires from a bundler.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    '@modelcontextprotocol/server/_shims': './src/mcp/sdkShims.ts',
  },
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

/** Each provider package would otherwise hold the whole of zod, which is most of its size. */
const SHARED_ZOD = { 'lazy/zod': 'zod/v4' };
const shareZod = {
  name: 'share-zod',
  setup(build) {
    build.onResolve({ filter: /^zod\/v4$/ }, ({ importer }) =>
      importer.includes('ai-sdk') ? { path: './zod.js', external: true } : undefined,
    );
  },
};

/** Half of zod is its messages in other languages, which a bundler cannot tell to be unused. */
const dropZodLocales = {
  name: 'drop-zod-locales',
  setup(build) {
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {};' }));
  },
};

/** Each file that imported `vscode` itself would copy the whole API during activation. */
const shareEditorApi = {
  name: 'share-editor-api',
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'editor' ? { path, external: true } : { path, namespace: 'editor' },
    );
    build.onLoad({ filter: /./, namespace: 'editor' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/**
 * A program's own `import()`s become files too, so that activation and each command read only what they run. esbuild
 * splits only ES modules, so each piece is then turned into CommonJS.
 */
async function buildInPieces(name, source, plugins = []) {
  const options = {
    ...forNode,
    plugins: [splitLazyPackages, dropZodLocales, ...plugins],
    entryPoints: { [name]: source },
  };
  if (debug) return esbuild.build(options);
  const pieces = { format: 'esm', splitting: true, chunkNames: `${name}-[name]-[hash]`, supported: {}, write: false };
  const result = await esbuild.build({ ...options, ...pieces });
  const { format, target, minify, supported } = forNode;
  for (const { path, text } of result.outputFiles) {
    const { code } = await esbuild.transform(text, { format, target, minify, supported });
    fs.writeFileSync(path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  }
  return result;
}

async function buildExtension() {
  const result = await buildInPieces('extension', 'src/extension/extension.ts', [shareEditorApi]);
  if (!debug) await joinFirstPieces(result.metafile.outputs);
  return result;
}

/** The editor takes long over each file, so the pieces that activation needs are joined. Each leaves a pointer behind. */
async function joinFirstPieces(outputs) {
  const first = new Set(['dist/extension.js']);
  for (const file of first)
    for (const { path, kind, external } of outputs[file].imports)
      if (kind === 'import-statement' && !external) first.add(path);
  const [main, ...shared] = [...first].map((file) => `./${path.basename(file)}`);
  const later = Object.keys(outputs).flatMap((file) => (first.has(file) ? [] : `./${path.basename(file)}`));
  const contents = `module.exports = { pieces: [${shared.map((name) => `require('${name}')`)}], ...require('${main}') };`;
  const stdin = { contents, resolveDir: dist };
  const external = ['vscode', './lazy/*', ...later];
  const { outputFiles } = await esbuild.build({ ...forNode, stdin, external, write: false });
  fs.writeFileSync(path.join(dist, main), outputFiles[0].text);
  shared.forEach((name, at) =>
    fs.writeFileSync(path.join(dist, name), `module.exports = require('${main}').pieces[${at}];\n`),
  );
}

const dist = path.join(root, 'dist');
const entryPoints = {
  library: 'src/index.ts',
  indexWorker: 'src/node/codebase/worker.ts',
  agentKeeper: 'src/backends/agent/keeper.ts',
  docsWorker: 'src/node/docs/docsWorker.ts',
  pageWorker: 'src/node/web/pageWorker.ts',
};
const forPanel = { ...common, format: 'iife', target: 'chrome120', loader: { '.ttf': 'file' } };

fs.rmSync(dist, { recursive: true, force: true });
const builds = [
  await esbuild.build({ ...forNode, entryPoints, plugins: [splitLazyPackages] }),
  await buildInPieces('cli', 'src/cli/start.ts'),
  await buildExtension(),
  await esbuild.build({
    ...forNode,
    entryPoints: { ...lazyPackages, ...SHARED_ZOD },
    keepNames: true,
    plugins: [shareZod, dropZodLocales],
  }),
  await esbuild.build({
    ...forPanel,
    entryPoints: { webview: 'webview/main.tsx', contextPage: 'webview/contextPage/main.tsx' },
  }),
];
// For an `import`, Node guesses a CommonJS file's exports from its text, and minified code can defeat it.
const exported = Object.keys(require('./dist/library.js'));
fs.writeFileSync(
  path.join(dist, 'index.js'),
  exported.map((name) => `exports.${name} = require('./library.js').${name};\n`).join(''),
);
copyGrammars(dist);
fs.cpSync(path.join(root, 'media/skills'), path.join(dist, 'skills'), { recursive: true });
fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), noticesFor(builds));
// The npm package leaves out the same files as the copy that `connect` makes.
const editorOnlyPrefixes = require('./src/node/connect/editorOnlyPrefixes.json');
fs.writeFileSync(path.join(dist, '.npmignore'), editorOnlyPrefixes.map((start) => `/${start}*\n`).join(''));
