import type { Problem } from '../../base/problems';
import { countLines, linesOf } from '../../base/text';
import type { Gate } from '../../workspace/gate';
import { SECRET_MARGIN } from '../../workspace/lineRange';
import { REDACTION_MARKER, secretProblems, type Secret } from '../../workspace/secrets';
import { diffArguments, fileOf, LINK_MODE, nameOf, quotePath, sidesOf, SUBMODULE_MODE } from './changes';
import type { Change, Side } from './changes';
import { inBatches, NOT_IN_CLONE, readSides, type Content } from './contents';
import { cellsIn, hunksBetween, isNotebookChange } from './notebookChanges';
import { PATCHES_NOT_IN_CLONE } from './repository';

const FORMAT = ['--patch', '--unified=3', '--src-prefix=a/', '--dst-prefix=b/', '--submodule=short'];
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
/** Of a longer text, only what a patch shows and a margin around it is searched for secrets. */
const REDACTED_WHOLE = 1_000_000;

export interface Patch {
  change: Change;
  text: string;
  /** The text is only its beginning. */
  isPartial: boolean;
  problems: Problem[];
}

interface Body {
  lines: string[];
  secrets: Secret[];
  isPartial?: boolean;
}

/**
 * The patches of `changes`, in order, made as they are asked for and ended soon after `maxLength` characters. Git says
 * only which lines changed: their text comes from the old and new file, after redaction.
 */
export async function* patchesOf(changes: Change[], maxLength: number): AsyncGenerator<Patch> {
  for await (const batch of inBatches(changes)) {
    const contents = await readSides(batch.filter(({ note }) => !note).flatMap(sidesOf));
    const sections = await sectionsOf(batch.filter((change) => needsGit(change, contents)));
    for (const change of batch) {
      const { lines, secrets, isPartial = false } = await bodyOf(change, sections, contents, maxLength);
      const text = `${[titleOf(change, nameOf), ...modeLines(change), ...lines].join('\n')}\n`;
      const problems = secretProblems(secrets, change.repository.gate.placeOf(fileOf(change)));
      if (sidesOf(change).some((side) => contents.get(side) === NOT_IN_CLONE)) problems.push(PATCHES_NOT_IN_CLONE);
      yield { change, text, isPartial, problems };
    }
  }
}

const titleOf = (change: Change, name: (file: Change | Side) => string) =>
  `diff --git ${quotePath(`a/${name(change.before ?? change)}`)} ${quotePath(`b/${name(change)}`)}`;
const titleInGit = (change: Change) => titleOf(change, ({ path }) => path);

function needsGit(change: Change, contents: Map<Side, Content>): boolean {
  const isComparable = (side?: Side) =>
    side?.mode === SUBMODULE_MODE || (side && contents.get(side)?.text) !== undefined;
  if (isNotebookChange(change)) return false;
  return !change.state && !change.filter && !change.hunks && isComparable(change.before) && isComparable(change.after);
}

/** Git's patches of just these changes, which share a repository and a comparison, by title. */
async function sectionsOf(changes: Change[]): Promise<Map<string, string>> {
  const sections = new Map<string, string>();
  // Among other files, git might pair a renamed file differently than it did in the list.
  const isRename = ({ before, path }: Change) => before?.path !== path;
  const edited = changes.filter(({ before, after }) => before?.blob !== after?.blob);
  const renames = edited.filter(isRename).map((change) => [change]);
  for (const group of [edited.filter((change) => !isRename(change)), ...renames]) {
    if (!group[0]) continue;
    const { repository, comparison } = group[0];
    const paths = new Set(group.flatMap(sidesOf).map(({ path }) => path));
    const patch = await repository.run([...diffArguments(comparison, FORMAT), ...paths]);
    for (const section of patch.split(/\n(?=diff --git )/)) sections.set(section.split('\n', 1).join(), section);
  }
  return sections;
}

