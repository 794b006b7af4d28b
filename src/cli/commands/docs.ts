import { Command } from 'commander';
import { DOCS_ACTIONS, type SharedOptions } from '../options';
import { runInProject } from '../project';

export const docsCommand = new Command('docs')
  .description('List, name, fetch again or remove the documentation that @docs uses')
  .argument('[action...]', DOCS_ACTIONS)
  .action(async (words: string[], options: SharedOptions) => {
    const { changeAndListDocs } = await import('../docsActions');
    await runInProject(options, (host, folder) => changeAndListDocs(words, host, folder));
  });
