import { remember } from '../../base/memoize';
import { childOf, directoriesBetween } from '../../workspace/paths';
import type { RuleFile } from '../assistants/coverage';
import type { FileFinder } from '../assistants/fileFinder';
import { ruleFilesAmong } from '../assistants/ruleFiles';
import { formatOf } from '../formats/formats';
import { splitFrontmatter } from '../formats/frontmatter';
import type { Source } from '../projectContext';
import { ruleLinesOf } from './ruleLines';

/** Rule files here are samples or test data, and nobody's instructions. */
const NOT_RULES = /(^|\/)(templates?|fixtures?|__fixtures__|testdata|examples?|samples?|vendor|third[_-]party)(\/|$)/i;

/** The project's own instructions, sorted by kind. */
export interface RuleInventory {
  rules: RuleFile[];
  /** The rules that have globs. Those with the same text are one rule, in the forms of several tools. */
  scoped: RuleFile[][];
  /** The SKILL.md files, by the directory that they serve. */
  skills: Map<string, string[]>;
  /** What our own loader makes of each file. */
  sources: Map<string, Source>;
}

export async function ruleInventoryOf(finder: FileFinder, all: Source[]): Promise<RuleInventory> {
  const { gate } = finder;
  const isSample = (directory: string): boolean => NOT_RULES.test(gate.display(directory));
  const rules: RuleFile[] = [];
  const scoped = new Map<string, RuleFile[]>();
  for (const rule of ruleFilesAmong(gate, all)) {
    if (isSample(rule.directory) || !(await finder.stat(rule.file)) || (await isOfSkill(finder, rule))) continue;
    rules.push(rule);
    const text = await scopedTextOf(finder, rule);
    if (text) remember(scoped, `${rule.directory}\0${text}`, () => []).push(rule);
  }
  const skills = new Map<string, string[]>();
  for (const { file } of all) {
    const found = formatOf(file);
    if (found?.format.kind === 'skill' && !isSample(found.directory) && (await finder.stat(file)))
      remember(skills, found.directory, () => []).push(file);
  }
  return { rules, scoped: [...scoped.values()], skills, sources: new Map(all.map((source) => [source.file, source])) };
}

/** Many skills come with an `AGENTS.md`: their long form, which is read only on request, or a sample further down. */
async function isOfSkill(finder: FileFinder, { directory }: RuleFile): Promise<boolean> {
  for (const folder of directoriesBetween(finder.gate.root, directory).slice(1))
    if (await finder.stat(childOf(folder, 'SKILL.md'))) return true;
  return false;
}

async function scopedTextOf(finder: FileFinder, { file }: RuleFile): Promise<string | undefined> {
  const scope = formatOf(file)?.format.scope;
  const read = scope && (await finder.read(file, false));
  if (read?.state !== 'loaded') return undefined;
  const { header, body } = await splitFrontmatter(read.text);
  if (scope?.(header).applies !== 'matching') return undefined;
  const lines = ruleLinesOf(body).map(({ text }) => text);
  return lines.join('\n') || body.trim();
}
