import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

/**
 * The path of a module that holds gpt-tokenizer's list of tokens. That list is an array literal, which takes
 * V8 over 100 ms to read and cannot be interrupted. This is one string, in which each token follows its length.
 */
export function packedTokenTable() {
  // Inside the package, so that an upgrade removes it and the notices credit the package.
  const file = path.join(path.dirname(require.resolve('gpt-tokenizer/package.json')), '.cache/o200k.mjs');
  const madeAt = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (madeAt > fs.statSync(import.meta.filename).mtimeMs) return file;

  const tokens = require('gpt-tokenizer/bpeRanks/o200k_base').default.map((token) => Buffer.from(token));
  const packed = Buffer.concat(tokens.flatMap((token) => [Buffer.of(token.length), token]));
  const source = `export default new Uint8Array(Buffer.from('${packed.toString('base64')}', 'base64'));\n`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // The build and the tests may run side by side.
  fs.writeFileSync(`${file}.${process.pid}`, source);
  fs.renameSync(`${file}.${process.pid}`, file);
  return file;
}
