import { basename, relative } from 'pathe';
import { asLabel } from '../base/markers';
import type { Gate } from '../workspace/gate';
import { listDirectory } from '../workspace/listing';
import { childOf } from '../workspace/paths';
import { detectStacks, type DetectedStack } from './detect';
import { TASKS } from './stack';

const MAX_FOLDERS = 15;

const section = (title: string, lines: string[]) => (lines.length > 0 ? [`## ${title}\n\n${lines.join('\n')}`] : []);

/**
 * A first `.hermes.md`. It states only what the folder's own files tell.
 * `hidden` are the rule files that Hermes Agent stops loading because of it. That agent expands no include, so it is asked in words.
 */
export async function draftHermesFile(gate: Gate, folder: string, hidden: string[] = []): Promise<string> {
  const names = hidden.map((file) => `\`${asLabel(relative(folder, file))}\``).join(', ');
  return `${[
    `# ${asLabel(basename(folder))}`,
    ...(names ? [`The rules in ${names} apply too. If you have not been given them, read them before you start.`] : []),
    ...(await draftFacts(gate, folder)),
    '## Conventions',
    '<!-- Add what a newcomer would get wrong. A line that holds only an at sign and a path includes that file. -->',
  ].join('\n\n')}\n`;
}

/** The parts that tell of the languages, commands and folders. */
export async function draftFacts(gate: Gate, folder: string): Promise<string[]> {
  const stacks = await detectStacks(gate, folder);
  const summary = [...new Set(stacks.filter(({ language }) => language).map(describe))].join('; ');
  return [
    ...(summary ? [`Written in ${summary}.`] : []),
    ...section('Commands', commandsOf(stacks)),
    ...section('Layout', await layoutOf(gate, folder)),
  ];
}

/** Those that a file lacks. It has a part if it has the part's heading or its opening, however the rest was edited. */
export function factsLackingIn(text: string, facts: string[]): string[] {
  const openingOf = (part: string) => /^(## .*|Written in )/.exec(part.trim())?.[0].toLowerCase();
  const openings = new Set(text.split('\n').map(openingOf));
  return facts.filter((fact) => !openings.has(openingOf(fact)));
}

/** A script speaks for its own language, and a makefile for all of them. */
function commandsOf(stacks: DetectedStack[]): string[] {
  const runners = stacks.filter(({ language }) => !language);
  return TASKS.flatMap((task) =>
    stacks.flatMap(({ defined, standard }) => {
      const line = defined?.[task] || (!runners.some((runner) => runner.defined?.[task]) && standard?.[task]);
      return line ? `- ${task}: \`${line}\`` : [];
    }),
  );
}

const describe = ({ language, frameworks }: DetectedStack) =>
  frameworks.length > 0 ? `${language}, with ${frameworks.join(' and ')}` : language;

async function layoutOf(gate: Gate, folder: string): Promise<string[]> {
  const exclusions = gate.exclusionsOf(gate.root);
  const lines: string[] = [];
  for (const { name, kind } of await listDirectory(gate, folder)) {
    const path = childOf(folder, name);
    if (kind !== 'directory' || /^\.|^node_modules$/.test(name) || (await exclusions.isNoise(path, true))) continue;
    const [stack] = await detectStacks(gate, path);
    lines.push(`- \`${asLabel(name)}/\`${stack?.language ? `: ${describe(stack)}` : ''}`);
  }
  return lines.length > MAX_FOLDERS
    ? [...lines.slice(0, MAX_FOLDERS), `- and ${lines.length - MAX_FOLDERS} more folders`]
    : lines;
}
