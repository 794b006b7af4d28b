import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import './offline';
import { ruleFilesIn } from './ruleFiles';
import { scratchFolder, scratchRepository, writeFiles } from './scratch';
import { scriptedModel } from './scriptedModel';
import { SETUPS } from './setups';

const { PATH, PROGRAMS } = process.env;
const CACHE = path.join(PROGRAMS, '../.cache');

const stringsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

/**
 * Runs a real assistant for one turn in a new repository of `files`, where its model reads each of the paths in `read`.
 * Gives the text of each request. They are kept beside the programs, until those are updated.
 */
export async function requestsOf(id, files, { cwd = '.', read = [] } = {}) {
  const installed = fs.readFileSync(path.join(PROGRAMS, '../.package-lock.json'), 'utf8');
  const hash = createHash('sha256').update(JSON.stringify([installed, files, cwd, read]));
  const kept = path.join(CACHE, 'requests', `${id}-${hash.digest('hex').slice(0, 16)}.json`);
  if (!fs.existsSync(kept)) {
    const requests = await run(id, scratchRepository(files), { start: cwd, read });
    fs.mkdirSync(path.dirname(kept), { recursive: true });
    fs.writeFileSync(kept, JSON.stringify(requests));
  }
  return JSON.parse(fs.readFileSync(kept, 'utf8'));
}

/** By each assistant's id, the text of its first request in a copy of a folder's rule files. */
export async function firstRequests(folder, ids = Object.keys(SETUPS)) {
  const files = ruleFilesIn(folder);
  const requests = {};
  for (const id of ids) [requests[id]] = await requestsOf(id, files);
  return requests;
}

/**
 * The text of each request of one turn. `prepare` gets the environment first, and the model makes `calls` after its
 * reads. `home` is a scratch folder that outlasts the turn. A `prompt` that is a slash command need not ask the model.
 */
export async function run(id, root, options) {
  const {
    start = '.',
    read = [],
    calls = [],
    flags = [],
    prompt = 'Go on',
    prepare,
    home: HOME = scratchFolder(),
  } = options;
  const setup = SETUPS[id];
  const model = await scriptedModel();
  model.calls.push(...read.map((name) => setup.read(path.join(root, name))), ...calls);
  const cwd = path.join(root, start);
  writeFiles(HOME, setup.home(model.url, root));
  // Copilot CLI unpacks itself into its cache, which is slow.
  const cache = id === 'copilot' && { XDG_CACHE_HOME: CACHE };
  const env = { PATH, HOME, PWD: cwd, TMPDIR: scratchFolder(), ...cache, ...setup.env(model.url) };
  prepare?.(env);
  // Whatever it leaves running ends with the namespace.
  const alone = ['--pid', '--fork', '--kill-child', '--mount-proc'];
  const command = [path.join(PROGRAMS, id), ...setup.oneTurn, ...[prompt].flat(), ...flags];
  const running = promisify(execFile)('unshare', [...alone, ...command], {
    cwd,
    env,
    timeout: 180_000,
    killSignal: 'SIGKILL',
  });
  running.child.stdin.end();
  const { stderr } = await running;
  if (prompt[0] !== '/' && model.requests.length <= read.length + calls.length)
    throw new Error(`${id} ended before the turn did.\n${stderr}`);
  return model.requests.map((request) => stringsIn(JSON.parse(request.slice(request.indexOf(' ')))).join('\n'));
}
