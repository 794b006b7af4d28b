import { problem } from '../../base/problems';
import { failed, unavailable } from '../failures';
import { redactedOutput } from '../redaction';
import type { Resolver } from '../reference';
import { shownPath } from '../roots';

export const resolveTerminal: Resolver = async (reference, host) => {
  if (!host.editor) return unavailable(reference);
  const command = host.editor.lastCommand();
  if (!command) return failed(reference, 'has seen no command. Run one in a terminal that has shell integration');
  const { commandLine, directory, output, isCut, isRunning, exitCode } = command;
  const status = isRunning ? 'Still running' : exitCode === undefined ? 'Ended' : `Exit code ${exitCode}`;
  const place = directory !== undefined && host.gate.rootOf(directory) ? `, in ${shownPath(host, directory)}` : '';
  const lines = [`$ ${commandLine}`, `[${status}${place.replace(/, in \.$/, '')}]`];
  // The editor sometimes passes on nothing of a command that did print.
  if (!output) lines.push('[No output was captured. There may have been some]');
  if (isCut) lines.push('[...truncated: the start of the output is left out]');
  const ran = { line: commandLine, folder: directory ?? host.gate.root };
  const resolved = {
    ...(await redactedOutput(host.gate, reference, ran, [...lines, output].join('\n'))),
    keepsEnd: true,
  };
  if (!isCut) return resolved;
  const cut = problem(
    'budget.exceeded',
    `${reference.text} is too long, so its start is left out. Run a quieter command.`,
  );
  return { ...resolved, state: 'truncated', problems: [...(resolved.problems ?? []), cut] };
};
