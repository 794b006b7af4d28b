import fs from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const tests = path.join(root, 'test');

/** What one file would leave behind for the next, or holds in threads and programs that outlast it. */
const CHANGES_PROCESS =
  /\bvi\.(?!fn|wait)|process\.(env(\.\w+|\[.*\]) *\S*= |chdir|on)|delete process|node\/(codebase|docs)\/|backends\/agent\//;
/** A shared module is loaded once, so its hooks would serve only the first file. */
const HOOK = /^(before|after)(All|Each)\(/m;

function needsOwnProcess(file, seen = new Set()) {
  if (seen.has(file)) return false;
  seen.add(file);
  const text = fs.readFileSync(file, 'utf8');
  if (CHANGES_PROCESS.test(text) || (!file.endsWith('.test.ts') && HOOK.test(text))) return true;
  return Array.from(text.matchAll(/from '(\..+)'/g), ([, name]) => path.resolve(file, `../${name}.ts`)).some(
    (helper) => helper.startsWith(tests) && fs.existsSync(helper) && needsOwnProcess(helper, seen),
  );
}

/** Loading the source takes longer than most files' tests, so those that can share a process do. */
export function unitTestFiles() {
  const all = fs
    .readdirSync(path.join(tests, 'unit'), { recursive: true })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `test/unit/${name.replaceAll(path.sep, '/')}`);
  const alone = all.filter((file) => needsOwnProcess(path.join(root, file)));
  return { alone, sharing: all.filter((file) => !alone.includes(file)) };
}
