import * as z from 'zod';
import { refusalMessage } from '../workspace/gate';
import { addsMarker } from './editFile';
import { defineTool, pathFrom, textArgument, ToolError } from './tool';

const USUAL_SECONDS = 120;
const MOST_SECONDS = 1800;
const LONGEST_COMMAND = 4000;
// They would make a command look like another.
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

export const runCommand = defineTool({
  name: 'run_command',
  description: 'Run a command that ends by itself, in sh (cmd on Windows), with no input. The user is asked first.',
  input: z.object({
    command: textArgument('Such as npm test'),
    folder: textArgument('Relative to the project').optional(),
    seconds: z.coerce.number('must be a number').describe(`The time limit, ${USUAL_SECONDS} unless given`).optional(),
  }),
  label: { kind: 'execute', verb: 'Run', subject: 'command' },

  async run({ command, folder: name, seconds = 0 }, host) {
    const line = command.trim();
    if (!line || line.length > LONGEST_COMMAND)
      throw new ToolError(`"command" must have 1 to ${LONGEST_COMMAND} characters. Put a longer one in a script.`);
    if (INVISIBLE.test(line)) throw new ToolError('The command holds an invisible character. Write it as an escape.');
    if (addsMarker('', line)) throw new ToolError('The command holds a redaction or truncation marker. Leave it out.');

    const folder = await host.gate.judge(await pathFrom(name || '.', host));
    if (folder.state !== 'allowed') throw new ToolError(refusalMessage(name ?? '.', folder));
    if (folder.kind !== 'directory' || !host.gate.rootOf(folder.realPath))
      throw new ToolError(`${name} is not a folder of the project.`);
    const limit = seconds > 0 ? Math.min(Math.ceil(seconds), MOST_SECONDS) : USUAL_SECONDS;
    return { text: '', command: { line, folder: folder.realPath, seconds: limit } };
  },
});
