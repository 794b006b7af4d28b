import { STAMP_WORDS } from '../includes/copyStamp';
import { OPENING_MARKER } from '../includes/inPlace';
import type { Check, CheckedProject, Finding } from './check';

/** A copy that `sync` wrote, and that differs from its original. */
export const driftedCopies: Check = { code: 'rule.drifted', severity: 'warning', run };

async function run({ gate, sources, rules }: CheckedProject): Promise<Finding[]> {
  if (!rules.some(({ document: { stored } }) => stored.includes(STAMP_WORDS) || OPENING_MARKER.test(stored))) return [];
  const [{ ProjectDraft }, { sharedItemsAmong }, { driftedCopiesAmong, driftMessage }] = await Promise.all([
    import('../sync/projectDraft'),
    import('../sync/sharedRules'),
    import('../sync/copies'),
  ]);
  const draft = ProjectDraft.of(gate);
  const files = sources.map(({ file }) => file);
  const drifted = await driftedCopiesAmong(draft, files, await sharedItemsAmong(draft, files));
  // The loader reports an include whose file is missing.
  return drifted
    .filter(({ isIncludeMissing }) => !isIncludeMissing)
    .map((copy) => ({
      message: driftMessage(gate.display(copy.file), copy),
      ...gate.placeOf(copy.file),
      line: copy.line,
      fixes: copy.edit && [{ kind: 'sync', files: [copy.file] }],
    }));
}
