import fs from 'node:fs';
import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import { version } from '../../package.json';
import type { ServingOptions } from '../mcp/servedProject';
import type { Client } from '../node/connect/clients';
import { realPathOf } from '../node/diskWorkspace';
import { CHOICE_FORM, parseSearchChoice } from '../node/web/searchProviders';

/** The options that every command takes. */
export interface SharedOptions {
  cwd: string;
  window?: number;
  maxFileCharacters?: number;
  /** Real paths. */
  trust?: string[];
  allowLocalUrls?: boolean;
  webSearch?: string;
  json?: boolean;
}

export const withSharedOptions = (command: Command): Command =>
  command
    .optionsGroup('Options of every command:')
    .option('--cwd <dir>', 'The workspace folder', existingFolder, '.')
    .option('--window <tokens>', "The model's context window", wholeNumber)
    .option('--max-file-characters <n>', 'Raise the size at which one context file is cut', wholeNumber)
    .option('--trust <path>', 'Allow a file or folder outside the project (repeatable)', addRealPath)
    .option('--allow-local-urls', 'Let @url, @docs and @web fetch loopback and private addresses')
    .option('--web-search <name>', `The provider for @web: ${CHOICE_FORM}. Else $HERMES_WEB_SEARCH`, searchProviderName)
    .option('--json', 'Print one JSON object')
    .version(version, '--version', 'Print the version')
    .helpOption('-h, --help', 'Print this help');

/** Ends the call with status 2. */
export function wrongCall(message: string): never {
  throw new InvalidArgumentError(message);
}

export const wholeNumber = (text: string): number =>
  /^[1-9]\d{0,9}$/.test(text) ? Number(text) : wrongCall('It takes a whole number above 0.');

const existingFolder = (text: string): string =>
  fs.existsSync(text) && fs.statSync(text).isDirectory() ? text : wrongCall('It is not a folder.');

const searchProviderName = (text: string): string =>
  parseSearchChoice(text) ? text : wrongCall(`It takes ${CHOICE_FORM}.`);

const addRealPath = (text: string, earlier: string[] = []): string[] => [...earlier, realPathOf(text)];

export const DOCS_ACTIONS = 'add NAME ADDRESS, add NAME FOLDER, refresh NAME, remove NAME, or nothing';

export const withoutOption = new Option('--without <file>', 'Switch a file off (repeatable)').argParser(addRealPath);

export function assistantArgument(clients: Client[]): Argument {
  const choices = `one of ${clients.map(({ id }) => id).join(', ')}`;
  const named = (text: string) => clients.find(({ id }) => id === text.toLowerCase());
  return new Argument('<assistant>', choices).argParser((text) => named(text) ?? wrongCall(`It takes ${choices}.`));
}

export function servingOptionsOf(options: SharedOptions & { without?: string[] }): ServingOptions {
  return { ...options, folder: realPathOf(options.cwd), approved: options.trust, switchedOff: options.without };
}
