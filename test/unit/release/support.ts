import { execFile } from 'node:child_process';
import fs from 'node:fs';

// Each fixture was recorded from the release's own code, with its folders renamed. Never change one: a later release
// gets a folder of its own.
export const fixture = (name, release = '0.1') => fs.readFileSync(`test/fixtures/release-${release}/${name}`, 'utf8');

const NAMING_FIELDS = ['path', 'state', 'code', 'severity'];

/** A line for each field with its type, and one for each list item with the values that name it. */
export function factsOf(value, at = '') {
  if (Array.isArray(value)) return [`${at}: array`, ...value.flatMap((item) => factsOf(item, `${at}[]`))];
  if (value === undefined) return [];
  if (value === null || typeof value !== 'object') return [`${at}: ${value === null ? 'null' : typeof value}`];
  const names = NAMING_FIELDS.flatMap((field) => value[field] ?? []);
  return [
    ...(names.length > 0 ? [`${at} = ${names.join(' ')}`] : []),
    ...Object.entries(value).flatMap(([field, inner]) => factsOf(inner, `${at}.${field}`)),
  ];
}

/** `ORIGIN` in an argument stands for a web server's address, and `BASE` in a fact for the folder above the project. */
export function runCli(cli, { args, input }, { base, root, origin }) {
  const home = `${base}/home`;
  const env = { ...process.env, HOME: home, USERPROFILE: home, HERMES_HOME: '', XDG_CACHE_HOME: `${base}/cache` };
  const words = args.map((word) => word.replace('ORIGIN', origin));
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [cli, ...words], { cwd: root, env }, (_, stdout, stderr) => {
      const facts = args.includes('--json') && stdout ? factsOf(JSON.parse(stdout.replaceAll(base, 'BASE'))) : [];
      resolve({ status: child.exitCode, facts: [...new Set(facts)], stdout, stderr });
    });
    child.stdin.end(input);
  });
}
