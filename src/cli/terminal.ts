import { buffer } from 'node:stream/consumers';
import { formatProblem, pathToApprove, reportedProblem, type Problem } from '../core/base/problems';
import { decodeText } from '../core/workspace/decode';
import { quotedForShell } from '../node/connect/launcher';
import { wrongCall, type SharedOptions } from './options';

/** --json prints every field. Without it, `notes` and `problems` go to standard error. */
export type CommandResult = { text?: string; notes?: string[]; problems: Problem[] } & Record<string, unknown>;

/** A file's name or text must not be able to drive the terminal, or to start a line of its own. */
export const withoutControls = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export function printResult(result: CommandResult, { json }: SharedOptions): void {
  if (json) return console.log(JSON.stringify({ ...result, problems: result.problems.map(reportedProblem) }));
  if (result.text) console.log(result.text);
  for (const note of result.notes ?? []) console.error(withoutControls(note));
  for (const found of result.problems) {
    const flag = approvingFlagOf(found);
    console.error(withoutControls(formatProblem(found) + (flag ? ` Here, pass ${flag}.` : '')));
  }
}

function approvingFlagOf(found: Problem): string | undefined {
  const path = pathToApprove(found);
  if (path) return `--trust ${quotedForShell(path, process.platform === 'win32' ? 'windows' : 'posix')}`;
  if (found.fixes?.some(({ kind }) => kind === 'approve')) return '--trust with that path';
  return found.fixes?.some(({ kind }) => kind === 'approveUrl') ? '--allow-local-urls' : undefined;
}

export const readStandardInput = async (): Promise<string> =>
  (await decodeText(await buffer(process.stdin)))?.text ?? wrongCall('Standard input is binary data. Send text.');

/** Text from a file must not steer the terminal. */
export const printLines = (text: string): void => console.log(text.replace(/[^\P{Cc}\n\t]/gu, ' '));

export async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) wrongCall('Nothing was changed, since there is no terminal to ask in. Pass --yes.');
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Make this change? [y/N] ').catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
