/** Finds the commands that a rule tells its reader to run. */
import { join } from 'pathe';
import type { CommandKind } from '../../project/definedCommands';
import { codeSpansIn, type Markdown } from '../formats/markdown';
import type { LinePlace } from '../formats/namedPaths';
import { withoutSamples } from './wording';

export interface CommandCall extends LinePlace {
  kind: CommandKind;
  name: string;
  /** A plugin, a framework or an installed program may supply it, and no manifest would show that. */
  mayBeSupplied: boolean;
  /** From a `cd` or an option in the same command. */
  folder?: string;
  /** From a `cd` on an earlier line of its block. Writers often forget those. */
  earlierFolder?: string;
  /** The packages that it runs in. `*` is all. */
  filter?: string;
}

interface Word {
  text: string;
  start: number;
}

interface Runner {
  kind: CommandKind;
  /** Options that take a folder, options that take a package, and options that stand for all packages. */
  folder?: RegExp;
  filter?: RegExp;
  all?: RegExp;
  /** Matches the words before the name, each with a space after it. */
  lead: RegExp;
  /** Whether only a manifest can define this name. */
  isOwn(lead: string, name: string): boolean;
  /** The program's own commands, which go before a script of that name. */
  builtIn?: RegExp;
}

/** No package installs a program with such a name. */
const SCRIPT_NAME = /:|^(build|dev|lint|test|format|typecheck|type-check|check|watch|clean|compile)$/;
const NODE: Runner = {
  kind: 'npm',
  folder: /^(--prefix|--cwd|--dir|-C)$/,
  filter: /^(--filter|-F|--workspace|workspace)$/,
  all: /^(-r|--recursive|--workspaces|-ws|-w|--workspace-root)$/,
  lead: /^(run |run-script )?$/,
  isOwn: (_, name) => SCRIPT_NAME.test(name),
  builtIn:
    /^(add|audit|bin|cache|ci|config|create|dedupe|deploy|dlx|doctor|env|exec|fetch|help|i|import|info|init|install|licenses|link|list|ls|outdated|pack|patch|pm|prune|publish|rebuild|remove|run|setup|store|unlink|up|update|upgrade|version|why|workspaces|x)$/,
};
const always = (): boolean => true;
const never = (): boolean => false;
const PYTHON: Runner = { kind: 'python', folder: /^(--directory|--project|-C)$/, lead: /^run $/, isOwn: never };
const RAKE: Runner = { kind: 'rake', lead: /^$/, isOwn: never };

const RUNNERS = new Map<string, Runner>(
  Object.entries({
    npm: {
      ...NODE,
      filter: /^(--workspace|-w)$/,
      isOwn: (lead, name) => (lead ? name !== 'start' && name !== 'env' : name === 'test'),
      builtIn: /^(?!test$|start$)/,
    },
    pnpm: { ...NODE, isOwn: (lead, name) => (lead ? name !== 'start' : SCRIPT_NAME.test(name)) },
    yarn: NODE,
    bun: { ...NODE, builtIn: new RegExp(`^(test|build)$|${NODE.builtIn?.source}`) },
    make: { kind: 'make', folder: /^(-C|--directory)$/, lead: /^$/, isOwn: (_, name) => !name.includes('.') },
    just: { kind: 'just', lead: /^$/, isOwn: (_, name) => !name.includes(':') },
    task: { kind: 'task', folder: /^(-d|--dir)$/, lead: /^$/, isOwn: always },
    composer: {
      kind: 'composer',
      folder: /^(-d|--working-dir)$/,
      lead: /^(run |run-script )?$/,
      isOwn: (lead) => !!lead,
    },
    rake: RAKE,
    rails: RAKE,
    cargo: { kind: 'cargo', lead: /^$/, isOwn: never },
    uv: PYTHON,
    poetry: PYTHON,
    pdm: PYTHON,
    poe: { ...PYTHON, lead: /^$/ },
  } satisfies Record<string, Runner>),
);

