import path from 'node:path';
import { Command, Option } from 'commander';
import { callLogFile } from '../../node/callLog';
import { CLIENTS, ownPlace, type Client } from '../../node/connect/clients';
import { dataFolder } from '../../node/dataFolder';
import { assistantArgument, wrongCall, type SharedOptions } from '../options';
import { agrees, printLines } from '../terminal';

type Options = SharedOptions & { hook?: boolean; yes?: boolean; home?: string };

const commandFor = (name: string, connects: boolean): Command =>
  new Command(name)
    .addArgument(assistantArgument(CLIENTS))
    .addOption(new Option('--hook', 'Register the session-start hook too').hideHelp(!connects))
    .option('-y, --yes', 'Do not ask')
    .option('--home <dir>', 'Change the settings in this home folder')
    .action((client: Client, options: Options) => changeSettings(client, options, connects));

export const connectCommand = commandFor('connect', true).description(
  'Give an assistant the mcp server and the skills',
);
export const disconnectCommand = commandFor('disconnect', false).description(
  'Take the server, the hook and the skills out again',
);

async function changeSettings(client: Client, { hook, yes, home, trust }: Options, connects: boolean): Promise<void> {
  if (hook && connects && !client.hook)
    wrongCall(`${client.name} has no hook at the start of a session. Leave out --hook.`);
  const place = home ? { home: path.resolve(home), env: {} } : ownPlace();
  const { applyWhenAgreed, planConnection } = await import('../../node/connect/connection');
  const plan = await applyWhenAgreed(
    () => planConnection(client, { connects, withHook: hook, trusted: trust }, place, __dirname),
    async ({ diff }) => {
      printLines(diff);
      return yes || agrees();
    },
  );
  if (!plan) throw new Error('Nothing was changed.');
  const state = `${client.name} is ${connects ? 'connected' : 'not connected'}`;
  const log = callLogFile(dataFolder(place.home, place.env));
  if (plan.obstacles.length > 0)
    printLines([`${client.name} is set up, but its settings stand in the way:`, ...plan.obstacles].join('\n- '));
  else if (!plan.diff) console.log(`${state}. Its settings need no change.`);
  else if (!connects) console.log(`${state} any more.`);
  else console.log(`${state} from its next session on. Each call is logged in ${log}.`);
  for (const note of plan.notes) printLines(note);
  if (plan.diff && connects && hook && client.afterHook) console.log(client.afterHook);
}
