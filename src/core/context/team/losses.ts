import { basename, dirname, relative } from 'pathe';
import { remember } from '../../base/memoize';
import type { Place } from '../../base/problems';
import { isSent } from '../../base/state';
import { listOf, plural } from '../../base/text';
import { childOf, foldName } from '../../workspace/paths';
import type { Assistant, ImportStyle } from '../assistants/assistant';
import { sourcesByRealPath, type Cell, type Coverage, type RuleFile } from '../assistants/coverage';
import type { FileFinder } from '../assistants/fileFinder';
import { readAs, type Reading, type SentText } from '../assistants/reading';
import { Settings } from '../assistants/settings';
import { formatOf } from '../formats/formats';
import { splitFrontmatter } from '../formats/frontmatter';
import { stampIn } from '../includes/copyStamp';
import type { Include, Source } from '../projectContext';
import { pointerListIn } from '../sync/pointers';
import { ruleLinesOf } from './ruleLines';
import type { RuleInventory } from './ruleInventory';

/** Something that is meant for an assistant and does not reach it. */
export interface Loss {
  kind: 'rule' | 'cut' | 'rejected' | 'import' | 'drift' | 'scoped' | 'skill' | 'everything';
  /** The files that are lost, as shown to people. Empty if the project has no rules. */
  paths: string[];
  /** Whole sentences, without a remedy. */
  cause: string;
  /** Absent if the project has no rules. */
  at?: Place;
  /** The rule file that is lost, or that imports what is. */
  rule?: RuleFile;
  includes?: Include[];
  /** For a cut, the limit in words. Several files may lose to one limit. */
  limit?: string;
}

/**
 * How sure we are that the project uses an assistant. One that is `named` must get every line of what is shared. For
 * one that is `likely`, a near copy will do. A `possible` one is held only to the files that it loads.
 */
export type Certainty = 'named' | 'likely' | 'possible';

/** A near copy lacks at most one line in this many. */
const LINES_PER_SLIP = 5;

/** Below the root, `agents.md` in small letters is usually a page of a manual. */
function isShared(root: string, { file, directory }: RuleFile): boolean {
  const name = relative(directory, file);
  return name === 'AGENTS.md' || (directory === root && foldName(name) === 'agents.md');
}

const importingFormatsOf = ({ formats = {} }: Assistant) =>
  Object.values(formats)
    .flat()
    .filter(({ imports }) => imports);

export const importStyleOf = (assistant: Assistant): ImportStyle | undefined =>
  importingFormatsOf(assistant)[0]?.imports;

export const hasScopes = (assistant: Assistant): boolean =>
  assistant.lookups(new Settings()).some(({ scope, lists }) => scope && !lists);

/** Such as `.claude/skills`. */
export const skillFoldersOf = (assistant: Assistant): string[] => [
  ...new Set(
    assistant
      .lookups(new Settings())
      .filter(({ lists, at }) => lists && at.some((position) => position !== 'home'))
      .flatMap(({ names }) => names.flatMap((name) => /^.*?\bskills(?=\/)/.exec(name) ?? [])),
  ),
];

/**
 * What one assistant misses. `AGENTS.md` is meant for all, and so are scoped rules and skills once a team names its
 * assistants. Another tool's own files are not, unless the assistant is left with no rule at all.
 */
export class LossFinder {
  private readonly assistant: Assistant;
  private readonly isNamed: boolean;
  private readonly received = new WeakMap<Reading, Promise<{ lines: Set<string>; mentioned: Set<string> }>>();
  private readonly byRealPath = new WeakMap<Reading, ReturnType<typeof sourcesByRealPath>>();
  private rootFiles?: Set<string>;

  constructor(
    private readonly finder: FileFinder,
    private readonly coverage: Coverage,
    private readonly inventory: RuleInventory,
    private readonly certainty: Certainty,
  ) {
    this.assistant = coverage.assistant;
    this.isNamed = certainty === 'named';
  }

