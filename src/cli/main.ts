#!/usr/bin/env node
import { version } from '../../package.json';
import { formatProblem, messageOf, reportedProblem } from '../core/base/problems';
import { Gate } from '../core/workspace/gate';
import { findProjectRoot } from '../core/workspace/projectRoot';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { annotationOf } from './annotations';
import { parseCall, USAGE, UsageError } from './arguments';
import { COMMANDS, type Result } from './commands';
import { withHost } from './host';
import { SERVING_COMMANDS } from './serving';
import { withoutControls } from './terminal';

const APPROVING_FLAGS: Record<string, string> = { approve: '--trust PATH', approveUrl: '--allow-local-urls' };

async function run(args: string[]): Promise<number> {
  const call = parseCall(args);
  if (call.help || call.version) {
    console.log(call.help ? USAGE : version);
    return 0;
  }
  const serving = SERVING_COMMANDS.get(call.command ?? '');
  if (serving) return serving(call);
  const command = COMMANDS.get(call.command ?? '');
  if (!command) throw new UsageError(call.command ? `There is no command "${call.command}".` : 'Name a command.');

  const workspace = createDiskWorkspace({ blocking: true });
  const folder = realPathOf(call.cwd);
  const root = await findProjectRoot(workspace, folder);
  const gate = new Gate(workspace, { root, approved: call.trust?.map(realPathOf) });
  const result = await withHost(call, gate, folder, (host) => command(call, host, folder));
  if (call.json) console.log(JSON.stringify({ ...result, problems: result.problems.map(reportedProblem) }));
  else if (call.format) for (const found of result.problems) console.log(annotationOf(found));
  else print(result);
  const failing = call.strict ? ['error', 'warning'] : ['error'];
  return call.command === 'check' && result.problems.some(({ severity }) => failing.includes(severity)) ? 1 : 0;
}

function print({ text, problems, notes = [] }: Result): void {
  if (text) console.log(text);
  for (const note of notes) console.error(withoutControls(note));
  for (const found of problems) {
    const flag = found.fixes?.map(({ kind }) => APPROVING_FLAGS[kind]).find(Boolean);
    const remedy = flag ? ` Here, pass ${flag}.` : '';
    console.error(withoutControls(formatProblem(found)) + remedy);
  }
}

run(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error) => {
    console.error(`hermes-context: ${messageOf(error)}${error instanceof UsageError ? ' Try --help.' : ''}`);
    // To some assistants a hook's status 2 means that the session must not start.
    process.exitCode = error instanceof UsageError && process.argv[2] !== 'hook' ? 2 : 1;
  },
);
