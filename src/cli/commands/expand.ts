import { Command } from 'commander';
import type { SharedOptions } from '../options';
import { runInProject } from '../project';
import { readStandardInput } from '../terminal';

export const expandCommand = new Command('expand')
  .description('Print a message with its @ references attached')
  .argument('[message...]', 'Without one, it is read from standard input')
  .action((words: string[], options: SharedOptions) =>
    runInProject(options, async (host) => {
      const { expand } = await import('../../core/operations/expand');
      const expanded = await expand(host, words.length > 0 ? words.join(' ') : await readStandardInput());
      const attachments = expanded.attachments.map(({ reference, state, tokens }) => ({ reference, state, tokens }));
      return { text: expanded.text, tokens: expanded.tokens, attachments, problems: expanded.problems };
    }),
  );
