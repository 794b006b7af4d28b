import type { Node, ParseError } from 'jsonc-parser';
import { distance } from 'fastest-levenshtein';
import schema from '../../../../media/hermes-context.schema.json';
import { problem, replacementFix, type Place, type Problem, type Severity } from '../../base/problems';
import { positionsIn } from '../../base/text';
import { refusalProblem, type Gate } from '../../workspace/gate';
import { isSafeGlob, scopeMatcher } from '../../workspace/globs';
import { childOf, relativeInside } from '../../workspace/paths';
import type { Assistant } from '../assistants/assistant';
import { ASSISTANTS, assistantWithId } from '../assistants/table';

export const TEAM_FILE = 'hermes-context.json';

const KEYS = ['assistants', 'maxTokens', 'exclude', 'severity', '$schema'];
export const LEVELS = ['error', 'warning', 'hint', 'off'] as const;
/** The schema's list is made from the checks. It has no code of the gate or the scanner, since a repository writes the file. */
export const ADJUSTABLE_CODES = Object.keys(schema.properties.severity.properties);

/** What a team has agreed on. Only reports and `sync` read it, so it never changes what is sent. */
export interface TeamFile {
  /** Where it is, or would be. */
  file: string;
  exists: boolean;
  /** Empty if it names none. */
  assistants: Assistant[];
  maxTokens?: number;
  severity: Map<string, Severity | 'off'>;
  /** Whether `exclude` covers an absolute path. */
  excludes(file: string): boolean;
  /** Where `maxTokens` and each assistant's id are written. */
  places: Map<Assistant | 'maxTokens', Place>;
  problems: Problem[];
}

/** A wrong key or value is reported and left out, and the rest counts. */
export async function readTeamFile(gate: Gate): Promise<TeamFile> {
  const file = childOf(gate.root, TEAM_FILE);
  const exists = (await gate.workspace.stat(file)) !== undefined;
  const team: TeamFile = {
    file,
    exists,
    assistants: [],
    severity: new Map(),
    excludes: () => false,
    places: new Map(),
    problems: [],
  };
  if (!exists) return team;
  const read = await gate.readUnredacted(file);
  if (read.state !== 'loaded') return { ...team, problems: [refusalProblem(read, TEAM_FILE, gate.placeOf(file))] };

  const { parseTree, printParseErrorCode } = await import('jsonc-parser');
  const reader = new TeamFileReader(gate, team, read.text);
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(read.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, ' $&');
      reader.report(errors[0], `This is not valid JSON (${cause.toLowerCase()}), so no setting counts. Mend it.`);
    } else if (tree) reader.readSettings(tree);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    reader.report({ offset: 0, length: 1 }, 'This is nested too deeply to be read, so no setting counts. Mend it.');
  }
  return team;
}

type Stretch = Pick<Node, 'offset' | 'length'>;

class TeamFileReader {
  private readonly positionOf;

  constructor(
    private readonly gate: Gate,
    private readonly team: TeamFile,
    text: string,
  ) {
    this.positionOf = positionsIn(text);
  }

  readSettings(tree: Node): void {
    for (const [key, value] of this.members(
      tree,
      'The file must hold an object, such as {"assistants": ["claude"]}.',
    )) {
      const name = this.oneOf(key, KEYS, 'key');
      if (name === 'assistants') this.readAssistants(value);
      if (name === 'maxTokens') this.readMaxTokens(value);
      if (name === 'exclude') this.readExclude(value);
      if (name === 'severity') this.readSeverity(value);
    }
  }

  report(at: Stretch, message: string, right?: string): void {
    const place = this.placeOf(at);
    this.team.problems.push(
      problem('team.invalid', message, place, right ? [replacementFix(place, right)] : undefined),
    );
  }

  private readAssistants(list: Node): void {
    const ids = ASSISTANTS.map(({ id }) => id);
    for (const item of this.items(list, '"assistants" must be a list, such as ["claude", "codex"].')) {
      const assistant = assistantWithId(this.oneOf(item, ids, 'assistant'));
      if (!assistant || this.team.places.has(assistant)) continue;
      this.team.assistants.push(assistant);
      this.team.places.set(assistant, this.placeOf(item));
    }
  }

