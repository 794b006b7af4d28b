import { Command, Option } from 'commander';
import { messageOf, type Problem } from '../../core/base/problems';
import type { CertainFixes } from '../../core/operations/certainFixes';
import type { ReferenceHost } from '../../core/references/reference';
import type { Gate } from '../../core/workspace/gate';
import { baseOption, checkScopeOf } from '../baseOption';
import { CHECK_FORMATS } from '../checkOutput/formats';
import { printPlain } from '../checkOutput/plain';
import { failsCheck, type CheckResult } from '../checkOutput/summary';
import type { SharedOptions } from '../options';
import { withProgress } from '../progress';
import { runInProject } from '../project';
import { withoutControls } from '../terminal';

const formatOption = new Option('--format <name>', 'Print annotations, a comment or a log for a pull request');

interface CheckFlags extends SharedOptions {
  strict?: boolean;
  fix?: boolean;
  unconfirmed?: boolean;
  base?: string;
  format?: keyof typeof CHECK_FORMATS;
}

export const checkCommand = new Command('check')
  .description('List the problems of every context file, and exit with 1 on an error')
  .option('--strict', 'Exit with 1 on a warning too')
  .option('--fix', 'First make the corrections that are certain, such as a rename that git shows')
  .option('--unconfirmed', 'Also list what the rules claim and the project neither confirms nor refutes')
  .addOption(baseOption)
  .addOption(formatOption.choices(Object.keys(CHECK_FORMATS)).conflicts(['json', 'fix', 'unconfirmed']))
  .action((options: CheckFlags) =>
    runInProject(
      options,
      (host, folder) => runCheck(host, folder, options),
      options.format ? CHECK_FORMATS[options.format] : printPlain,
    ),
  );

async function runCheck(host: ReferenceHost, folder: string, options: CheckFlags): Promise<CheckResult> {
  const { checkReport, formatClaim } = await import('../../core/operations/check');
  const request = { folder, window: options.window, maxFileCharacters: options.maxFileCharacters };
  const { gate, select } = await checkScopeOf(host, request, options.base);
  const check = () =>
    withProgress('Checking the rules', async (onProgress) => {
      const report = await checkReport(gate, request, { onProgress });
      if (options.base) onProgress(`comparing with ${options.base}`);
      return { report, selected: await select(report.problems) };
    });
  let { report, selected } = await check();
  const { corrections: fixed, refreshed } = options.fix ? await makeCertainFixes(gate, selected.problems) : {};
  if (fixed?.length) ({ report, selected } = await check());
  const unconfirmed = options.unconfirmed ? await report.unconfirmed() : undefined;
  if (failsCheck(selected.problems, options.strict)) process.exitCode = 1;
  if (options.json) return { fixed, refreshed, unconfirmed, ...selected };
  const lines = [
    ...(fixed ?? []).map(({ path, line, from, to }) => `${path}:${line}: changed ${from} to ${to}`),
    ...(refreshed ?? []).map((path) => `${path}: brought its copy up to date`),
    ...(unconfirmed ?? []).map(formatClaim),
  ];
  const notes = [
    ...(fixed?.length === 0 ? ['No correction is certain, so nothing was changed.'] : []),
    ...(unconfirmed?.length === 0 ? ['No claim is unconfirmed.'] : []),
  ];
  return { text: lines.map(withoutControls).join('\n'), notes, ...selected };
}

async function makeCertainFixes(gate: Gate, problems: Problem[]): Promise<CertainFixes> {
  const { planCertainFixes } = await import('../../core/operations/certainFixes');
  const { applyChanges } = await import('../../node/changes/applyChanges');
  const plan = await planCertainFixes(gate, problems).catch((cause) => {
    throw new Error(`${messageOf(cause)} Nothing was changed.`, { cause });
  });
  await applyChanges(plan.changes);
  return plan;
}
