import fs from 'node:fs';
import path from 'node:path';

const EXPORT = /^export (?:abstract |async |declare )*(?:class|const|enum|function\*?|interface|let|type) (\w+)/gm;

const known = new Map();

function namesIn(file) {
  const { mtimeMs } = fs.statSync(file);
  if (known.get(file)?.mtimeMs !== mtimeMs)
    known.set(file, { mtimeMs, names: [...fs.readFileSync(file, 'utf8').matchAll(EXPORT)].map(([, name]) => name) });
  return known.get(file).names;
}

/** A declaration file is left out, since it describes what another file defines. */
const sourcesIn = (root) =>
  ['src', 'webview']
    .flatMap((top) =>
      fs.readdirSync(path.join(root, top), { recursive: true }).map((name) => path.join(root, top, name)),
    )
    .filter((file) => /(?<!\.d)\.tsx?$/.test(file));

/** An ESLint rule: a name that is exported means one thing in the whole source, so a search for it finds only that. */
export const uniqueExports = {
  create: ({ filename, cwd, sourceCode, report }) => ({
    Program(node) {
      if (filename.endsWith('.d.ts')) return;
      const others = sourcesIn(cwd).filter((file) => file !== filename);
      const definers = new Map(others.flatMap((file) => namesIn(file).map((name) => [name, file])));
      for (const { 1: name, index } of sourceCode.text.matchAll(EXPORT)) {
        if (!definers.has(name)) continue;
        const message = `${path.relative(cwd, definers.get(name))} exports ${name} too. Give one a more exact name.`;
        report({ node, loc: sourceCode.getLocFromIndex(index), message });
      }
    },
  }),
};