function modeLines({ before, after, note }: Change): string[] {
  if (note) return [];
  if (!before) return after ? [`new file mode ${after.mode}`] : [];
  if (!after) return [`deleted file mode ${before.mode}`];
  return [
    ...(before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`]),
    ...(before.path === after.path
      ? []
      : [`rename from ${quotePath(nameOf(before))}`, `rename to ${quotePath(nameOf(after))}`]),
  ];
}

async function bodyOf(
  change: Change,
  sections: Map<string, string>,
  contents: Map<Side, Content>,
  maxLength: number,
): Promise<Body> {
  const note = (why: string) => ({ lines: [`(content not shown: ${why})`], secrets: [] });
  const section = change.hunks ?? sections.get(titleInGit(change)) ?? '';
  const modes = sidesOf(change).map(({ mode }) => mode);
  if (change.note) return note(change.note);
  if (change.state === 'unmerged') return note('it has unresolved conflicts');
  if (modes.includes(LINK_MODE)) return note('a symbolic link');
  if (modes.every((mode) => mode === SUBMODULE_MODE) && !change.state) {
    const commit = (sign: string, side?: Side) => (side?.blob ? `${sign}Subproject commit ${side.blob}` : []);
    const recorded = [commit('-', change.before), commit('+', change.after)].flat();
    return { lines: section.match(/^[-+]Subproject commit [\da-f]+/gm) ?? recorded, secrets: [] };
  }
  if (change.filter !== undefined && !(isNotebookChange(change) && cellsIn(change, contents)))
    return note(`git stores it through the filter ${quotePath(change.filter)}, which is not run. Stage it first`);
  const contentOf = (side?: Side): Content => (side && contents.get(side)) ?? { text: '' };
  const [before, after] = [contentOf(change.before), contentOf(change.after)];
  if (before.text === undefined) return note(before.note);
  if (after.text === undefined) return note(after.note);
  if (isNotebookChange(change)) {
    const cells = cellsIn(change, contents);
    if (!cells) return note('a notebook that is not valid');
    if (cells[0] === cells[1])
      return before.text === after.text ? { lines: [], secrets: [] } : note('only its outputs or metadata changed');
    const hunks = cells.includes('')
      ? hunkOfWholeFile(cells[1] ? '+' : '-', cells.join(''), maxLength)
      : await hunksBetween(...cells);
    if (hunks === undefined) return note('too many of its cells changed. Attach it with @file');
    const body = await filledIn(change, hunks, ...cells, maxLength);
    return { ...body, lines: ['(cells only, without outputs)', ...body.lines] };
  }
  if (section.includes('\nBinary files ')) return note('binary');
  if (before.text === after.text && section.includes('\n@@ '))
    return note('only its line ends or its encoding changed');
  if (change.hunks ?? (change.before && change.after))
    return filledIn(change, section, before.text, after.text, maxLength);
  const whole = hunkOfWholeFile(change.after ? '+' : '-', before.text || after.text, maxLength);
  return filledIn(change, whole, before.text, after.text, maxLength);
}

/** Long enough to show that it passes `maxLength`, if it does. */
function hunkOfWholeFile(sign: '+' | '-', text: string, maxLength: number): string {
  if (!text) return '';
  const range = `1,${countLines(text)}`;
  const header = sign === '+' ? `@@ -0,0 +${range} @@` : `@@ -${range} +0,0 @@`;
  return [header, ...linesOf(text.slice(0, maxLength)).map((line) => sign + line)].join('\n');
}

/** The hunks of `shape`, with each line's text taken from the redacted versions. */
async function filledIn(change: Change, shape: string, before: string, after: string, maxLength: number) {
  const steps: { sign: string; old: number; now: number }[] = [];
  let [old, now] = [0, 0];
  for (const line of linesOf(shape.slice(0, maxLength))) {
    const header = HUNK_HEADER.exec(line);
    const sign = line.charAt(0);
    if (header) {
      // What git puts after the header is a line of the unredacted file.
      steps.push({ sign: header[0], old: 0, now: 0 });
      [old, now] = [Number(header[1]), Number(header[3])];
    } else if (steps.length > 0 && /[-+ \\]/.test(sign)) {
      steps.push({ sign, old: '- '.includes(sign) ? old++ : 0, now: '+ '.includes(sign) ? now++ : 0 });
    }
  }
  const numbers = (key: 'old' | 'now') => steps.map((step) => step[key]).filter(Boolean);
  const { gate } = change.repository;
  const was = await versionOf(gate, before, fileOf(change.before ?? change), numbers('old'));
  const is = await versionOf(gate, after, fileOf(change), numbers('now'));
  const hunks = steps.map(({ sign, old, now }) => {
    if (sign === '\\') return '\\ No newline at end of file';
    const [oldLine, newLine] = [old ? was.line(old) : '', now ? is.line(now) : ''];
    // Either version may be the one in which the line is known to be a secret.
    return sign + (!now || oldLine.includes(REDACTION_MARKER) ? oldLine : newLine).slice(0, maxLength);
  });
  const name = (prefix: string, side?: Side) => (side ? quotePath(prefix + nameOf(side)) : '/dev/null');
  const names = hunks.length > 0 ? [`--- ${name('a/', change.before)}`, `+++ ${name('b/', change.after)}`] : [];
  return { lines: [...names, ...hunks], secrets: [...was.shown, ...is.shown], isPartial: shape.length > maxLength };
}

/** One version's redacted lines, of which only the ascending `wanted` are asked for. It notes the secrets in them. */
async function versionOf(gate: Gate, unredacted: string, path: string, wanted: number[]) {
  const [from, to] = unredacted.length > REDACTED_WHOLE ? spanAround(unredacted, wanted) : [0, unredacted.length];
  const linesBefore = countLines(unredacted.slice(0, from));
  // A copy, since a slice would keep the whole file alive for as long as the result is remembered.
  const redacted = await gate.redact(structuredClone(unredacted.slice(from, to)), path);
  const lines = linesOf(redacted.text);
  const secrets = redacted.secrets.map((secret) => ({ ...secret, line: secret.line + linesBefore }));
  const shown = new Set<Secret>();
  return {
    shown,
    line(number: number): string {
      const line = lines[number - linesBefore - 1] ?? '';
      const secret = line.includes(REDACTION_MARKER) && secrets.findLast((secret) => secret.line <= number);
      if (secret) shown.add(secret);
      return line;
    },
  };
}

/** From the start of a line well before the wanted ones to well after them. */
function spanAround(text: string, wanted: number[]): [number, number] {
  const startOf = (line = 1) => {
    let at = 0;
    for (let passed = 1; passed < line && at < text.length; passed++) at = text.indexOf('\n', at) + 1 || text.length;
    return at;
  };
  const early = startOf(wanted[0]) - SECRET_MARGIN;
  return [early > 0 ? text.lastIndexOf('\n', early) + 1 : 0, startOf((wanted.at(-1) ?? 0) + 1) + SECRET_MARGIN];
}
