import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { callLogFile } from '../node/callLog';
import { CLIENTS, ownPlace, type Client } from '../node/connect/clients';
import { dataFolder } from '../node/dataFolder';
import { realPathOf } from '../node/diskWorkspace';
import { UsageError, type Call } from './arguments';

/** The commands that serve other assistants. Each gives its exit status. */
export const SERVING_COMMANDS = new Map<string, (call: Call) => Promise<number>>([
  ['mcp', mcp],
  ['hook', hook],
  ['connect', (call) => connect(call, true)],
  ['disconnect', (call) => connect(call, false)],
]);

const optionsOf = ({ cwd, trust, without, window, maxFileCharacters }: Call) => ({
  folder: realPathOf(cwd),
  approved: trust?.map(realPathOf),
  switchedOff: without?.map(realPathOf),
  window,
  maxFileCharacters,
});

function clientNamed({ command, words }: Call, among: Client[]): Client {
  const client = among.find(({ id }) => id === words[0]?.toLowerCase());
  if (client && words.length === 1) return client;
  throw new UsageError(`"${command}" takes one of ${among.map(({ id }) => id).join(', ')}.`);
}

async function mcp(call: Call): Promise<number> {
  if (call.words.length > 0) throw new UsageError('"mcp" takes no argument. Use --cwd to name the folder.');
  const { serve } = await import('../mcp/server');
  await serve(optionsOf(call), call.cwd !== '.');
  // A call that was under way must not keep the process.
  process.exit(0);
}

async function hook(call: Call): Promise<number> {
  const client = clientNamed(
    call,
    CLIENTS.filter((each) => each.hook),
  );
  const { hookOutput } = await import('../mcp/hook');
  console.log(await hookOutput(client, optionsOf(call)));
  return 0;
}

async function connect(call: Call, connects: boolean): Promise<number> {
  const client = clientNamed(call, CLIENTS);
  if (call.hook && connects && !client.hook)
    throw new UsageError(`${client.name} has no hook at the start of a session. Leave out --hook.`);
  const place = call.home ? { home: path.resolve(call.home), env: {} } : ownPlace();
  const options = { connects, withHook: call.hook, trusted: call.trust?.map(realPathOf) };
  const { applyWhenAgreed, planConnection } = await import('../node/connect/connection');
  const plan = await applyWhenAgreed(
    () => planConnection(client, options, place, __dirname),
    async ({ diff }) => {
      print(diff);
      return call.yes || agrees();
    },
  );
  if (!plan) {
    console.error('Nothing was changed.');
    return 1;
  }
  const state = `${client.name} is ${connects ? 'connected' : 'not connected'}`;
  const log = callLogFile(dataFolder(place.home, place.env));
  if (plan.obstacles.length > 0)
    print([`${client.name} is set up, but its settings stand in the way:`, ...plan.obstacles].join('\n- '));
  else if (!plan.diff) console.log(`${state}. Its settings need no change.`);
  else if (!connects) console.log(`${state} any more.`);
  else console.log(`${state} from its next session on. Each call is logged in ${log}.`);
  if (plan.diff && connects && call.hook && client.afterHook) console.log(client.afterHook);
  return 0;
}

/** Text from a file must not steer the terminal. */
const print = (text: string): void => console.log(text.replace(/[^\P{Cc}\n\t]/gu, ' '));

async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new UsageError('Nothing was changed, since there is no terminal to ask in. Pass --yes.');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Make this change? [y/N] ').catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
