import { buffer } from 'node:stream/consumers';
import { styleText } from 'node:util';
import { formatProblem, pathToApprove, reportedProblem, type Problem } from '../core/base/problems';
import { decodeText } from '../core/workspace/decode';
import { quotedForShell } from '../node/connect/launcher';
import { wrongCall, type SharedOptions } from './options';
import { problemsByFile, type Paint, type Style } from './problemsByFile';

const USUAL_COLUMNS = 80;

/** --json prints every field. Without it, `notes` and `problems` go to standard error. */
export type CommandResult = { text?: string; notes?: string[]; problems: Problem[] } & Record<string, unknown>;

/** A file's name or text must not be able to drive the terminal, or to start a line of its own. */
export const withoutControls = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export function printResult(result: CommandResult, { json }: SharedOptions): void {
  if (json) return console.log(JSON.stringify({ ...result, problems: result.problems.map(reportedProblem) }));
  if (result.text) console.log(result.text);
  for (const note of result.notes ?? []) console.error(withoutControls(note));
  const problems = result.problems.map(forTerminal);
  const { isTTY, columns } = process.stderr;
  // A program that reads them gets one line each.
  if (!isTTY) for (const found of problems) console.error(formatProblem(found));
  else if (problems.length > 0) console.error(problemsByFile(problems, columns || USUAL_COLUMNS, paint));
}

/** Colours text for standard error, if that is a terminal and the user has not set NO_COLOR. */
export const paint: Paint = (style, text) => styleText(style, text, { stream: process.stderr });

function forTerminal(found: Problem): Problem {
  const flag = approvingFlagOf(found);
  const message = withoutControls(found.message + (flag ? ` Here, pass ${flag}.` : ''));
  return { ...found, message, path: found.path && withoutControls(found.path) };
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
const withoutSteering = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, ' ');

export const printLines = (text: string): void => console.log(withoutSteering(text));

const STYLE_OF_DIFF_LINE: Record<string, Style | undefined> = { '+': 'green', '-': 'red', '@': 'dim', '#': 'cyan' };

/** For a text that holds diffs, and no other line that starts as theirs do. */
export function printDiffs(text: string): void {
  const lines = withoutSteering(text)
    .split('\n')
    .map((line) => {
      const style = STYLE_OF_DIFF_LINE[line.charAt(0)];
      return style ? styleText(style, line, { stream: process.stdout }) : line;
    });
  console.log(lines.join('\n'));
}

export async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) wrongCall('Nothing was changed, since there is no terminal to ask in. Pass --yes.');
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Make this change? [y/N] ').catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
