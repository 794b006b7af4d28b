/** Scripts, targets, recipes, tasks, aliases and extras, each held against the manifest of the folder that it runs in. */
import { basename, isAbsolute, join } from 'pathe';
import { pauses } from '../../base/pauses';
import { listOf } from '../../base/text';
import { COMMAND_FORMATS, lineOfCommand } from '../../project/definedCommands';
import { childOf } from '../../workspace/paths';
import type { CheckedProject, CheckedRule } from '../checks/check';
import { whenText } from '../checks/history';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, JudgedClaim } from './claim';
import { callsIn, type CommandCall } from './commandCalls';
import { CommandManifests, definedNameOf, type CommandManifest } from './commandManifests';
import { removalFrom } from './manifestHistory';
import { foldersOfRule, mayBeOfOtherProjects } from './ruleScope';
import { twinAmong } from './twins';
import * as wording from './wording';

type Verdict = Partial<JudgedClaim> | undefined;

const PATH_WORD = /[\w@][\w@./-]*\w/g;

export const judgeCommands: ClaimJudge = async (project, rule) => {
  const claims: JudgedClaim[] = [];
  const pause = pauses();
  let judge: CommandJudge | undefined;
  for (const call of callsIn(rule).slice(0, MAX_MENTIONS)) {
    await pause();
    const manifests = await (await project.files.once(CommandManifests.reader))(call.kind);
    const verdict = await (judge ??= new CommandJudge(project, rule)).verdictOn(call, manifests);
    if (verdict)
      claims.push({ kind: 'command', subject: call.name, line: call.line, columns: call.columns, ...verdict });
  }
  return claims;
};

const wordsIn = (text: string): string[] => text.toLowerCase().match(PATH_WORD) ?? [];

class CommandJudge {
  private readonly bases: string[];
  /** Every word of the file, with its header. */
  private readonly words: string[];

  constructor(
    private readonly project: CheckedProject,
    private readonly rule: CheckedRule,
  ) {
    this.bases = foldersOfRule(project, rule);
    this.words = [...new Set(wordsIn(rule.writtenLines.join('\n')))];
  }

  async verdictOn(call: CommandCall, all: CommandManifests): Promise<Verdict> {
    const { name, folder, filter } = call;
    const folders = await this.foldersOf(call, all);
    const own = [...new Set(folders.flatMap((each) => all.nearest(each)))];
    const elsewhere = all.byCommand.get(name) ?? [];
    const isPlaced = folder !== undefined || all.byPackage.has(filter ?? '');
    const found =
      own.find((manifest) => definedNameOf(manifest, name)) ??
      (isPlaced || folders.length === 0 ? undefined : filter ? elsewhere[0] : this.namedAmong(elsewhere));
    if (found) {
      const line = lineOfCommand(call.kind, found.text, definedNameOf(found, name) ?? name);
      return { target: { file: childOf(this.project.gate.root, found.path), line } };
    }
    if (own.length === 0 || !this.isAsserted(call)) return undefined;
    if (own.some(({ isOpen }) => isOpen) || (call.mayBeSupplied && mentions(own, name))) return undefined;

    const { refutation: removal, gap } = await this.removalOf(call, own);
    const isAbsenceEnough =
      !call.mayBeSupplied && !mayBeOfOtherProjects(this.rule) && (isPlaced || elsewhere.length === 0);
    if (!removal && !isAbsenceEnough) return call.mayBeSupplied && !gap ? undefined : { gap };
    const twin =
      elsewhere.length > 0 ? undefined : twinAmong(name, new Set(own.flatMap(({ bodies }) => [...bodies.keys()])));
    const evidence = [
      removal?.evidence ?? `${own[0]?.path} has no ${COMMAND_FORMATS[call.kind].noun} "${name}".`,
      elsewhere.length > 0 && !removal?.replacement
        ? `It is defined in ${listOf(elsewhere.slice(0, 3).map(({ path }) => path))}, so say where to run it.`
        : '',
      twin && !removal?.replacement ? `The nearest is \`${twin}\`.` : '',
    ];
    const replacement = removal?.replacement ?? (twin ? { text: twin } : undefined);
    return { refutation: { evidence: evidence.filter(Boolean).join(' '), replacement } };
  }

