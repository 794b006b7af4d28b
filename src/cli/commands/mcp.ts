import { Command } from 'commander';
import { servingOptionsOf, withoutOption, type SharedOptions } from '../options';

export const mcpCommand = new Command('mcp')
  .description('Serve the search, the rules and references to an assistant, on standard input and output')
  .addOption(withoutOption)
  .action(async (options: SharedOptions) => {
    const { serve } = await import('../../mcp/server');
    await serve(servingOptionsOf(options), options.cwd !== '.');
    // A call that was under way must not keep the process alive.
    process.exit(0);
  });
