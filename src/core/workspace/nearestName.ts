import { distance } from 'fastest-levenshtein';
import { basename } from 'pathe';
import type { Gate } from './gate';
import { listDirectory } from './listing';
import { childOf, foldName, parentOf } from './paths';

/** The existing path that a missing one most likely means, mending a slip in any of its names. */
export async function nearestPath(gate: Gate, missing: string): Promise<string | undefined> {
  const parent = parentOf(missing);
  if (!parent) return undefined;
  const directory = (await gate.judge(parent)).state === 'missing' ? await nearestPath(gate, parent) : parent;
  if (!directory) return undefined;

  const wanted = foldName(basename(missing));
  let best: string | undefined;
  let least = Math.max(2, Math.floor(wanted.length / 4)) + 1;
  for (const { name } of await listDirectory(gate, directory)) {
    const edits = distance(wanted, foldName(name));
    if (edits < least) [best, least] = [name, edits];
  }
  return best && childOf(directory, best);
}
