import { readDefinedCommands, type DefinedCommands } from '../../project/definedCommands';
import { codeSpansIn } from '../formats/markdown';
import type { LinePlace } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { CheckedRule } from '../checks/check';
import type { ClaimJudge } from './claim';
import { withoutSamples } from './wording';

interface Runner {
  /** Its group is the name. */
  call: RegExp;
  lacks(defined: DefinedCommands, name: string): boolean;
  fault: string;
}

const START = String.raw`(?<=^\s{0,20}(?:\$ )?|(?:&&|;|\|\|) ?)(?:[A-Z_]{1,40}=\S{0,200} ){0,5}`;
const OPTIONS = String.raw`(?:(?:--filter|-F|--cwd|--dir|-C|--prefix|--workspace|workspace)[ =]\S{1,200} |(?:-r|--recursive|-s|--silent|-j\d{0,3}) ){0,5}`;
// A name that goes on as a path, a glob or a placeholder does not match.
const call = (program: string, name = String.raw`[a-z][\w:-]{0,80}`) =>
  new RegExp(String.raw`${START}${program} ${OPTIONS}(${name})(?<![:-])(?=$|[\s;&|)])(?!.{0,200}--if-present)`, 'dg');

const lacksScript = ({ scripts }: DefinedCommands, name: string) => scripts?.has(name) === false;
const NO_SCRIPT = 'No package.json in the project has the script';

const RUNNERS: Runner[] = [
  { call: call(`p?npm ${OPTIONS}run(?:-script)?`), lacks: lacksScript, fault: NO_SCRIPT },
  // These run a dependency's program too.
  {
    call: call(`(?:yarn|bun) ${OPTIONS}run`),
    lacks: (defined, name) => lacksScript(defined, name) && !defined.programs.has(name),
    fault: NO_SCRIPT,
  },
  // Without `run`, only a colon tells a script from a program or a built-in command.
  { call: call('(?:pnpm|yarn|bun)', String.raw`[a-z][\w-]{0,40}:[\w:-]{1,60}`), lacks: lacksScript, fault: NO_SCRIPT },
  {
    // "make sure that it…" is a sentence.
    call: call('make', String.raw`[a-z][\w:-]{0,80}(?!(?: [a-z]+){2})`),
    lacks: ({ targets }, name) => targets?.some((matches) => matches(name)) === false,
    fault: 'No makefile in the project has the target',
  },
];

/** Scripts and make targets that no manifest in the project has. */
export const judgeCommands: ClaimJudge = async ({ gate, files }, rule) => {
  const calls = callsIn(rule).slice(0, MAX_MENTIONS);
  if (calls.length === 0) return [];
  const defined = await files.once(readDefinedCommands);
  return calls.map(({ runner, name, line, columns }) => ({
    kind: 'command',
    subject: name,
    line,
    columns,
    ...(runner.lacks(defined, name)
      ? { refutation: { evidence: `${runner.fault} "${name}".` } }
      : { target: { file: gate.root } }),
  }));
};

function callsIn(rule: CheckedRule): (LinePlace & { runner: Runner; name: string })[] {
  const commandsIn = (line: string, index: number) =>
    rule.isCode[index] ? [{ text: line, textStart: 0 }] : codeSpansIn(line);
  return withoutSamples(rule).flatMap((line, index) =>
    (/npm|yarn|bun|make/.test(line) ? commandsIn(line, index) : []).flatMap(({ text, textStart }) =>
      RUNNERS.flatMap((runner) =>
        Array.from(text.matchAll(runner.call), ({ 1: name = '', indices }) => {
          const start = textStart + (indices?.[1]?.[0] ?? 0);
          return { runner, name, line: index + 1, columns: [start, start + name.length] as [number, number] };
        }),
      ),
    ),
  );
}