  async all(signal?: AbortSignal): Promise<Loss[]> {
    const { root } = this.finder.gate;
    const { rules, scoped, skills } = this.inventory;
    const shared = new Set(rules.flatMap((rule) => (isShared(root, rule) ? rule.directory : [])));
    const losses: Loss[] = [];
    for (const rule of rules) {
      signal?.throwIfAborted();
      losses.push(...(await this.ofRule(rule, shared.has(rule.directory))));
    }
    if (this.certainty === 'possible') return losses;
    const isTold = this.isNamed ? losses.some(({ rule }) => rule?.directory === root) : shared.has(root);
    if (!isTold) losses.push(...(await this.ofEverything()));
    if (!this.isNamed) return losses;
    for (const copies of scoped) losses.push(...(await this.ofScopedRule(copies)));
    for (const [directory, files] of skillFoldersOf(this.assistant).length > 0 ? skills : []) {
      signal?.throwIfAborted();
      losses.push(...(await this.ofSkills(directory, files)));
    }
    return losses;
  }

  private async ofRule(rule: RuleFile, isBesideShared: boolean): Promise<Loss[]> {
    const { name } = this.assistant;
    const cell = await this.coverage.cellOf(rule);
    const path = this.finder.gate.display(rule.file);
    if (cell.verdict === 'cut' && !cell.isUnderOtherName)
      return [
        { ...this.loss('cut', rule, `${name} does not get all of ${path}. ${cell.reason}.`), limit: cell.reason },
      ];
    if (cell.rejections)
      return (cell.isUnderOtherName ? [] : cell.rejections).map(({ line, wording }) =>
        this.loss('rejected', rule, `${name} drops all of ${path}, since this line has ${wording}.`, line),
      );
    if (importingFormatsOf(this.assistant).some((format) => format === formatOf(rule.file)?.format))
      return this.ofImports(rule);
    // Without an AGENTS.md, another tool's file that it falls back on is all that it has.
    if (!isShared(this.finder.gate.root, rule)) return this.isNamed && !isBesideShared ? this.ofImports(rule) : [];
    if (this.certainty === 'possible') return [];
    if (cell.verdict !== 'hidden' && cell.verdict !== 'notRead') return this.ofImports(rule);
    // An override is written to hide it, and a setting that leaves it out was chosen.
    if (cell.isChosen && !this.isNamed) return [];
    const { missing, total } = await this.missingLines(rule);
    if (missing.length <= (this.isNamed ? 0 : total / LINES_PER_SLIP))
      return this.isNamed ? this.ofImports(rule, true) : [];
    if (await this.isBridgedInWords(rule)) return [];
    const cause = this.notLoaded(rule, cell);
    if (!this.isNamed || missing.length > total / 2) return [this.loss('rule', rule, cause)];
    const lack = `The copy that it gets lacks ${plural(missing.length, 'line')}, starting with this one.`;
    return [this.loss('rule', rule, `${cause} ${lack}`, missing[0])];
  }

  private async ofEverything(): Promise<Loss[]> {
    const { root } = this.finder.gate;
    const { sources, sentTexts } = await this.coverage.workingIn(root);
    if (this.isNamed ? sentTexts.some(({ text }) => ruleLinesOf(text).length > 0) : sources.length > 0) return [];
    const loaded = new Set(sentTexts.map(({ file }) => file));
    for (const rule of this.inventory.rules.filter(({ file }) => dirname(file) === root && !loaded.has(file))) {
      if (await this.coverage.bodyOf(rule.file))
        return [this.loss('rule', rule, this.notLoaded(rule, await this.coverage.cellOf(rule)))];
    }
    const cause = `${this.assistant.name} gets no rules when it starts in the project's root.`;
    return this.isNamed ? [{ kind: 'everything', paths: [], cause }] : [];
  }

