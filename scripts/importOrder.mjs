import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const CORE =
  'workspace project codebase docs references context model tools conversation request turn theory operations';

/** A place imports only from itself and from earlier rows. Places in one row do not import one another. */
const ORDER = [
  ['src/core/base'],
  ['src/protocol', 'src/pageProtocol'],
  ...CORE.split(' ').map((name) => [`src/core/${name}`]),
  ['src/chat'],
  ['src/backends', 'src/node'],
  ['src/api', 'src/mcp'],
  ['src/cli', 'src/extension', 'src/index', 'webview'],
];

function placeOf(file, root) {
  const name = path
    .relative(root, file)
    .replaceAll('\\', '/')
    .replace(/(\.d)?\.tsx?$/, '');
  const place = ORDER.flat().find((each) => `${name}/`.startsWith(`${each}/`));
  return { name: place ?? name, row: ORDER.findIndex((row) => row.includes(place)) };
}

/** Of every kind: static, type-only, `import()` and `export from`. */
function importsIn(file, text) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const start = path.resolve(path.dirname(file), fileName);
    const target = ['.ts', '.tsx', '.d.ts'].map((ending) => start + ending).find(fs.existsSync);
    return fileName.startsWith('.') && target ? { target, pos } : [];
  });
}

const known = new Map();

function targetsOf(file) {
  const { mtimeMs } = fs.statSync(file);
  if (known.get(file)?.mtimeMs !== mtimeMs)
    known.set(file, { mtimeMs, targets: importsIn(file, fs.readFileSync(file, 'utf8')).map(({ target }) => target) });
  return known.get(file).targets;
}

/** The shortest chain of imports from `start` to `goal`, if there is one. */
function chain(start, goal) {
  const chains = new Map([[start, [start]]]);
  for (const [file, files] of chains) {
    if (file === goal) return files;
    for (const next of targetsOf(file)) if (!chains.has(next)) chains.set(next, [...files, next]);
  }
  return undefined;
}

/** An ESLint rule. The usual plugins pass over circles that a type import closes. */
export const importOrder = {
  create: ({ filename, cwd, sourceCode, report }) => ({
    Program(node) {
      const own = placeOf(filename, cwd);
      if (own.row < 0) return report({ node, message: 'This folder has no place in scripts/importOrder.mjs.' });
      for (const { target, pos } of importsIn(filename, sourceCode.text)) {
        const loc = sourceCode.getLocFromIndex(pos);
        const other = placeOf(target, cwd);
        const circle = chain(target, filename)?.map((file) => path.basename(file));
        if (other.name !== own.name && other.row >= own.row)
          report({ loc, message: `${own.name} may not import ${other.name}: see docs/architecture.md.` });
        else if (circle) report({ loc, message: `This import closes a circle: ${circle.join(' → ')}.` });
      }
    },
  }),
};
