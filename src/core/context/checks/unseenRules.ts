import { basename, dirname, join } from 'pathe';
import type { Fix } from '../../base/problems';
import type { Assistant, ImportStyle } from '../assistants/assistant';
import type { Coverage } from '../assistants/coverage';
import type { FileFinder } from '../assistants/fileFinder';
import { stampIn } from '../includes/copyStamp';
import { formatInclude } from '../includes/formatInclude';
import type { Include } from '../projectContext';
import { hasScopes, importStyleOf, LossFinder, type Loss } from '../team/losses';
import type { Check, Finding, TeamProject } from './check';
import { joinedHints, type CausedProblem } from './joinedHints';

const code = 'rule.unseen';
const SYNC = '"hermes-context sync"';

/** Where an assistant that the project uses misses a rule that is meant for it. */
export const unseenRules: Check = { code, severity: 'hint', run };

async function run({ gate, team, rules, audience }: TeamProject, signal?: AbortSignal): Promise<Finding[]> {
  const { finder, inventory, readers } = await audience();
  const copies = new Set(rules.flatMap(({ document }) => (stampIn(document.stored)?.original ? document.file : [])));
  const findings: Finding[][] = [];
  for (const { coverage, certainty } of readers) {
    const severity = certainty === 'named' ? 'warning' : 'hint';
    const remedies = new Remedies(finder, coverage);
    const problems: CausedProblem[] = [];
    for (const loss of await new LossFinder(finder, coverage, inventory, certainty).all(signal)) {
      // `rule.drifted` tells the first once for all assistants, and a copy is meant for one tool.
      if (loss.kind === 'drift' || (['scoped', 'skill'].includes(loss.kind) && copies.has(loss.rule?.file ?? '')))
        continue;
      const { advice, ...remedy } = await remedies.of(loss);
      const place = loss.at ?? team.places.get(coverage.assistant);
      const parts = loss.includes?.map(({ at, path }) => ({ ...at, identity: `${coverage.assistant.id} ${path}` }));
      problems.push({
        code,
        severity,
        message: `${loss.cause} ${advice}.`,
        ...place,
        ...remedy,
        ...(parts && { parts }),
      });
    }
    findings.push(await joinedHints(gate, problems));
  }
  return findings.flat();
}

type Remedy = { advice: string } & Pick<CausedProblem, 'fixes' | 'cause'>;

class Remedies {
  private readonly assistant: Assistant;
  private readonly style?: ImportStyle;

  constructor(
    private readonly finder: FileFinder,
    coverage: Coverage,
  ) {
    this.assistant = coverage.assistant;
    this.style = importStyleOf(this.assistant);
  }

  async of({ kind, rule, includes = [], limit }: Loss): Promise<Remedy> {
    if (!rule) return { advice: 'Write an AGENTS.md that it reads, or take it off this list' };
    const fixes: Fix[] = [{ kind: 'sync', files: [rule.file] }];
    switch (kind) {
      case 'cut':
        return this.assistant.sizeSetting
          ? {
              advice: `Shorten the rules, move a part into a skill, or raise the limit with ${SYNC}`,
              cause: limit,
              fixes,
            }
          : { advice: 'Shorten the rules, or move a part into a skill', cause: limit };
      case 'rejected':
        return { advice: 'Reword the line' };
      case 'import': {
        const remedy = await this.ofImports(includes);
        const isShared =
          basename(rule.file) === 'AGENTS.md' && includes.some(({ file }) => this.finder.gate.rootOf(file));
        return remedy.fixes || !isShared ? remedy : { ...remedy, fixes };
      }
      case 'skill':
        return { advice: `Give it a valid copy there, or run ${SYNC}`, fixes };
      case 'scoped':
        return hasScopes(this.assistant)
          ? { advice: `Give it the rule in its own form, or run ${SYNC}`, fixes }
          : { advice: `It has no scoped rules, so name this file in one that it reads, or run ${SYNC}`, fixes };
      default:
        return {
          advice: `Run ${SYNC}, or name it in a file that ${this.assistant.name} reads`,
          cause: 'is not read',
          fixes,
        };
    }
  }

  private async ofImports(includes: Include[]): Promise<Remedy> {
    const at = includes[0]?.at;
    const text = at && (await this.respelled(at, includes));
    if (!text)
      return {
        advice: `Move the rules into this file, or name them in words. In an AGENTS.md, ${SYNC} writes them in place`,
      };
    const title = includes.length > 1 ? 'Import each file by its name' : `Write it as ${text}`;
    return { advice: title, fixes: [{ kind: 'edit', title, edits: [{ at, text }] }] };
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
}
