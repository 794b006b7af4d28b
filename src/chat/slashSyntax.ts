import { fuzzyMatches } from '../core/references/matching';
import type { Suggestions } from '../protocol';

export interface SlashCommand {
  name: string;
  /** What may follow the name, as help shows it. A command without one refuses any. */
  argument?: string;
  description: string;
  /** A codicon's name. */
  icon: string;
  /** Its heading in the list. */
  group?: string;
  /** Whole arguments to offer. */
  values?: () => string[] | Promise<string[]>;
}

const COMMAND = /^\/([\p{L}\p{N}_.:-]+)(?:\s+([^]*))?$/u;
const OWN_GROUP = 'Hermes';

export const OWN_NAMES = ['add', 'read', 'drop', 'project', 'init', 'compact', 'theory', 'new', 'help'] as const;

/** Any other name, such as that of `/notes.txt`, opens a message unless a project has such a command. */
export const looksLikeCommand = (name: string): boolean => /^[a-z][\w:-]*$/i.test(name);

/** Undefined for a message, as one that starts with `/usr/bin`, `// note` or a space is. */
export function parseSlash(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ''] = COMMAND.exec(text) ?? [];
  return name ? { name, argument: argument.trim() } : undefined;
}

/** Of two with one name, the earlier wins. */
export const commandNamed = <T extends { name: string }>(commands: T[], name: string): T | undefined =>
  commands.find((command) => command.name.toLowerCase() === name.toLowerCase());

const winners = (commands: SlashCommand[]) => commands.filter((each) => commandNamed(commands, each.name) === each);

const usageOf = ({ name, argument }: SlashCommand): string => `/${name}${argument ? ` ${argument}` : ''}`;

/** Undefined when neither a command's name nor one of its listed values is being typed. */
export async function completeSlash(
  commands: SlashCommand[],
  text: string,
  cursor: number,
): Promise<Suggestions | undefined> {
  const [, name, typed] = /^\/([\p{L}\p{N}_.:-]*)(?: +(.*))?$/u.exec(text.slice(0, cursor)) ?? [];
  if (name === undefined || /^\S/.test(text.slice(cursor))) return undefined;
  const common = { detailMatches: [], keepOpen: false };
  if (typed === undefined) {
    const items = winners(commands)
      .filter((command) => command.name.toLowerCase().startsWith(name.toLowerCase()))
      // Enter takes the first, which must be the one that is written out.
      .sort((a, b) => Number(b.name.length === name.length) - Number(a.name.length === name.length))
      .map((command) => ({
        ...common,
        icon: command.icon,
        label: `/${command.name}`,
        detail: command.description,
        matches: Array.from(`/${name}`, (_, index) => index),
        insert: `/${command.name} `,
        group: command.group ?? OWN_GROUP,
      }));
    return { start: 0, end: cursor, items };
  }
  const command = commandNamed(commands, name);
  if (!command?.values) return undefined;
  // With nothing typed, Enter must run the bare command and not pick a value.
  const items = (typed ? fuzzyMatches(typed, await command.values(), (value) => value) : []).map(
    ({ item, positions }) => ({
      ...common,
      icon: command.icon,
      label: item,
      detail: '',
      matches: positions,
      insert: `${item} `,
      group: `/${command.name}`,
    }),
  );
  return { start: cursor - typed.length, end: cursor, items: typed.endsWith(' ') ? [] : items };
}

export const helpFor = (commands: SlashCommand[]): string =>
  [
    ...winners(commands).map((command) => `- ${asCode(usageOf(command))}: ${asPlainMarkdown(command.description)}`),
    '\nType `@` to attach files, changes and more.',
  ].join('\n');

export function explainUnknown(commands: SlashCommand[], name: string): string {
  const letters = (word: string) => [...word.toLowerCase()].sort().join('');
  const near =
    fuzzyMatches(name, commands, (command) => command.name)[0]?.item ??
    commands.find((command) => name.startsWith(command.name) || letters(name) === letters(command.name));
  const hint = near ? `Did you mean \`/${near.name}\`?` : '`/help` lists them.';
  return `\`/${name}\` is not a command. ${hint} To send it as a message, put a space before it.`;
}

/** Foreign text in a command's Markdown output. */
export function asCode(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  return `${fence} ${text.replace(/[\r\n]+/g, ' ')} ${fence}`;
}

export const asPlainMarkdown = (text: string): string => text.replace(/[\\`*_[\]<>&~#|]/g, '\\$&');
