import { compareText } from '../base/text';
import type { Gate } from './gate';
import { childOf } from './paths';

export interface WalkOptions {
  /** 1 is the directory's own entries. */
  depth?: number;
  skipNoise?: boolean;
}

const MAX_DEPTH = 20;

/**
 * The files below an allowed directory, relative to it and sorted. Unlike a listing it follows links to folders,
 * and keeps the entries that the gate refuses, so that each can be shown with its reason.
 */
export async function walkFiles(
  gate: Gate,
  top: string,
  { depth = MAX_DEPTH, skipNoise }: WalkOptions = {},
): Promise<string[]> {
  const exclusions = gate.exclusionsAt(top);
  const visited = new Set<string>();
  const files: string[] = [];

  async function visit(directory: string, prefix: string, levels: number): Promise<void> {
    if (visited.has(directory)) return;
    visited.add(directory);
    for (const { name, kind } of await gate.workspace.readDirectory(directory)) {
      const path = childOf(directory, name);
      if (skipNoise && (await exclusions.isNoise(path, kind === 'directory'))) continue;
      const verdict = kind === 'file' ? undefined : await gate.judge(path);
      if (verdict?.state === 'allowed' && verdict.kind === 'directory') {
        if (levels > 1) await visit(verdict.realPath, `${prefix}${name}/`, levels - 1);
      } else if (kind !== 'directory') files.push(prefix + name);
    }
  }

  await visit(top, '', depth);
  return files.sort(compareText);
}
