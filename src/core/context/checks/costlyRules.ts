import { grouped, listOf, plural } from '../../base/text';
import { formatTokens, loadTokenCounter, tokensOf } from '../../base/tokens';
import { startingCostOf } from '../team/delivery';
import { SharedFileFinder } from '../team/sharedFileFinder';
import type { Check, Finding, TeamProject } from './check';

/** Where the project adds more to every request of an assistant than the team allows. */
export const costlyRules: Check = { code: 'rule.costly', severity: 'warning', run };

async function run({ gate, team, audience }: TeamProject, signal?: AbortSignal): Promise<Finding[]> {
  const { maxTokens } = team;
  if (maxTokens === undefined) return [];
  const [finder, count] = [new SharedFileFinder(gate), await loadTokenCounter()];
  const inUse = (await audience()).readers.map(({ coverage }) => coverage.assistant);
  const findings: Finding[] = [];
  for (const assistant of team.assistants.length > 0 ? team.assistants : inUse) {
    signal?.throwIfAborted();
    const { files, listed, tokens } = await startingCostOf(finder, assistant, count);
    if (tokens <= maxTokens) continue;
    const list = listed.length > 0 ? [{ path: 'the list of skills and commands', tokens: tokensOf(listed) }] : [];
    const parts = [...files, ...list]
      .sort((a, b) => b.tokens - a.tokens)
      .map((part) => `${part.path} (${grouped(part.tokens)})`);
    const cost = `The rules cost ${assistant.name} ${formatTokens(tokens)} in every request, and the limit is ${plural(maxTokens, 'token')}.`;
    const largest = parts.length > 0 ? ` The largest parts: ${listOf(parts, 3)}.` : '';
    const message = `${cost}${largest} Shorten them, or move a part into a scoped rule or a skill.`;
    findings.push({ message, ...team.places.get('maxTokens') });
  }
  return findings;
}
