import { Command } from 'commander';
import { CLIENTS, type Client } from '../../node/connect/clients';
import { assistantArgument, servingOptionsOf, withoutOption, type SharedOptions } from '../options';

export const hookCommand = new Command('hook')
  .description('Print the rules that an assistant would miss, as its session-start hook')
  .addArgument(assistantArgument(CLIENTS.filter(({ hook }) => hook)))
  .addOption(withoutOption)
  .action(async (client: Client, options: SharedOptions) => {
    const { hookOutput } = await import('../../mcp/hook');
    const output = await hookOutput(client, servingOptionsOf(options));
    // The assistant waits for this process to end, and a check that ran out of time may still be at work.
    process.stdout.write(`${output}\n`, () => process.exit());
  });
