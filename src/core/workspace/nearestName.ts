import { distance } from 'fastest-levenshtein';
import { basename } from 'pathe';
import type { Gate } from './gate';
import { listDirectory } from './listing';
import { childOf, foldName, parentOf } from './paths';

// Judging a path takes time in its depth, and each missing folder is judged.
const MAX_DEPTH = 64;

/** Picks the entry of an allowed directory that a missing name stands for. */
type Chooser = (directory: string, name: string) => Promise<string | undefined>;

/** The existing path that a missing one most likely means, mending a slip in any of its names. */
export function nearestPath(gate: Gate, missing: string): Promise<string | undefined> {
  return mended(gate, missing, async (directory, written) => {
    const wanted = foldName(written);
    let best: string | undefined;
    let least = Math.max(2, Math.floor(wanted.length / 4)) + 1;
    for (const { name } of await listDirectory(gate, directory)) {
      const edits = distance(wanted, foldName(name));
      if (edits < least) [best, least] = [name, edits];
    }
    return best;
  });
}

/**
 * The existing path that differs from a missing one only as far as `fold` ignores. What was written on macOS, whose
 * disk ignores letter case and Unicode normal form, then works on Linux too. The gate has yet to judge the result.
 */
export function respelled(gate: Gate, missing: string, fold: (name: string) => string): Promise<string | undefined> {
  return mended(gate, missing, async (directory, written) => {
    const names = (await gate.workspace.readDirectory(directory)).map(({ name }) => name);
    return names.filter((name) => fold(name) === fold(written)).sort()[0];
  });
}

async function mended(gate: Gate, missing: string, choose: Chooser): Promise<string | undefined> {
  const parent = parentOf(missing);
  if (!parent || missing.split('/').length > MAX_DEPTH) return undefined;
  const isMissing = (await gate.judge(parent)).state === 'missing';
  const directory = isMissing ? await mended(gate, parent, choose) : parent;
  if (!directory || (await gate.judge(directory)).state !== 'allowed') return undefined;
  const name = await choose(directory, basename(missing));
  return name && childOf(directory, name);
}
