import { dirname, join, relative } from 'pathe';
import { remember } from '../../base/memoize';
import type { Fix, TextEdit } from '../../base/problems';
import { isSent } from '../../base/state';
import { listOf } from '../../base/text';
import type { Gate } from '../../workspace/gate';
import { childOf, foldName } from '../../workspace/paths';
import type { Assistant, ImportStyle, RuleFormat } from '../assistants/assistant';
import { assistantsInUse, Coverage, sourcesByRealPath, type Cell, type RuleFile } from '../assistants/coverage';
import { FileFinder } from '../assistants/fileFinder';
import { everySource, type AssistantSource } from '../assistants/reading';
import { ruleFilesAmong } from '../assistants/ruleFiles';
import { formatOf } from '../formats/formats';
import { formatInclude } from '../includes/formatInclude';
import type { Include, Source } from '../projectContext';
import type { Check, CheckedProject, Finding } from './check';
import { withoutSilenced } from './silencing';

/** Rule files here are samples or test data, and nobody's instructions. */
const NOT_RULES = /(^|\/)(templates?|fixtures?|__fixtures__|testdata|examples?|samples?|vendor|third[_-]party)\//i;
/** The share of a rule's lines that an assistant must have from other files to miss nothing. */
const NEARLY_ALL = 0.8;

/**
 * Where an assistant that the project uses misses a rule that is meant for it. `AGENTS.md` is meant for all. Another
 * tool's own files are not, unless the assistant is left with no rule at all.
 */
export const unseenRules: Check = { code: 'rule.unseen', severity: 'hint', run };

async function run({ gate, sources }: CheckedProject, signal?: AbortSignal): Promise<Finding[]> {
  const finder = new FileFinder(gate);
  const rules: RuleFile[] = [];
  for (const rule of ruleFilesAmong(gate, sources))
    if (!NOT_RULES.test(gate.display(rule.file)) && !(await isOfSkill(finder, rule))) rules.push(rule);
  const ours = new Map(sources.map((source) => [source.file, source]));
  const problems: Finding[] = [];
  for (const { assistant, isSure } of await assistantsInUse(finder)) {
    signal?.throwIfAborted();
    const gaps = new Gaps(finder, new Coverage(finder, assistant), assistant, ours);
    const found: Gap[] = [];
    for (const rule of rules) found.push(...(await gaps.of(rule, isSure)));
    problems.push(...(await joinedByCause(gate, found)));
    if (isSure) problems.push(...(await gaps.ofEverything(rules)));
  }
  return problems;
}

/** Gaps with one cause are one hint. Without a cause, the message stands for it. */
type Gap = Finding & { cause?: string };

async function joinedByCause(gate: Gate, gaps: Gap[]): Promise<Finding[]> {
  const byCause = new Map<string, Finding[]>();
  for (const { cause, ...gap } of gaps) {
    // Before they are joined, so that a comment in one file silences that file alone.
    const kept = await withoutSilenced(gate, [{ code: 'rule.unseen', severity: 'hint', ...gap }]);
    if (kept.length > 0) remember(byCause, cause ?? gap.message, () => []).push(gap);
  }
  return [...byCause.values()].flatMap((all) => {
    const [first, ...others] = all;
    const paths = [...new Set(others.flatMap(({ path }) => (path && path !== first?.path ? path : [])))];
    if (!first || paths.length === 0) return all;
    const fixes = all.flatMap((gap) => gap.fixes?.find((fix) => fix.kind === 'edit') ?? []);
    const edits = [...new Map(fixes.flatMap((fix) => fix.edits).map((edit) => [JSON.stringify(edit), edit])).values()];
    const fix: Fix = { kind: 'edit', title: `Correct all ${edits.length}`, edits, isPreferred: true };
    const message = `${first.message} The same goes for ${listOf(paths)}.`;
    return [{ ...first, message, fixes: edits.length > 0 ? [fix] : undefined }];
  });
}

/** Many skills come with an `AGENTS.md`, which is their long form and is read only on request. */
const isOfSkill = async (finder: FileFinder, { directory }: RuleFile) =>
  directory !== finder.gate.root && !!(await finder.stat(childOf(directory, 'SKILL.md')));

/** Below the root, `agents.md` in small letters is usually a page of a manual. */
function isShared(root: string, { file, directory }: RuleFile): boolean {
  const name = relative(directory, file);
  return name === 'AGENTS.md' || (directory === root && foldName(name) === 'agents.md');
}

class Gaps {
  /** The assistant's own formats that have imports. */
  private readonly importing: RuleFormat[];
  private readonly style?: ImportStyle;

