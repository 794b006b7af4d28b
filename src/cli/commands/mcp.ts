import { Command } from 'commander';
import { servingOptionsOf, withoutOption, type SharedOptions } from '../options';

export const mcpCommand = new Command('mcp')
  .description('Serve the search, the rules and references to an assistant, on standard input and output')
  .addOption(withoutOption)
  .option('--workspace <dir>', 'The project, if the client offers no root and this is a project folder')
  .action(async (options: SharedOptions & { workspace?: string }, command: Command) => {
    const { serve } = await import('../../mcp/server');
    const isFolderFixed = command.getOptionValueSource('cwd') === 'cli';
    await serve(
      { ...servingOptionsOf(options), workspace: isFolderFixed ? undefined : options.workspace },
      isFolderFixed,
    );
    // A call that was under way must not keep the process alive.
    process.exit(0);
  });