  /** The includes of a file that the assistant has, at any depth, which stay mere names for it. */
  private async ofImports(
    rule: RuleFile,
    hasCopy = false,
    ours: Source | undefined = this.inventory.sources.get(rule.file),
  ): Promise<Loss[]> {
    // Documents seldom say what is not done. A team wants proof, so it is told all the same.
    const isRecorded = this.assistant.basis === 'recordings';
    if (!(isRecorded || this.isNamed) || !ours?.includes.length) return [];
    const { verdict } = await this.coverage.cellOf(rule);
    const reading = await (this.isNamed && verdict === 'startedThere'
      ? this.coverage.startedIn(rule.directory)
      : this.coverage.workingIn(rule.directory));
    const theirs = remember(this.byRealPath, reading, () => sourcesByRealPath(reading.sources));
    if (!hasCopy && !theirs.get(ours.realPath)?.some(({ state }) => isSent(state))) return [];
    const style = importStyleOf(this.assistant);
    const losses: Loss[] = [];
    const lost = new Map<unknown, Include[]>();
    for (const include of ours.includes.filter(({ realPath, state }) => realPath || state === 'untrusted')) {
      const found = theirs.get((await this.finder.stat(include.file))?.realPath) ?? [];
      const awaitsApproval = found[0] && style?.within === 'start' && !this.finder.gate.rootOf(include.file);
      if (awaitsApproval || found.some(({ verdict }) => verdict !== 'leftAsText'))
        losses.push(...(await this.ofImports(rule, false, include)));
      else if (!(include.realPath ? await this.coverage.bodyOf(include.file) : found[0])) continue;
      else if (include.realPath && (await this.hasText({ ...rule, file: include.file }, this.isNamed)))
        losses.push(...(await this.ofImports(rule, true, include)));
      else if (include.closingLine) {
        const cause = `${this.assistant.name} gets a copy of ${include.path} that differs from it.`;
        losses.push({ kind: 'drift', paths: [include.path], cause, at: include.at, rule });
      }
      // An assistant without imports gets one finding for the file.
      else remember(lost, style && include.at, () => []).push(include);
    }
    for (const includes of lost.values()) {
      const paths = [...new Set(includes.map(({ path }) => path))];
      const cause = `${this.assistant.name} ${isRecorded ? 'does not' : 'is not known to'} load ${listOf(paths)}: the import stays as text.`;
      losses.push({ kind: 'import', paths, cause, at: includes[0]?.at, rule, includes });
    }
    return losses;
  }

  /** `copies` hold one rule in the forms of several tools. */
  private async ofScopedRule(copies: RuleFile[]): Promise<Loss[]> {
    const [rule] = copies;
    if (!rule) return [];
    // What `sync` wrote is meant for one tool. Its original may lie in a folder that is not looked at here.
    const reads = await Promise.all(copies.map(({ file }) => this.finder.read(file, false)));
    if (reads.every((read) => read.state === 'loaded' && stampIn(read.text)?.original)) return [];
    for (const copy of copies) {
      const { verdict } = await this.coverage.cellOf(copy);
      if (!['notRead', 'hidden'].includes(verdict) || (await this.hasText(copy, true))) return [];
      // Words are the best bridge only where there are no scopes.
      if (
        !hasScopes(this.assistant) &&
        (await this.receivedFor(copy)).some(({ mentioned }) => mentioned.has(copy.file))
      )
        return [];
    }
    return [this.loss('scoped', rule, this.notLoaded(rule, await this.coverage.cellOf(rule)))];
  }

  /** Skills whose folders have one name are copies of one skill. */
  private async ofSkills(directory: string, files: string[]): Promise<Loss[]> {
    const run = { folder: directory, isProjectOnly: true, isListsOnly: true };
    const { sources } = await readAs(this.finder, this.assistant, run);
    const nameOf = (file: string): string => basename(dirname(file));
    const offered = sources.filter(({ verdict }) => verdict !== 'notRead');
    const known = new Set(offered.flatMap(({ file, realPath = file }) => [nameOf(file), nameOf(realPath)]));
    const withheld = new Map(sources.map((source) => [nameOf(source.file), source]));
    const losses: Loss[] = [];
    for (const file of files) {
      if (known.has(nameOf(file))) continue;
      known.add(nameOf(file));
      const found = withheld.get(nameOf(file));
      const read = await this.finder.read(found?.file ?? file, false);
      if (read.state !== 'loaded') continue;
      // Only a user's own settings could let it in.
      if (found?.isChosen) continue;
      // The user calls such a skill, and the model is not meant to know of it.
      if ((await splitFrontmatter(read.text)).header.flag('disable-model-invocation')) continue;
      const reason = found?.reason ?? `It looks for skills in ${listOf(skillFoldersOf(this.assistant))}`;
      const cause = `${this.assistant.name} is not offered the skill ${nameOf(file)}. ${reason}.`;
      losses.push(this.loss('skill', { file: found?.file ?? file, directory }, cause));
    }
    return losses;
  }

  private async hasText(rule: RuleFile, mayBeBare: boolean): Promise<boolean> {
    const { missing, total } = await this.missingLines(rule);
    return missing.length === 0 && (mayBeBare || total > 0);
  }