  constructor(
    private readonly finder: FileFinder,
    private readonly coverage: Coverage,
    private readonly assistant: Assistant,
    /** What our own loader makes of each file. */
    private readonly ours: Map<string, Source>,
  ) {
    this.importing = Object.values(assistant.formats ?? {})
      .flat()
      .filter(({ imports }) => imports);
    this.style = this.importing[0]?.imports;
  }

  async of(rule: RuleFile, isSure: boolean): Promise<Gap[]> {
    const { name } = this.assistant;
    const cell = await this.coverage.cellOf(rule);
    const path = this.finder.gate.display(rule.file);
    if (cell.verdict === 'cut' && !cell.isUnderOtherName) {
      const message = `${name} does not get all of ${path}. ${cell.reason}. Shorten the rules, or move a part into a skill.`;
      return [{ ...this.problem(rule, message), cause: cell.reason }];
    }
    if (cell.rejections)
      return (cell.isUnderOtherName ? [] : cell.rejections).map(({ line, wording }) => ({
        ...this.problem(rule, `${name} drops all of ${path}, since this line has ${wording}. Reword the line.`),
        line,
      }));
    if (this.importing.some((format) => format === formatOf(rule.file)?.format)) return this.ofImports(rule);
    if (!isSure || !isShared(this.finder.gate.root, rule)) return [];
    if (cell.verdict !== 'hidden' && cell.verdict !== 'notRead') return this.ofImports(rule);
    // An override is written to hide it, and a setting that leaves it out was chosen.
    if (cell.isChosen || (await this.hasOtherwise(rule))) return [];
    const missed = await this.missed(rule, cell);
    return [{ ...missed, cause: missed.fixes ? 'needs a bridge' : 'is not read' }];
  }

  /** An assistant that gets none of the project's rules. */
  async ofEverything(rules: RuleFile[]): Promise<Finding[]> {
    const { root } = this.finder.gate;
    const atRoot = rules.filter(({ directory }) => directory === root);
    if (atRoot.some((rule) => isShared(root, rule)) || (await this.coverage.workingIn(root)).sources.length > 0)
      return [];
    for (const rule of atRoot.filter(({ file }) => dirname(file) === root)) {
      if (await this.coverage.bodyOf(rule.file)) return [await this.missed(rule, await this.coverage.cellOf(rule))];
    }
    return [];
  }

  /** The includes of a file that the assistant loads, at any depth, which stay mere names for it. */
  private async ofImports(rule: RuleFile, ours = this.ours.get(rule.file)): Promise<Finding[]> {
    // Documents seldom say what is not done.
    if (this.assistant.basis !== 'recordings' || !ours?.includes.length) return [];
    const theirs = sourcesByRealPath((await this.coverage.workingIn(rule.directory)).sources);
    if (!theirs.get(ours.realPath)?.some(({ state }) => isSent(state))) return [];
    const findings: Finding[] = [];
    const lost = new Map<unknown, Include[]>();
    for (const include of ours.includes.filter(({ realPath, state }) => realPath || state === 'untrusted')) {
      const found = theirs.get((await this.finder.stat(include.file))?.realPath) ?? [];
      const awaitsApproval = found[0] && this.style?.within === 'start' && !this.finder.gate.rootOf(include.file);
      if (awaitsApproval || found.some(({ verdict }) => verdict !== 'leftAsText'))
        findings.push(...(await this.ofImports(rule, include)));
      // An assistant without imports gets one finding for the file.
      else if (include.realPath ? await this.coverage.bodyOf(include.file) : found[0])
        remember(lost, this.style && include.at, () => []).push(include);
    }
    for (const includes of lost.values()) findings.push(...(await this.leftAsText(includes)));
    return findings;
  }

  private async leftAsText(includes: Include[]): Promise<Finding[]> {
    const at = includes[0]?.at;
    if (!at) return [];
    const names = listOf([...new Set(includes.map(({ path }) => path))]);
    const start = `${this.assistant.name} does not load ${names}: the import stays as text.`;
    const text = await this.respelled(at, includes);
    if (!text)
      return [{ message: `${start} Move the rules into this file, or tell the model in words to read them.`, ...at }];
    const title = includes.length > 1 ? 'Import each file by its name' : `Write it as ${text}`;
    return [{ message: `${start} ${title}.`, ...at, fixes: [{ kind: 'edit', title, edits: [{ at, text }] }] }];
  }

