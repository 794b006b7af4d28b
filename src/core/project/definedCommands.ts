/** The commands that each kind of manifest defines. */
import { asTable, makeTargets, parseJsonTable, parseToml, tableAt, type Table } from './manifests';

export type CommandKind = 'npm' | 'make' | 'just' | 'task' | 'composer' | 'rake' | 'cargo' | 'python' | 'extra';

export interface DefinedCommands {
  /** From a name to what it runs. A `*` in a name stands for any text. */
  bodies: Map<string, string>;
  /** Files whose commands it has too, relative to its folder. */
  includes?: string[];
  /** It may have commands that its text does not show. */
  isOpen?: boolean;
  packageName?: string;
}

interface CommandFormat {
  noun: string;
  /** Matches the end of a path. What is left is the folder that its commands run in. */
  file: RegExp;
  /** Undefined for a broken text. */
  read(text: string): DefinedCommands | undefined | Promise<DefinedCommands | undefined>;
}

const PYPROJECT = /(^|\/)pyproject\.toml$/;
const PYTHON_SCRIPTS = [
  'project.scripts',
  'project.gui-scripts',
  'tool.poetry.scripts',
  'tool.pdm.scripts',
  'tool.poe.tasks',
];

export const COMMAND_FORMATS: Record<CommandKind, CommandFormat> = {
  npm: { noun: 'script', file: /(^|\/)package\.json$/, read: readScripts },
  composer: { noun: 'script', file: /(^|\/)composer\.json$/, read: readScripts },
  make: { noun: 'target', file: /(^|\/)(GNUm|M|m)akefile$/, read: readMakefile },
  just: { noun: 'recipe', file: /(^|\/)\.?justfile$/i, read: readJustfile },
  task: { noun: 'task', file: /(^|\/)[Tt]askfile(\.dist)?\.ya?ml$/, read: readTaskfile },
  rake: { noun: 'task', file: /(^|\/)(Rakefile|(lib\/tasks|rakelib)\/.*\.rake)$/, read: readRakefile },
  cargo: {
    noun: 'alias',
    file: /(^|\/)\.cargo\/config(\.toml)?$/,
    read: async (text) => ({ bodies: bodiesIn(await parseToml(text), ['alias']) }),
  },
  python: {
    noun: 'script',
    file: PYPROJECT,
    read: async (text) => ({ bodies: bodiesIn(await parseToml(text), PYTHON_SCRIPTS) }),
  },
  extra: { noun: 'extra', file: PYPROJECT, read: readExtras },
};

/** The line that defines a command, from 1. */
export function lineOfCommand(kind: CommandKind, text: string, name: string): number {
  const own = (kind === 'rake' ? (name.split(':').at(-1) ?? '') : name).replace(/[^\w:-]/g, (sign) =>
    sign === '*' ? '\\S+' : `\\${sign}`,
  );
  const section = kind === 'extra' ? /optional-dependencies|extras\]/ : /"scripts"\s*:|scripts\]|^tasks:/m;
  const pattern =
    kind === 'make'
      ? `^(?:[^\\s#:=]+ +)*${own}(?: [^\\n:=]*)?:`
      : kind === 'just'
        ? `^(?:@|alias |mod\\?? )?${own}(?![\\w-])`
        : kind === 'rake'
          ? `task[ (]+[:"']?${own}\\b`
          : `(?:^[ \\t]*|["'])${own}["']? *[:=](?![\\w-])`;
  const from = Math.max(0, text.search(section));
  const at = from + Math.max(0, text.slice(from).search(new RegExp(pattern, 'm')));
  return text.slice(0, at).split('\n').length;
}

const bodiesIn = (table: Table, sections: string[]): Map<string, string> =>
  new Map(
    sections.flatMap((section) =>
      Object.entries(tableAt(table, section)).map(([name, body]) => [name, JSON.stringify(body)] as const),
    ),
  );

const firstGroups = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), ([, own = '']) => own);