  /** The numbers of the file's lines that are in nothing which the assistant gets where the file governs. */
  private async missingLines(rule: RuleFile): Promise<{ missing: number[]; total: number }> {
    const read = await this.finder.read(rule.file, false);
    const { body, bodyLine } = await splitFrontmatter(read.state === 'loaded' ? read.text : '');
    const received = await this.receivedFor(rule);
    // The pointers are for the assistants that lack the scoped rules themselves.
    const list = await pointerListIn(body);
    const told = ruleLinesOf(body).filter(({ index }) => !list || index < list.first || index > list.last);
    // A file of nothing but headings or imports is judged by those.
    const own = told.length > 0 ? told : linesIn(body);
    const missing = own.filter(({ text }) => !received.some(({ lines }) => lines.has(text)));
    return { missing: missing.map(({ index }) => bodyLine + index), total: own.length };
  }

  private async isBridgedInWords(rule: RuleFile): Promise<boolean> {
    const body = await this.coverage.bodyOf(rule.file);
    const { sentTexts } = await this.coverage.workingIn(rule.directory);
    const loaded = new Set(sentTexts.flatMap(({ file, globs }) => (globs ? [] : file)));
    const points = ({ text }: { text: string }): boolean =>
      this.filesNamedIn({ file: rule.file, text }).some((file) => loaded.has(file));
    // A few lines that send every reader to a file which this assistant has. For a team, they must say nothing else.
    const lines = linesIn(body).length <= 5 ? ruleLinesOf(body) : [];
    if (lines.some(points) && (!this.isNamed || lines.every(points))) return true;
    // Words are the best bridge only where there are no imports.
    return !this.assistant.bridge && (await this.receivedFor(rule)).some(({ mentioned }) => mentioned.has(rule.file));
  }

  /** The root's texts are indexed once, and each folder's reading adds only its own. */
  private async receivedFor({ directory }: RuleFile): Promise<{ lines: Set<string>; mentioned: Set<string> }[]> {
    const { root } = this.finder.gate;
    const atRoot = await this.coverage.workingIn(root);
    const rootFiles = (this.rootFiles ??= new Set(atRoot.sentTexts.map(({ file }) => file)));
    const below = directory === root ? [] : [this.coverage.workingIn(directory)];
    if (this.isNamed && directory !== root) below.push(this.coverage.startedIn(directory));
    const indexed = [atRoot, ...(await Promise.all(below))].map((reading) =>
      remember(this.received, reading, async () => {
        const texts = reading.sentTexts.filter(({ file }) => reading === atRoot || !rootFiles.has(file));
        return {
          lines: new Set(
            texts.flatMap(({ text }) => [...linesIn(text), ...ruleLinesOf(text)].map((line) => line.text)),
          ),
          mentioned: new Set(texts.flatMap((sent) => this.filesNamedIn(sent))),
        };
      }),
    );
    return Promise.all(indexed);
  }

  /** The paths that a text may mean, counting from its own folder. */
  private filesNamedIn({ file, text }: Pick<SentText, 'file' | 'text'>): string[] {
    const words = text.split(/[^\p{L}\p{N}_./-]+/u).filter((word) => /\.\w/.test(word));
    const quoted = Array.from(text.matchAll(/`([^`\n]+\.\w+)`/g), ([, path = '']) => path);
    const bases = new Set([dirname(file), formatOf(file)?.directory ?? dirname(file)]);
    return [...words, ...quoted].flatMap((word) =>
      [...bases].map((base) => this.finder.resolve(base, childOf('.', word.replace(/^\/|\.$/g, '')))),
    );
  }

  private notLoaded({ file }: RuleFile, { reason, isUnknown }: Cell): string {
    const { name } = this.assistant;
    return `${name} does not load ${this.finder.gate.display(file)}${isUnknown ? '' : `. ${reason}`}.`;
  }

  private loss(kind: Loss['kind'], rule: RuleFile, cause: string, line = 1): Loss {
    const place = this.finder.gate.placeOf(rule.file);
    return { kind, paths: [place.path], cause, at: { ...place, line }, rule };
  }
}

const linesIn = (text: string): { index: number; text: string }[] =>
  text.split('\n').flatMap((line, index) => (line.trim() ? { index, text: line.trim() } : []));