  /** The imports as the assistant spells them, if it would then follow each one. */
  private async respelled({ file, line, columns }: Include['at'], includes: Include[]): Promise<string | undefined> {
    const { style } = this;
    const read = await this.finder.read(file, false);
    if (!style || read.state !== 'loaded' || includes.some((each) => !this.finder.gate.rootOf(each.file)))
      return undefined;
    const own = read.text.split('\n')[line - 1] ?? '';
    const text = includes.map((each) => formatInclude(dirname(file), each.file, style)).join('\n');
    const changed = own.slice(0, columns[0]) + text + own.slice(columns[1]);
    const found = (await style.find(changed)).filter(({ path }) => !style.refuses?.(path));
    const isFollowed = (each: Include) => found.some(({ path }) => join(dirname(file), path) === each.file);
    return changed !== own && includes.every(isFollowed) ? text : undefined;
  }

  /** Whether what it does load holds nearly all of the rule, or sends it to the rule in words. */
  private async hasOtherwise(rule: RuleFile): Promise<boolean> {
    const sent = (await this.sourcesFor(rule)).filter(({ state }) => isSent(state));
    const bodies = await Promise.all(sent.map(({ file }) => this.coverage.bodyOf(file)));
    const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || []);
    const known = new Set(bodies.flatMap(linesOf));
    const own = linesOf(await this.coverage.bodyOf(rule.file));
    if (own.filter((line) => known.has(line)).length >= own.length * NEARLY_ALL) return true;
    // A few lines that send every reader to a file which this assistant has.
    if (own.length <= 5 && sent.some(({ file }) => names(own.join('\n'), rule.file, file))) return true;
    // Words are the best bridge only where there are no imports.
    return !this.assistant.bridge && sent.some(({ file }, index) => names(bodies[index] ?? '', file, rule.file));
  }

  private async missed(rule: RuleFile, { reason }: Cell): Promise<Finding> {
    const { gate } = this.finder;
    const { name } = this.assistant;
    const path = gate.display(rule.file);
    const start = `${name} does not load ${path}${reason.startsWith(name) ? '' : `. ${reason}`}.`;
    const bridge = await this.bridgeTo(rule);
    if (!bridge) return this.problem(rule, `${start} Name it in a file that ${name} reads, or move its rules there.`);
    return this.problem(rule, `${start} Add the line "${bridge.text}" to ${gate.display(bridge.file)}.`, [
      await lineAdded(gate, bridge.file, bridge.text),
    ]);
  }

  /** One line, in the file that the assistant reads in the rule's directory. */
  private async bridgeTo({ file, directory }: RuleFile): Promise<{ file: string; text: string } | undefined> {
    const { bridge } = this.assistant;
    if (!bridge) return undefined;
    const { sources } = await this.coverage.workingIn(directory);
    const existing = sources.find(
      (source) => source.file.startsWith(childOf(directory, '')) && bridge.includes(relative(directory, source.file)),
    );
    const target = existing?.file ?? childOf(directory, bridge[0] ?? '');
    const verdict = await this.finder.gate.judge(target);
    // Through a link, the line would land in a file that others read too.
    if (verdict.state === 'allowed' ? verdict.realPath !== target : verdict.state !== 'missing') return undefined;
    return { file: target, text: formatInclude(dirname(target), file, this.style) };
  }

  private async sourcesFor({ directory }: RuleFile): Promise<AssistantSource[]> {
    return everySource((await this.coverage.workingIn(directory)).sources);
  }

  private problem({ file }: RuleFile, message: string, fixes?: Fix[]): Finding {
    return { message, ...this.finder.gate.placeOf(file), line: 1, fixes };
  }
}

async function lineAdded(gate: Gate, file: string, line: string): Promise<Fix> {
  const read = await gate.readUnredacted(file);
  const lines = read.state === 'loaded' ? read.text.split('\n') : undefined;
  const { length } = lines?.at(-1) ?? '';
  const text = `${lines ? (length > 0 ? '\n\n' : '\n') : ''}${line}\n`;
  const title = lines ? `Add ${line} to ${gate.display(file)}` : `Create ${gate.display(file)} with ${line}`;
  const edits: TextEdit[] = [{ at: { file, line: lines?.length ?? 1, columns: [length, length] }, text }];
  return { kind: 'edit', title, edits, isPreferred: true };
}

/** Whether `text`, which stands in the file `from`, holds the path to `file`. */
function names(text: string, from: string, file: string): boolean {
  const path = relative(dirname(from), file);
  return text.split(/[^\p{L}\p{N}_./-]+/u).some((word) => word.replace(/^\.?\/|\.$/g, '') === path);
}
