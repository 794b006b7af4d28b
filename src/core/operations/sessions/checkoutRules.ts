import { remember } from '../../base/memoize';
import { isSent } from '../../base/state';
import type { Assistant } from '../../context/assistants/assistant';
import { Coverage, type Cell, type RuleFile } from '../../context/assistants/coverage';
import { FileFinder } from '../../context/assistants/fileFinder';
import { homeFile } from '../../context/assistants/homePath';
import { everySource, readAs, type AssistantSource } from '../../context/assistants/reading';
import { ruleFilesAmong } from '../../context/assistants/ruleFiles';
import { splitFrontmatter } from '../../context/formats/frontmatter';
import { formatOf, isLikelyPage, scopeOf } from '../../context/formats/formats';
import { stampIn } from '../../context/includes/copyStamp';
import { findAllCandidates } from '../../context/inspection';
import { nameOfSkill } from '../../context/skills/skill';
import type { Gate } from '../../workspace/gate';
import { childOf, directoriesBetween, parentOf, relativeInside, resolveFrom } from '../../workspace/paths';
import type { RuleCandidate } from './unnamedRules';

export interface ProjectRule extends RuleFile {
  /** The file that it links to, or itself. Links and their target are one rule. */
  target: string;
  /** The file that `sync` copied it from, or else `target`. */
  original: string;
  /** Whole, and without its header. */
  texts: [string, string];
  /** Set for a scoped or nested rule. Rules with the same `key` govern the same files. */
  area?: { key: string; covers: (file: string) => boolean };
}

export interface ProjectSkill {
  file: string;
  /** Its folder's name, then the one in its header. */
  names: [string, ...string[]];
}

const sentAmong = (sources: AssistantSource[]): AssistantSource[] =>
  everySource(sources).filter(({ state, verdict }) => isSent(state) && verdict !== 'onRequest');

/** The rules and skills of one checkout as they are today, read once for all its sessions. Paths are absolute. */
export class CheckoutRules {
  private readonly coverages = new Map<Assistant, Coverage>();
  private readonly cells = new Map<string, Promise<Cell>>();
  private readonly starts = new Map<string, Promise<AssistantSource[]>>();
  private readonly addedTimes = new Map<string, Promise<number>>();

  private constructor(
    readonly finder: FileFinder,
    readonly rules: ProjectRule[],
    readonly skills: ProjectSkill[],
  ) {}

  static async of(gate: Gate): Promise<CheckoutRules> {
    const own = new CheckoutRules(new FileFinder(gate), [], []);
    const candidates = await findAllCandidates(gate);
    for (const { file, directory } of ruleFilesAmong(gate, candidates)) {
      const { text, body, header } = await own.parsed(file);
      const format = formatOf(file)?.format;
      if (!body.trim() || !format || isLikelyPage(gate.root, file)) continue;
      const scope = scopeOf(format, header);
      const globs = scope.applies === 'matching' ? scope.globs : [];
      const matches = scope.applies === 'matching' ? scope.syntax(globs, gate.workspace) : () => true;
      const covers = (path: string) => {
        const relative = relativeInside(directory, path);
        return !!relative && matches(relative);
      };
      const isNarrow = globs.length > 0 || (scope.applies === 'always' && directory !== gate.root);
      const area = isNarrow ? { key: [directory, ...globs.toSorted()].join('\0'), covers } : undefined;
      const [target, copied] = [await own.targetOf(file), stampIn(text)?.original];
      const original = copied ? await own.targetOf(resolveFrom(gate.root, copied)) : target;
      own.rules.push({ file, directory, target, original, texts: [text, body.trim()], area });
    }
    for (const { file } of candidates.filter(({ format }) => format.kind === 'skill')) {
      const written = (await own.parsed(file)).header.text('name');
      own.skills.push({ file, names: [nameOfSkill(file), ...(written ? [written] : [])] });
    }
    return own;
  }

  async targetOf(file: string): Promise<string> {
    const realPath = (await this.finder.stat(file))?.realPath;
    return realPath && this.finder.gate.rootOf(realPath) ? realPath : file;
  }

  /** Empty if it cannot be read. */
  async parsed(file: string, isUsers = false) {
    const read = await this.finder.read(file, isUsers);
    const text = read.state === 'loaded' ? read.text : '';
    return { text, ...(await splitFrontmatter(text)) };
  }

  cellOf(assistant: Assistant, rule: ProjectRule): Promise<Cell> {
    return remember(this.cells, `${assistant.id} ${rule.file}`, () => this.coverageOf(assistant).cellOf(rule));
  }

  private coverageOf(assistant: Assistant): Coverage {
    return remember(this.coverages, assistant, () => new Coverage(this.finder, assistant));
  }

