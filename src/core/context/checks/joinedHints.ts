import { remember } from '../../base/memoize';
import { problemPartsOf, type Fix, type Problem } from '../../base/problems';
import { listOf } from '../../base/text';
import type { Gate } from '../../workspace/gate';
import { silenceTestOf } from './silencing';

/** Without a cause, the message stands for it. */
export type CausedProblem = Problem & { cause?: string };

/** Hints with one cause become one. Warnings stay apart, so that a pull request is told of just those that it adds. */
export async function joinedHints(gate: Gate, problems: CausedProblem[]): Promise<Problem[]> {
  const byCause = new Map<unknown, Problem[]>();
  const isSilenced = silenceTestOf(gate);
  for (const { cause, ...found } of problems) {
    if (found.severity !== 'hint') byCause.set(found, [found]);
    // Before they are joined, so that a comment in one file silences that file alone.
    else if (!found.file || !(await isSilenced(found.file, found.code, found.line ?? 1)))
      remember(byCause, cause ?? found.message, () => []).push(found);
  }
  return [...byCause.values()].flatMap((all) => {
    const [first, ...others] = all;
    const paths = [...new Set(others.flatMap(({ path }) => (path && path !== first?.path ? path : [])))];
    if (!first || paths.length === 0) return all;
    const fixes = all.flatMap((found) => found.fixes?.find((fix) => fix.kind === 'edit') ?? []);
    const edits = [...new Map(fixes.flatMap((fix) => fix.edits).map((edit) => [JSON.stringify(edit), edit])).values()];
    const fix: Fix = { kind: 'edit', title: `Correct all ${edits.length}`, edits, isPreferred: true };
    const message = `${first.message} The same goes for ${listOf(paths)}.`;
    const files = all.flatMap((found) => found.fixes ?? []).flatMap((own) => (own.kind === 'sync' ? own.files : []));
    const joined = edits.length > 0 ? fix : files.length > 0 && { kind: 'sync' as const, files };
    return [{ ...first, message, fixes: joined ? [joined] : undefined, parts: all.flatMap(problemPartsOf) }];
  });
}