  private readMaxTokens(node: Node): void {
    const value: unknown = node.value;
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 1)
      return this.report(node, '"maxTokens" must be a whole number above 0, without quotes, such as 4000.');
    this.team.maxTokens = value;
    this.team.places.set('maxTokens', this.placeOf(node));
  }

  private readExclude(list: Node): void {
    const globs: string[] = [];
    for (const item of this.items(list, '"exclude" must be a list of globs, such as ["test/fixtures/**"].')) {
      const glob: unknown = item.value;
      if (typeof glob !== 'string' || !glob.trim()) this.report(item, 'Write a glob in quotes, such as "examples/**".');
      else if (!isSafeGlob(glob)) this.report(item, 'This glob is too long or has too many wildcards. Simplify it.');
      else globs.push(glob);
    }
    // To the matcher, a list of nothing but exceptions covers all other files.
    if (globs.every((glob) => glob.startsWith('!'))) return;
    const matches = scopeMatcher(globs, { ignoresCase: false });
    this.team.excludes = (file) => {
      const path = relativeInside(this.gate.root, file);
      return !!path && matches(path);
    };
  }

  private readSeverity(object: Node): void {
    for (const [key, value] of this.members(object, '"severity" must be an object, such as {"rule.stale": "error"}.')) {
      const written = String(key.value);
      if (/^(file|injection|secret|command|include|budget|reference|frontmatter|team)\./.test(written)) {
        this.report(key, 'Only a rule., skill. or theory. code can be given a level. Remove this one.');
        continue;
      }
      const [code, level] = [this.oneOf(key, ADJUSTABLE_CODES, 'code'), this.oneOf(value, LEVELS, 'level')];
      if (code && level) this.team.severity.set(code, level);
    }
  }

  private items(node: Node, demand: string): Node[] {
    if (node.type === 'array') return node.children ?? [];
    this.report(node, demand);
    return [];
  }

  private members(node: Node, demand: string): [Node, Node][] {
    if (node.type !== 'object') this.report(node, demand);
    const members = new Map<unknown, [Node, Node]>();
    for (const { children: [key, value] = [] } of (node.type === 'object' && node.children) || []) {
      if (!key || !value) continue;
      if (members.has(key.value)) this.report(key, 'This key is written twice. Join the two.');
      else members.set(key.value, [key, value]);
    }
    return [...members.values()];
  }

  private oneOf<T extends string>(node: Node, names: readonly T[], noun: string): T | undefined {
    const written: unknown = node.value;
    const name = names.find((each) => each === written);
    if (name) return name;
    const choices = `The ${noun}s are ${names.filter((each) => each !== '$schema').join(', ')}.`;
    // Anything else might be a secret, and is not repeated.
    if (typeof written !== 'string' || !/^[\p{L}$_. -]{1,30}\d?$/u.test(written))
      this.report(node, `This is no ${noun}. ${choices}`);
    else {
      const right = `"${nearestOf(names, written)}"`;
      this.report(node, `There is no ${noun} "${written}". Did you mean ${right}? ${choices}`, right);
    }
    return undefined;
  }

  private placeOf({ offset, length }: Stretch): Required<Place> {
    const [start, end] = [this.positionOf(offset), this.positionOf(offset + length)];
    const columns: [number, number] = [start.column, end.line === start.line ? end.column : start.column + 1];
    return { ...this.gate.placeOf(this.team.file), line: start.line, columns };
  }
}

/** A name that holds the word, or that the word holds, comes first: `claude-code` means `claude`, not `opencode`. */
function nearestOf(names: readonly string[], written: string): string | undefined {
  const word = written.toLowerCase();
  const overlaps = (name: string): number => Number(name.includes(word) || word.includes(name));
  return names.toSorted((first, second) => {
    const [a, b] = [first.toLowerCase(), second.toLowerCase()];
    return overlaps(b) - overlaps(a) || distance(a, word) - distance(b, word);
  })[0];
}
