import { Command, CommanderError } from 'commander';
import { messageOf } from '../core/base/problems';
import * as commands from './commands/table';
import { withSharedOptions, wrongCall } from './options';

const FIRST_STEPS = `
First steps, in a project:
  hermes-context show --as all   See what each assistant gets
  hermes-context check           Find the rules that are false
  hermes-context sync            Make the rules reach every assistant once`;

const program = withSharedOptions(new Command('hermes-context'))
  .description('Finds, expands and checks the context files of a project. Each command has its own --help.')
  .addHelpText('after', FIRST_STEPS)
  .enablePositionalOptions()
  .helpCommand(false)
  .configureOutput({ outputError: () => {} })
  .exitOverride();
for (const each of Object.values(commands)) program.addCommand(withSharedOptions(each.copyInheritedSettings(program)));

const args = process.argv.slice(2);
const takesValue = (flag?: string): boolean =>
  program.commands.some(({ options }) => options.some(({ long, required }) => required && long === flag));
const nameAt = args.findIndex((word, at) => !word.startsWith('-') && !takesValue(args[at - 1]));
const command = program.commands.find((each) => each.name() === args[nameAt]);

async function run(): Promise<void> {
  // Commander would take the --json of "--for --json" for a path.
  for (const [at, word] of (args.includes('--') ? args.slice(0, args.indexOf('--')) : args).entries())
    if (takesValue(word) && /^-./.test(args[at + 1] ?? '')) wrongCall(`${word} needs a value.`);
  // Flags may stand before the command, but commander reads a command's own flags only after its name.
  await program.parseAsync(command ? [command.name(), ...args.toSpliced(nameAt, 1)] : args, { from: 'user' });
}

run().catch((error) => {
  const isWrongCall = error instanceof CommanderError;
  // --help and --version end this way too.
  if (isWrongCall && error.exitCode === 0) return;
  const cause = isWrongCall && error.code === 'commander.help' ? 'Name a command.' : messageOf(error);
  const help = isWrongCall ? `\nTry: hermes-context ${command ? `${command.name()} ` : ''}--help` : '';
  console.error(`hermes-context: ${cause.replace(/^error: /, '')}${help}`);
  // To some assistants a hook's status 2 means that the session must not start.
  const isHook = command ? command === commands.hookCommand : args.includes('hook');
  process.exitCode = isWrongCall && !isHook ? 2 : 1;
});
