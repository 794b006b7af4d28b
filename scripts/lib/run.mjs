// Everything in scripts/lib uses Node's built-ins only, because it runs before `npm ci` has.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');
export const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
export const say = (text) => console.log(`> ${text}`);

export function writeFile(file, content, options) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content, options);
}

export function succeeds(program, args, options = {}) {
  const { status, signal } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (signal === 'SIGINT') process.exit(130);
  return status === 0;
}

/** Runs a program quietly. Its output appears only in the error, if it fails. */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 26, ...options });
  if (result.status === 0) return result.stdout;
  const output = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`;
  throw new Error(`${[program, ...args].join(' ')} failed.\n${output}`.trim());
}

/** The script behind a package's command. Node runs it directly, so Windows needs no shell. */
export function binOf(packageName, command = packageName) {
  const folder = path.join(root, 'node_modules', packageName);
  const { bin } = readJson(path.join(folder, 'package.json'));
  return path.join(folder, typeof bin === 'string' ? bin : bin[command]);
}

export const isFile = (file) => fs.existsSync(file) && fs.statSync(file).isFile();

export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.join(folder, name + ending))))
    .find(isFile);
}

/** Runs a script's body, and ends a failure with its message instead of a stack. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
