import type { Problem } from '../../core/base/problems';
import { plural } from '../../core/base/text';
import { describeAssistantChange } from '../../core/context/baseline/assistantChanges';
import { withoutControls } from '../terminal';
import { countOf, SEVERITIES, type CheckResult } from './summary';

/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 60_000;

/** A comment for a pull request, with the worst problems first. */
export function markdownOf(result: CheckResult): string {
  const { problems, base, assistants = [] } = result;
  const head = `### Hermes Context\n\n${countOf(result)}${base ? ` since ${codeSpan(base.ref)}` : ''}.`;
  const changes = assistants.map((change) => `- ${describeAssistantChange(change, codeSpan)}`).join('\n');
  const tail = changes && `#### What each assistant gets\n\n${changes}`;
  let room = MOST_CHARACTERS - head.length - tail.length;
  const items = SEVERITIES.flatMap((severity) => problems.filter((found) => found.severity === severity))
    .map(itemOf)
    .filter((item) => (room -= item.length + 1) >= 0);
  const unlisted = problems.length - items.length;
  const rest = unlisted > 0 && `${plural(unlisted, 'more problem')} did not fit. \`hermes-context check\` lists all.`;
  return [head, items.join('\n'), rest, tail].filter(Boolean).join('\n\n');
}

function itemOf({ severity, code, message, path, line = 1 }: Problem): string {
  return `- **${severity}** ${codeSpan(code)}${path ? ` in ${codeSpan(`${path}:${line}`)}` : ''}\\\n  ${codeSpan(message)}`;
}

/** Escaping is not enough: outside code, GitHub makes links of addresses and of `#12`, and notifies each `@name`. */
function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [ticks, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return ticks + space + withoutControls(text) + space + ticks;
}
