import { Command, Option } from 'commander';
import { messageOf, type Problem } from '../../core/base/problems';
import type { Correction } from '../../core/operations/certainFixes';
import type { Gate } from '../../core/workspace/gate';
import type { SharedOptions } from '../options';
import { runInProject } from '../project';
import { printResult, withoutControls, type CommandResult } from '../terminal';

const FORMATS = { github: printAnnotations };
const formatOption = new Option('--format <name>', '"github" prints annotations for a pull request');

interface CheckFlags extends SharedOptions {
  strict?: boolean;
  fix?: boolean;
  unconfirmed?: boolean;
  format?: keyof typeof FORMATS;
}

export const checkCommand = new Command('check')
  .description('List the problems of every context file, and exit with 1 on an error')
  .option('--strict', 'Exit with 1 on a warning too')
  .option('--fix', 'First make the corrections that are certain, such as a rename that git shows')
  .option('--unconfirmed', 'Also list what the rules claim and the project neither confirms nor refutes')
  .addOption(formatOption.choices(Object.keys(FORMATS)).conflicts(['json', 'fix', 'unconfirmed']))
  .action((options: CheckFlags) =>
    runInProject(
      options,
      ({ gate }, folder) => runCheck(gate, folder, options),
      options.format ? FORMATS[options.format] : printResult,
    ),
  );

async function runCheck(gate: Gate, folder: string, options: CheckFlags): Promise<CommandResult> {
  const { checkReport, formatClaim } = await import('../../core/operations/check');
  const request = { folder, window: options.window, maxFileCharacters: options.maxFileCharacters };
  let report = await checkReport(gate, request);
  const fixed = options.fix ? await makeCertainFixes(gate, report.problems) : undefined;
  if (fixed?.length) report = await checkReport(gate, request);
  const unconfirmed = options.unconfirmed ? await report.unconfirmed() : undefined;
  const { problems } = report;
  if (problems.some(({ severity }) => severity === 'error' || (options.strict && severity === 'warning')))
    process.exitCode = 1;
  if (options.json) return { fixed, unconfirmed, problems };
  const lines = [
    ...(fixed ?? []).map(({ path, line, from, to }) => `${path}:${line}: changed ${from} to ${to}`),
    ...(unconfirmed ?? []).map(formatClaim),
  ];
  const notes = [
    ...(fixed?.length === 0 ? ['No correction is certain, so nothing was changed.'] : []),
    ...(unconfirmed?.length === 0 ? ['No claim is unconfirmed.'] : []),
  ];
  return { text: lines.map(withoutControls).join('\n'), notes, problems };
}

async function makeCertainFixes(gate: Gate, problems: Problem[]): Promise<Correction[]> {
  const { planCertainFixes } = await import('../../core/operations/certainFixes');
  const { applyChanges } = await import('../../node/changes/applyChanges');
  const { changes, corrections } = await planCertainFixes(gate, problems).catch((cause) => {
    throw new Error(`${messageOf(cause)} Nothing was changed.`, { cause });
  });
  await applyChanges(changes);
  return corrections;
}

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