  /** Where it may run, the likeliest first. Nowhere, if that is outside the project or not there yet. */
  private async foldersOf(call: CommandCall, all: CommandManifests): Promise<string[]> {
    const { folder, earlierFolder, filter, line } = call;
    const moved = await this.foldersAt(folder ?? earlierFolder ?? '.', folder && earlierFolder);
    if (moved.length === 0) return [];
    if (filter) return all.byPackage.get(filter.replace(/^\.\//, '')) ?? (/[*.[{]/.test(filter) ? moved : []);
    // make does not look in the folders above.
    if (folder) return moved.filter((each) => call.kind !== 'make' || all.byFolder.has(each));
    const around = `${this.rule.lines[line - 1]?.replace(call.name, '')} ${wording.introductionOf(this.rule, line)}`;
    const named = wordsIn(around).flatMap((word) => all.byPackage.get(word)?.slice(0, 3) ?? []);
    return [...(earlierFolder ? moved : []), ...this.bases.slice(0, -1), ...named, ...this.bases];
  }

  private async foldersAt(path: string, earlier?: string): Promise<string[]> {
    if (path === '.' && !earlier) return this.bases;
    if (isAbsolute(path) || /[~$<{]/.test(path)) return [];
    const { gate } = this.project;
    const starts = [...this.bases, ...(earlier ? this.bases.map((base) => join(base, earlier)) : [])];
    const found: string[] = [];
    for (const folder of new Set(starts.map((base) => join(base, path).replace(/\/$/, '')))) {
      // An empty folder is a submodule that is not checked out.
      const isThere =
        !folder.startsWith('..') && (await gate.workspace.readDirectory(childOf(gate.root, folder))).length > 0;
      if (isThere) found.push(folder);
    }
    return found;
  }

  /** A rule that names a package anywhere may mean its commands. */
  private namedAmong(manifests: CommandManifest[]): CommandManifest | undefined {
    return manifests.slice(0, 100).find(({ folder, packageName }) => {
      const path = folder.toLowerCase();
      const name = basename(path);
      return this.words.some((word) => word === packageName || word === name || `${word}/`.startsWith(`${path}/`));
    });
  }

  private isAsserted(call: CommandCall): boolean {
    const { lines, isCode } = this.rule;
    if (wording.isMadeUp(call.name) || wording.isOutOfTime(this.rule, call.line)) return false;
    if (isCode[call.line - 1])
      return !/#.*\b(if|not?|never|wrong|removed|e\.g)\b|[❌✗]/iu.test(lines[call.line - 1] ?? '');
    const isHedged =
      /\b(if (it |one )?(is )?(exists?|present|available|defined)|or (the )?(equivalent|similar))\b/i.test(
        wording.textAfter(lines, call),
      );
    return !(
      isHedged ||
      wording.isSaidToBeGone(lines, call) ||
      wording.isDenied(lines, call) ||
      wording.isGivenAsExample(lines, call)
    );
  }

  private async removalOf({ kind, name }: CommandCall, own: CommandManifest[]): Promise<Partial<JudgedClaim>> {
    const format = COMMAND_FORMATS[kind];
    const bodiesOf = async (text: string): Promise<Map<string, string>> =>
      (await format.read(text))?.bodies ?? new Map<string, string>();
    const paths = own.slice(0, 200).map(({ path }) => path);
    const word = kind === 'rake' ? (name.split(':').at(-1) ?? '') : name;
    const { removal, gap } = await removalFrom(this.project, paths, word, async (text) =>
      (await bodiesOf(text)).has(name),
    );
    const today = own.find(({ path }) => path === removal?.path);
    if (!removal || !today) return { gap };
    const [before, after] = [await bodiesOf(removal.before), await bodiesOf(removal.after ?? today.text)];
    const [heir, ...rivals] = [...after].filter(
      ([other, body]) => body && body === before.get(name) && !before.has(other),
    );
    const start = `The ${format.noun} "${name}" was`;
    const when = whenText(removal.commit);
    if (!heir || rivals.length > 0 || !today.bodies.has(heir[0]))
      return { refutation: { evidence: `${start} removed from ${today.path} ${when}.` } };
    const evidence = `${start} renamed to \`${heir[0]}\` in ${today.path} ${when}.`;
    return { refutation: { evidence, replacement: { text: heir[0], isCertain: true } } };
  }
}

/** A manifest that still has the word may install a program or a task of that name. */
function mentions(manifests: CommandManifest[], name: string): boolean {
  const word = new RegExp(`(?<![a-z:-])${name.toLowerCase().replaceAll('.', '\\.')}(?![a-z-]|:\\w)`);
  return manifests.some(({ text }) => word.test(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()));
}
