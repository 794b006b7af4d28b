import { remember } from '../../base/memoize';
import { problem, replacementFix, type Fix, type TextEdit } from '../../base/problems';
import { listOf } from '../../base/text';
import type { JudgedClaim, Refutation } from '../claims/claim';
import { claimsOf } from '../claims/claims';
import { formatOf } from '../formats/formats';
import { isAsWritten, type Check, type CheckedRule, type Finding, type TeamProject } from './check';
import { silenceTestOf } from './silencing';

/** What rules say of paths, names, commands, versions and defaults, where there is evidence that it is false. */
export const staleClaims: Check = { code: 'rule.stale', theoryCode: 'theory.stale', severity: 'warning', run };

interface FalseClaim {
  rule: CheckedRule;
  claim: JudgedClaim;
  refutation: Refutation;
}

async function run(project: TeamProject, signal?: AbortSignal): Promise<Finding[]> {
  const byCause = new Map<unknown, [FalseClaim, ...FalseClaim[]]>();
  const gaps = new Map<string, Finding>();
  // Before they are joined, so that a comment on one line silences that line alone.
  const silences = silenceTestOf(project.gate);
  const isSilenced = ({ place, isTheory }: CheckedRule, line: number): Promise<boolean> =>
    silences(place.file, isTheory ? 'theory.stale' : 'rule.stale', line);
  // Old code is read within a budget, which goes first to the rules that are always sent, and of those to the short ones.
  const costOf = ({ document, lines }: CheckedRule): number =>
    (formatOf(document.file)?.format.kind ? 1e6 : 0) + lines.length;
  for (const [done, rule] of project.rules.toSorted((a, b) => costOf(a) - costOf(b)).entries()) {
    project.onProgress?.(`file ${done + 1} of ${project.rules.length}`);
    signal?.throwIfAborted();
    for (const claim of await claimsOf(project, rule)) {
      const { refutation, gap, subject, line } = claim;
      const message = `Could not check ${subject} and others like it: ${gap}.`;
      if (gap) remember(gaps, gap, () => problem('check.incomplete', message, { ...rule.place, line }));
      if (!refutation || (refutation.cause && (await isSilenced(rule, line)))) continue;
      const found = { rule, claim, refutation };
      const key = refutation.cause ?? claim;
      if (!byCause.get(key)?.push(found)) byCause.set(key, [found]);
    }
  }
  return [...gaps.values(), ...[...byCause.values()].map(findingOf)];
}

const placeOf = ({ rule, claim: { line, columns } }: FalseClaim): TextEdit['at'] => ({ ...rule.place, line, columns });

function findingOf(all: [FalseClaim, ...FalseClaim[]]): Finding {
  const [first, ...others] = all;
  const { evidence, cause, replacement } = first.refutation;
  const found = { ...placeOf(first), subject: first.claim.subject };
  if (others.length === 0) {
    const remedy = replacement ? '' : ' Correct it, or remove what is said about it.';
    const change = replacement && { ...replacementFix(found, replacement.text), isCertain: replacement.isCertain };
    return { ...found, message: evidence + remedy, fixes: [change ?? [], removalOf(first) ?? []].flat() };
  }
  const edits = all.flatMap((each) => {
    const text = each.refutation.replacement?.text;
    return text && isAsWritten(each.rule, each.claim.line) ? { at: placeOf(each), text } : [];
  });
  const isCertain = all.every(({ refutation }) => refutation.replacement?.isCertain);
  const places = listOf([...new Set(others.map(({ rule, claim }) => `${rule.place.path}:${claim.line}`))]);
  const parts = all.map((each) => ({
    ...findingOf([each]),
    ...(!isAsWritten(each.rule, each.claim.line) && { columns: undefined, fixes: [] }),
  }));
  const fix: Fix = { kind: 'edit', title: `Correct all ${edits.length}`, edits, isPreferred: true, isCertain };
  return { ...found, message: `${cause} It is also named in ${places}.`, fixes: [fix], parts };
}

/** A bullet, a table's row or a tree's line can go whole. A sentence is left to its writer. */
function removalOf({ rule, claim, refutation }: FalseClaim): Fix | undefined {
  const block = rule.blocks.findLast(
    ({ kind, start, end }) => ['item', 'row', 'fence'].includes(kind) && start < claim.line && claim.line <= end,
  );
  const lines = refutation.ownLines ?? (block && block.kind !== 'fence' && ([block.start + 1, block.end] as const));
  if (!lines) return undefined;
  const [first, end] = lines;
  // A table needs its first row, and a bullet's own bullets say other things.
  const holdsMore = rule.blocks.some(({ kind, start }) =>
    kind === 'table' ? start + 1 === first : kind === 'item' && start >= first && start < end,
  );
  if (holdsMore) return undefined;
  const last = rule.lines.slice(0, end).findLastIndex((line) => line.trim()) + 1;
  const what = refutation.ownLines ? 'entry of the tree' : block?.kind === 'row' ? 'row' : 'bullet';
  const at: TextEdit['at'] = { file: rule.place.file, line: first, endLine: last + 1, columns: [0, 0] };
  return { kind: 'edit', title: `Remove this ${what}`, edits: [{ at, text: '' }] };
}