  /** What `show --as` finds in `folder`, before any read. */
  private atStart(assistant: Assistant, folder: string): Promise<AssistantSource[]> {
    const key = `${assistant.id} ${folder}`;
    return remember(this.starts, key, async () => (await readAs(this.finder, assistant, { folder })).sources);
  }

  async expectedAtStart(assistant: Assistant, folder: string): Promise<string[]> {
    return sentAmong(await this.atStart(assistant, folder)).map(({ file }) => file);
  }

  /** The files that an assistant's unnamed rules may have come from. */
  async candidatesFor(assistant: Assistant, folder: string): Promise<RuleCandidate[]> {
    const candidates = new Map<string, RuleCandidate>();
    for (const { file, state, verdict } of await this.atStart(assistant, folder)) {
      const standing = verdict === 'hidden' ? verdict : isSent(state) && verdict !== 'onRequest' && 'expected';
      if (!standing) continue;
      const { text, body } = await this.parsed(file, standing === 'expected');
      candidates.set(file, { file, texts: [text, body], standing });
    }
    for (const { file, texts } of this.rules)
      if (!candidates.has(file)) candidates.set(file, { file, texts, standing: 'foreign' });
    return [...candidates.values()];
  }

  /** The files that the assistant would load because a rule imports them. */
  async importsOf(assistant: Assistant, file: string): Promise<string[]> {
    const { sources } = await this.coverageOf(assistant).workingIn(formatOf(file)?.directory ?? this.finder.gate.root);
    return sentAmong(sources.find((source) => source.file === file)?.includes ?? []).map((source) => source.file);
  }

  /** The files that the assistant would load because it has read these. */
  async broughtBy(assistant: Assistant, folder: string, filesRead: string[]): Promise<string[]> {
    const { sources } = await readAs(this.finder, assistant, { folder, filesRead });
    const first = await this.expectedAtStart(assistant, folder);
    return [...new Set(sentAmong(sources).map(({ file }) => file))].filter((file) => !first.includes(file));
  }

  /** A rule that came after a session cannot have been missed in it. */
  async existedAt(file: string, time: number): Promise<boolean> {
    if (await this.isUnchangedSince(file, time)) return true;
    const { root, workspace } = this.finder.gate;
    const added = remember(this.addedTimes, file, async () => {
      const args = ['--literal-pathspecs', 'log', '-1', '--diff-filter=A', '--format=%ct', '--', file];
      return Number((await workspace.git?.(root, args))?.output) * 1000 || Infinity;
    });
    return (await added) <= time;
  }

  private async isUnchangedSince(file: string, time: number): Promise<boolean> {
    return ((await this.finder.stat(file))?.modified ?? Infinity) <= time;
  }

  /**
   * The project's files that `show --as` says must load after these reads, and those that may load wherever the
   * assistant went. Undefined if any file that decides this, or any of `loaded`, has changed since `startedAt`.
   */
  async prediction(
    assistant: Assistant,
    { folder, startedAt, reads, loaded }: { folder: string; startedAt: number; reads: string[]; loaded: string[] },
  ): Promise<{ must: string[]; may: string[] } | undefined> {
    const { gate } = this.finder;
    const haveChanged = async (files: string[]) =>
      (await Promise.all(files.map((file) => this.isUnchangedSince(file, startedAt)))).includes(false);
    const { home = [], project = [] } = assistant.settings ?? {};
    const settings = [
      ...home.flatMap((path) => homeFile(gate.workspace, assistant, path, folder) ?? []),
      ...directoriesBetween(gate.root, folder).flatMap((directory) => project.map((path) => childOf(directory, path))),
    ];
    for (const file of settings) if ((await this.finder.stat(file)) && (await haveChanged([file]))) return undefined;
    if (await haveChanged(loaded)) return undefined;

    const run = async (filesRead: string[], isSurvey?: boolean) =>
      everySource((await readAs(this.finder, assistant, { folder, filesRead, isSurvey })).sources).filter(
        ({ file, verdict }) => gate.rootOf(file) && verdict !== 'onRequest',
      );
    const afterReads = await run(reads);
    if (await haveChanged(afterReads.map(({ file }) => file))) return undefined;
    const targets = (sources: AssistantSource[]) => Promise.all(sources.map(({ file }) => this.targetOf(file)));
    const must = await targets(afterReads.filter(({ state }) => isSent(state)));
    const others = loaded.filter((file) => !must.includes(file));
    // An edit or a search may bring a rule too, so one that any read beside it would bring is no surprise.
    const beside = others.map((file) => childOf(formatOf(file)?.directory ?? parentOf(file) ?? file, 'file'));
    const reachable = others.length > 0 ? [...afterReads, ...(await run(beside, true))] : [];
    // A file that we may not read has the verdict `always`.
    const may = await targets(reachable.filter(({ state, verdict }) => isSent(state) || verdict === 'always'));
    return { must, may: [...must, ...may] };
  }
}
