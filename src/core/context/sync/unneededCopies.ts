import type { Assistant } from '../assistants/assistant';
import { stampIn } from '../includes/copyStamp';
import { takesPointer, type Arrivals } from './arrivals';
import { withoutPointers, pointerListIn } from './pointers';
import type { PlannedEdit } from './projectDraft';
import type { SharedItem } from './sharedRules';

/** A file that `sync` wrote, or its list of pointers in another file. */
export interface UnneededCopy {
  file: string;
  isList: boolean;
}

/** What `sync` wrote among `files` that none of these assistants would miss, as when one has left the team. */
export async function unneededCopiesAmong(
  arrivals: Arrivals,
  files: string[],
  items: SharedItem[],
  assistants: Assistant[],
): Promise<UnneededCopy[]> {
  const { draft } = arrivals;
  const copies: (UnneededCopy & { originals: string[] })[] = [];
  const removals: PlannedEdit[] = [];
  for (const file of files) {
    const isLink = (await draft.finder.stat(file))?.realPath !== file;
    const text = (!isLink && (await draft.textOf(file))) || '';
    const original = stampIn(text)?.original;
    const originals = original ? [original] : (await pointerListIn(text))?.paths;
    if (!originals) continue;
    copies.push({ file, isList: !original, originals });
    removals.push({ file, text: original ? undefined : await withoutPointers(text), why: '' });
  }
  // One draft without them all shows who depends on which, and spares a draft for each.
  const bare = arrivals.in(draft.with(removals));
  const byPath = new Map(items.map((item) => [item.path, item]));
  async function isNeededBy(assistant: Assistant, { file, isList }: UnneededCopy, item: SharedItem): Promise<boolean> {
    const { sources } = await arrivals.readingOf(assistant, item);
    const isUsed = isList
      ? takesPointer(assistant, item)
      : sources.some(({ realPath, verdict }) => realPath === file && verdict !== 'hidden');
    return isUsed && (await bare.of(assistant, item)).missing > 0;
  }

  const unneeded: UnneededCopy[] = [];
  for (const { originals, ...copy } of copies) {
    const own = originals.flatMap((path) => byPath.get(path) ?? []);
    // A copy without an original has drifted, which is told apart.
    let isNeeded = own.length === 0;
    for (const item of own) for (const assistant of assistants) isNeeded ||= await isNeededBy(assistant, copy, item);
    if (!isNeeded) unneeded.push(copy);
  }
  return unneeded;
}