const PREFIX = /^([A-Z_][A-Z\d_]*=.*|[$>%]|sudo|time|bundle|exec|corepack|python3?|-m)$/;
const HARMLESS_OPTION = /^(-s|--silent|-q|--quiet|-j\d*|-B|-k|--parallel|--bun)$/;
/** Another manifest, or none needed. */
const ELSEWHERE = /^(--if-present|-f|--file|--justfile|--taskfile|-g|--global|--package)(=|$)/;
const NAME = /^[a-z][\w:.-]{0,80}(?<![:.-])$/;
const EXTRAS = /(?<=\s["']?\.\[)[\w, -]+(?=\])|(?<=--extra[ =])[\w-]+(?=\s|$)/g;

export function callsIn(rule: Markdown): CommandCall[] {
  const calls: CommandCall[] = [];
  let earlierFolder: string | undefined;
  for (const [index, line] of withoutSamples(rule).entries()) {
    if (!rule.isCode[index] || /^\s*(```|~~~)/.test(line)) earlierFolder = undefined;
    if (!rule.uncommented[index]?.trim()) continue;
    for (const { text, textStart } of rule.isCode[index] ? [{ text: line, textStart: 0 }] : codeSpansIn(line)) {
      let folder: string | undefined;
      for (const { 0: command, index: at } of text.replace(/(^|\s)#.*/, '').matchAll(/[^;&|()]+/g)) {
        const words = wordsOf(command, textStart + at);
        if (/^(cd|pushd)$/.test(words[0]?.text ?? '')) folder = join(folder ?? '', words[1]?.text ?? '~');
        for (const { word, ...call } of [...extrasIn(command, textStart + at), ...callOf(words)]) {
          const columns: [number, number] = [word.start, word.start + word.text.length];
          const own = call.folder ? join(folder ?? '', call.folder) : folder;
          calls.push({ ...call, name: word.text, line: index + 1, columns, folder: own, earlierFolder });
        }
      }
      earlierFolder = folder ?? earlierFolder;
    }
  }
  return calls;
}

type Found = Pick<CommandCall, 'kind' | 'mayBeSupplied' | 'folder' | 'filter'> & { word: Word };

function wordsOf(command: string, offset: number): Word[] {
  const words = Array.from(command.matchAll(/[^\s"']+/g), ({ 0: text, index }) => ({ text, start: offset + index }));
  return words.slice(
    Math.max(
      0,
      words.findIndex(({ text }) => !PREFIX.test(text)),
    ),
  );
}

function extrasIn(command: string, offset: number): Found[] {
  if (!/\b(pip3? install|uv (sync|run))\b/.test(command) || /--(package|project|directory)\b/.test(command)) return [];
  return [...command.matchAll(EXTRAS)].flatMap(({ 0: list, index }) =>
    Array.from(list.matchAll(/[\w-]+/g), ({ 0: text, index: at }): Found => ({
      kind: 'extra',
      mayBeSupplied: false,
      word: { text, start: offset + index + at },
    })),
  );
}

function callOf(words: Word[]): Found[] {
  const [program, ...rest] = words;
  const runner = RUNNERS.get(program?.text.replace(/^(\.\/)?bin\//, '') ?? '');
  if (!runner || rest.some(({ text }) => ELSEWHERE.test(text))) return [];
  const place: Pick<Found, 'folder' | 'filter'> = {};
  const plain: Word[] = [];
  const leadOf = (count: number): string =>
    plain
      .slice(0, count)
      .map(({ text }) => `${text} `)
      .join('');
  const nameAt = (): number => Number(/^run(-script)?$/.test(plain[0]?.text ?? '') && runner.lead.test(leadOf(1)));
  for (let word = rest.shift(); word && word.text !== '--'; word = rest.shift()) {
    const [option = '', value] = word.text.split('=');
    const isPastName = plain.length > nameAt();
    // Only npm and make read their own options after the name. The others hand them to the command.
    if (isPastName && !/^(npm|make)$/.test(program?.text ?? '')) break;
    if (runner.folder?.test(option)) place.folder = value ?? rest.shift()?.text;
    else if (runner.filter?.test(option)) place.filter = value ?? rest.shift()?.text;
    else if (runner.all?.test(option)) place.filter = '*';
    else if (!option.startsWith('-')) plain.push(...(value === undefined ? [word] : []));
    else if (!isPastName && !HARMLESS_OPTION.test(option)) return [];
  }
  const [word, lead] = [plain[nameAt()], leadOf(nameAt())];
  if (!word || !NAME.test(word.text) || !runner.lead.test(lead) || (!lead && runner.builtIn?.test(word.text)))
    return [];
  // "make sure that it works" and "just do it now" are sentences.
  const isSentence =
    !lead &&
    runner.kind !== 'npm' &&
    words.filter(({ text, start }) => start > word.start && /^[a-z]+$/.test(text)).length > 1;
  return [{ kind: runner.kind, word, mayBeSupplied: isSentence || !runner.isOwn(lead, word.text), ...place }];
}