function readScripts(text: string): DefinedCommands | undefined {
  const manifest = parseJsonTable(text);
  if (!manifest) return undefined;
  const bodies = bodiesIn(manifest, ['scripts']);
  for (const alias of Object.values(asTable(manifest['scripts-aliases'])).flat()) bodies.set(String(alias), '');
  return { bodies, packageName: typeof manifest.name === 'string' ? manifest.name : undefined };
}

/** Each line at the margin, with the indented lines below it. */
const recipesIn = (text: string): [head: string, body: string][] =>
  Array.from(
    text.replaceAll('\\\n', ' ').matchAll(/^([^\t\n].*)((?:\n(?:\t| {2}(?!.*:$)).*)*)/gm),
    ([, head = '', body = '']) => [head, body.trim()],
  );

function readMakefile(text: string): DefinedCommands {
  const recipes = new Map(recipesIn(text).flatMap(([head, body]) => makeTargets(head).map((name) => [name, body])));
  return {
    bodies: new Map(makeTargets(text).map((name) => [name.replace(/%+/g, '*'), recipes.get(name) ?? ''])),
    includes: firstGroups(text, /^ *[-s]?include +([^#\n]+)/gm)
      .flatMap((names) => names.trim().split(/\s+/))
      .filter((name) => !/(^|\/)\.env/.test(name)),
    isOpen: /^\.DEFAULT *:/m.test(text),
  };
}

function readJustfile(text: string): DefinedCommands {
  const bodies = new Map(firstGroups(text, /^(?:alias|mod\??) +([\w-]+)/gm).map((name) => [name, '']));
  for (const [head, body] of recipesIn(text)) {
    const name = /^@?([\w-]+)(?: [^\n]*?)?:(?!=)/.exec(head)?.[1];
    if (name && !/^(?:export )?[\w-]+ *:=/.test(head)) bodies.set(name, body);
  }
  return { bodies, includes: firstGroups(text, /^import\?? +["'](.+)["']/gm), isOpen: /^set fallback/m.test(text) };
}

async function readTaskfile(text: string): Promise<DefinedCommands | undefined> {
  const document = (await import('yaml')).parseDocument(text);
  if (document.errors.length > 0) return undefined;
  const table = asTable(document.toJS({ maxAliasCount: -1 }));
  const namesIn = (section: string): string[] =>
    Object.entries(asTable(table[section])).flatMap(([name, own]) => [
      name,
      ...Object.values(asTable(asTable(own).aliases)).map(String),
    ]);
  const bodies = new Map(
    [...namesIn('tasks'), ...namesIn('includes').flatMap((name) => [name, `${name}:*`])].map((name) => [name, '']),
  );
  for (const [head, body] of recipesIn(text.replace(/^ {2}/gm, '').replace(/^ +/gm, '\t')))
    if (bodies.has(head.slice(0, -1))) bodies.set(head.slice(0, -1), body);
  return { bodies, isOpen: Object.values(asTable(table.includes)).some((own) => asTable(own).flatten) };
}

function readRakefile(text: string): DefinedCommands {
  const bodies = new Map<string, string>();
  let namespaces: { indent: number; name: string }[] = [];
  for (const [, margin = '', word, name = ''] of text.matchAll(/^( *)(namespace|task)[ (]+[:"']?(\w+(?::\w+)*)/gm)) {
    namespaces = namespaces.filter(({ indent }) => indent < margin.length);
    if (word === 'namespace') namespaces.push({ indent: margin.length, name });
    else bodies.set([...namespaces.map((each) => each.name), name].join(':'), '');
  }
  return { bodies };
}

async function readExtras(text: string): Promise<DefinedCommands> {
  const table = await parseToml(text);
  const bodies = bodiesIn(table, ['project.optional-dependencies', 'tool.poetry.extras']);
  // Installers take `_` and `-` for the same.
  for (const name of [...bodies.keys()])
    for (const other of [name.replaceAll('_', '-'), name.replaceAll('-', '_')])
      if (!bodies.has(other)) bodies.set(other, '');
  const isDynamic = Object.values(tableAt(table, 'project.dynamic')).includes('optional-dependencies');
  return { bodies, isOpen: isDynamic || !(table.project ?? tableAt(table, 'tool').poetry) };
}
