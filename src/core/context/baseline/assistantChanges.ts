/** What a change does to the rules, skills and commands that each assistant has when it starts in the project's root. */
import { listOf, plural } from '../../base/text';
import type { AssistantLabel } from '../assistants/assistant';
import type { StartingCost } from '../team/delivery';

export interface AssistantChange extends Pick<AssistantLabel, 'id' | 'name'> {
  tokensBefore: number;
  tokens: number;
  /** Paths. A file that was only renamed is in neither list. */
  gained: string[];
  lost: string[];
}

/** Undefined if there is nothing to tell. `renames` maps old paths to new ones. */
export function assistantChangeOf(
  { id, name }: AssistantLabel,
  before: StartingCost,
  after: StartingCost,
  renames: Map<string, string>,
): AssistantChange | undefined {
  const [had, has] = [pathsOf(before), pathsOf(after)];
  const kept = new Set([...had, ...had.flatMap((path) => renames.get(path) ?? [])]);
  const gained = has.filter((path) => !kept.has(path));
  const lost = had.filter((path) => !has.includes(path) && !has.includes(renames.get(path) ?? path));
  if (before.tokens === after.tokens && gained.length + lost.length === 0) return undefined;
  return { id, name, tokensBefore: before.tokens, tokens: after.tokens, gained, lost };
}

const pathsOf = ({ files, listed }: StartingCost): string[] => [
  ...new Set([...files, ...listed].map(({ path }) => path)),
];

/** As in "Claude Code: −2,460 tokens; no longer gets AGENTS.md". `quote` is applied to each path. */
export function describeAssistantChange(change: AssistantChange, quote = (path: string): string => path): string {
  const { name, tokensBefore, tokens, gained, lost } = change;
  const size = Math.abs(tokens - tokensBefore);
  const parts = [
    size > 0 && `${tokens > tokensBefore ? '+' : '−'}${plural(size, 'token')}`,
    gained.length > 0 && `now gets ${listOf(gained.map(quote))}`,
    lost.length > 0 && `no longer gets ${listOf(lost.map(quote))}`,
  ];
  return `${name}: ${parts.filter(Boolean).join('; ')}`;
}
