import { Command, Option } from 'commander';
import type { Problem } from '../../core/base/problems';
import type { ReferenceHost } from '../../core/references/reference';
import type { SharedOptions } from '../options';
import { runInProject } from '../project';
import { printResult, withoutControls, type CommandResult } from '../terminal';

const FORMATS = { github: printAnnotations };
const formatOption = new Option('--format <name>', '"github" prints annotations for a pull request');

export const checkCommand = new Command('check')
  .description('List the problems of every context file, and exit with 1 on an error')
  .option('--strict', 'Exit with 1 on a warning too')
  .addOption(formatOption.choices(Object.keys(FORMATS)).conflicts('json'))
  .action((options: SharedOptions & { strict?: boolean; format?: keyof typeof FORMATS }) => {
    const { strict, format, window, maxFileCharacters } = options;
    async function work({ gate }: ReferenceHost, folder: string): Promise<CommandResult> {
      const { check } = await import('../../core/operations/check');
      const problems = await check(gate, { folder, window, maxFileCharacters });
      if (problems.some(({ severity }) => severity === 'error' || (strict && severity === 'warning')))
        process.exitCode = 1;
      return { problems };
    }
    return runInProject(options, work, format ? FORMATS[format] : printResult);
  });

/** Workflow commands, which GitHub Actions shows on their lines in a pull request. */
function printAnnotations({ problems }: { problems: Problem[] }): void {
  // A file's name or text must not be able to start a workflow command of its own.
  const escaped = (text: string, signs: RegExp) => withoutControls(text.replace(signs, encodeURIComponent));
  for (const { severity, code, message, path, line = 1 } of problems) {
    const place = path ? `file=${escaped(path, /[%\r\n:,]/g)},line=${line},` : '';
    console.log(
      `::${severity === 'hint' ? 'notice' : severity} ${place}title=${code}::${escaped(message, /[%\r\n]/g)}`,
    );
  }
}
