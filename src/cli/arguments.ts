import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { messageOf } from '../core/base/problems';

export const USAGE = `Usage: hermes-context COMMAND [OPTIONS]

Commands:
  show [--for PATH]...          Print the project context. Each PATH is a file in play.
  show --as ASSISTANT           Print what another assistant would load, and why. It has read each --for PATH.
  expand [MESSAGE]              Print MESSAGE, or standard input, with its @ references attached.
  map [--tokens N] [QUESTION]   Print what @codebase would attach. "-" reads the question from standard input.
  check [--strict] [--format github]
                                List the problems of every context file. Exits with 1 on an error, and with
                                --strict on a warning too. "github" prints annotations for a pull request.
  docs [add NAME ADDRESS|FOLDER | refresh NAME | remove NAME]
                                List, name, fetch again or remove the documentation that @docs uses.
  mcp                           Serve the search, the rules and references to an assistant, on standard input and output.
  connect ASSISTANT [--hook]    Register that server in the assistant's settings, and with --hook the next command too.
  hook ASSISTANT                Print the rules that the assistant would miss, as its session-start hook.
  disconnect ASSISTANT          Take both out again.

Options:
  --cwd DIR            The workspace folder (default: the current one)
  --window TOKENS      The model's context window
  --max-file-characters N
                       Raise the size at which one context file is cut
  --trust PATH         Allow a file or folder outside the project (repeatable)
  --without FILE       For mcp and hook: treat a file as switched off (repeatable)
  --yes                For connect and disconnect: do not ask
  --home DIR           For those two: change the settings in this home folder
  --allow-local-urls   Let @url, @docs and @web fetch loopback and private addresses
  --web-search NAME    The provider for @web: brave, tavily or searxng=ADDRESS (default: $HERMES_WEB_SEARCH).
                       The key is read from $BRAVE_API_KEY or $TAVILY_API_KEY
  --json               Print one JSON object
  --help, --version`;

/** A wrong call. */
export class UsageError extends Error {}

const OPTIONS = {
  for: { type: 'string', multiple: true },
  as: { type: 'string' },
  tokens: { type: 'string' },
  cwd: { type: 'string', default: '.' },
  window: { type: 'string' },
  'max-file-characters': { type: 'string' },
  trust: { type: 'string', multiple: true },
  'allow-local-urls': { type: 'boolean', default: false },
  'web-search': { type: 'string' },
  without: { type: 'string', multiple: true },
  hook: { type: 'boolean' },
  yes: { type: 'boolean', short: 'y' },
  home: { type: 'string' },
  json: { type: 'boolean' },
  strict: { type: 'boolean' },
  format: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

export type Call = ReturnType<typeof parseCall>;

export function parseCall(args: string[]) {
  const { values, positionals } = parseOrExplain(args);
  const [command, ...words] = positionals;
  if (values.for && command !== 'show') throw new UsageError('--for goes with "show" only.');
  if (values.as !== undefined && command !== 'show') throw new UsageError('--as goes with "show" only.');
  if (values.without && command !== 'mcp' && command !== 'hook')
    throw new UsageError('--without goes with "mcp" and "hook" only.');
  if ((values.hook || values.yes || values.home) && !/^(dis)?connect$/.test(command ?? ''))
    throw new UsageError('--hook, --yes and --home go with "connect" and "disconnect" only.');
  if (values.tokens && command !== 'map') throw new UsageError('--tokens goes with "map" only.');
  if ((values.strict || values.format) && command !== 'check')
    throw new UsageError('--strict and --format go with "check" only.');
  if (values.format !== undefined && values.format !== 'github')
    throw new UsageError(`--format takes "github", not "${values.format}".`);
  if (values.format && values.json) throw new UsageError('Choose either --format or --json.');
  if (words.length > 0 && (command === 'show' || command === 'check')) {
    throw new UsageError(`"${command}" takes no argument. Use --cwd to name the folder.`);
  }
  if (!fs.existsSync(values.cwd) || !fs.statSync(values.cwd).isDirectory())
    throw new UsageError(`--cwd: ${values.cwd} is not a folder.`);
  const maxFileCharacters = count('max-file-characters', values['max-file-characters']);
  const limits = { tokens: count('tokens', values.tokens), window: count('window', values.window), maxFileCharacters };
  return { ...values, command, words, ...limits };
}

function parseOrExplain(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(messageOf(error).replace(/[^.?]$/, '$&.'));
  }
}

function count(option: string, written: string | undefined): number | undefined {
  if (written === undefined) return undefined;
  if (!/^[1-9]\d{0,9}$/.test(written))
    throw new UsageError(`--${option} takes a whole number above 0, not "${written}".`);
  return Number(written);
}
