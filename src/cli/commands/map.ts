import { Command } from 'commander';
import { wholeNumber, type SharedOptions } from '../options';
import { runInProject } from '../project';
import { readStandardInput } from '../terminal';

export const mapCommand = new Command('map')
  .description('Print what @codebase would attach')
  .argument('[question...]', '"-" reads it from standard input')
  .option('--tokens <n>', 'The most that the answer may take', wholeNumber)
  .action((words: string[], options: SharedOptions & { tokens?: number }) =>
    runInProject(options, async (host) => {
      const { map } = await import('../../core/operations/map');
      const question = words.join(' ') === '-' ? await readStandardInput() : words.join(' ');
      const { text, tokens, files, excerpts, problems } = await map(host, question, options.tokens);
      return { text, tokens, files: files.map(({ path, score }) => ({ path, score })), excerpts, problems };
    }),
  );
