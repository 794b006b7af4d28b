import path from 'node:path';
import { Command, Option } from 'commander';
import { callLogFile } from '../../node/callLog';
import { CLIENTS, ownPlace, type Client } from '../../node/connect/clients';
import type { Plan } from '../../node/connect/connection';
import { dataFolder } from '../../node/dataFolder';
import { assistantArgument, wrongCall, type SharedOptions } from '../options';
import { agrees, printDiffs, printLines, printResult } from '../terminal';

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

async function changeSettings(client: Client, options: Options, connects: boolean): Promise<void> {
  const { hook, yes, home, trust, json } = options;
  if (json && !yes) wrongCall('With --json nobody is asked. Pass --yes.');
  if (hook && connects && !client.hook)
    wrongCall(`${client.name} has no hook at the start of a session. Leave out --hook.`);
  const place = home ? { home: path.resolve(home), env: {} } : ownPlace();
  const { applyWhenAgreed, planConnection } = await import('../../node/connect/connection');
  const plan = await applyWhenAgreed(
    () => planConnection(client, { connects, withHook: hook, trusted: trust }, place, __dirname),
    async ({ diff }) => {
      if (!json) printDiffs(diff);
      return yes || agrees();
    },
  );
  if (!plan) throw new Error('Nothing was changed.');
  const { diff, obstacles, notes } = plan;
  const afterHook = diff && connects && hook && client.afterHook;
  const log = callLogFile(dataFolder(place.home, place.env));
  const text = [outcomeOf(client, plan, connects, log), ...notes, ...(afterHook ? [afterHook] : [])].join('\n');
  if (json) printResult({ text, written: diff !== '', diff, obstacles, problems: [] }, options);
  else printLines(text);
}

function outcomeOf({ name }: Client, { diff, obstacles }: Plan, connects: boolean, log: string): string {
  const state = `${name} is ${connects ? 'connected' : 'not connected'}`;
  if (obstacles.length > 0) return [`${name} is set up, but its settings stand in the way:`, ...obstacles].join('\n- ');
  if (!diff) return `${state}. Its settings need no change.`;
  return connects ? `${state} from its next session on. Each call is logged in ${log}.` : `${state} any more.`;
}
