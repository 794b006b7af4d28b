import type { Assistant } from '../../context/assistants/assistant';
import type { Verdict } from '../../context/assistants/reading';
import { isInside } from '../../workspace/paths';
import type { CheckoutRules, ProjectRule } from './checkoutRules';
import type { MissedRule } from './session';

const AFTER_A_READ: Verdict[] = ['matching', 'inFolder'];
const MEANT_FOR_IT: Verdict[] = [...AFTER_A_READ, 'always', 'startedThere', 'cut'];

/**
 * The scoped and nested rules that did not load, though a file under them was edited. Teams keep one rule in several
 * tools' forms, so another tool's counts only where the assistant has none for those files. Paths are absolute.
 */
export async function missedRules(
  checkout: CheckoutRules,
  assistant: Assistant,
  { folder, startedAt, edits, loaded }: { folder: string; startedAt: number; edits: string[]; loaded: Set<string> },
): Promise<MissedRule[]> {
  const arrived = checkout.rules.filter(({ target }) => loaded.has(target));
  const texts = new Set(arrived.map(({ texts: [, body] }) => body));
  const originals = new Set(arrived.map(({ original }) => original));
  const ruleFiles = new Set(checkout.rules.map(({ file }) => file));
  const work = edits.filter((file) => !ruleFiles.has(file));
  const missed: (MissedRule & { rule: ProjectRule; isOwn: boolean })[] = [];
  for (const rule of checkout.rules) {
    const hasArrived = texts.has(rule.texts[1]) || originals.has(rule.original);
    const edited = rule.area && !hasArrived && work.find(rule.area.covers);
    if (!edited || !(await checkout.existedAt(rule.file, startedAt))) continue;
    const { verdict, reason, isUnknown, reasonElsewhere } = await checkout.cellOf(assistant, rule);
    const why = isUnknown
      ? 'It does not look for this rule'
      : AFTER_A_READ.includes(verdict)
        ? 'It loads this rule only after a read'
        : (!isInside(rule.directory, folder) && reasonElsewhere) || reason;
    missed.push({ path: rule.target, edited, reason: why, rule, isOwn: MEANT_FOR_IT.includes(verdict) });
  }
  const own = missed.filter(({ isOwn }) => isOwn);
  const served = new Set([...arrived, ...own.map(({ rule }) => rule)].map(({ area }) => area?.key));
  return [...own, ...missed.filter(({ rule }) => !served.has(rule.area?.key))].flatMap(
    ({ rule, path, edited, reason }) =>
      texts.has(rule.texts[1]) || !texts.add(rule.texts[1]) ? [] : { path, edited, reason },
  );
}
