import { batchesOf } from '../base/pauses';
import { compareText } from '../base/text';
import { isCheckout, isSecondCheckout } from './checkouts';
import { isDependencyFolder, marksDependencies, setDependenciesAside } from './dependencies';
import type { Gate, GateVerdict } from './gate';
import { childOf, directoriesBetween, relativeInside } from './paths';
import type { DirectoryEntry } from './workspace';

const PARALLEL_LOOKS = 32;

/** An entry that a listing met and could not follow. */
export type Gap = { path: string } & (
  | { kind: 'outsideLink' }
  | { kind: 'linkedFolder'; target: string }
  /** Git tracks it, and it is not on the disk. */
  | { kind: 'sparse' | 'deleted' }
);

/** The entries of a directory that the gate allows, sorted, without forbidden ones. Noise is kept. */
export async function listDirectory(gate: Gate, directory: string): Promise<DirectoryEntry[]> {
  const verdict = await gate.judge(directory);
  if (verdict.state !== 'allowed') return [];
  const kept: DirectoryEntry[] = [];
  for (const entry of await gate.workspace.readDirectory(verdict.realPath)) {
    const path = childOf(verdict.realPath, entry.name);
    const forbidden =
      entry.kind === 'link'
        ? (await gate.judge(path)).state === 'forbidden'
        : await gate.forbids(path, entry.kind === 'directory');
    if (!forbidden) kept.push(entry);
  }
  return kept.sort((a, b) => compareText(a.name, b.name));
}

/**
 * Every file below `directory`, relative to it and sorted, without noise, forbidden files, untracked dependencies and
 * second checkouts. A directory that is itself one of these was named on purpose, and is listed. It adds to `gaps`.
 */
export async function listFiles(
  gate: Gate,
  directory: string,
  signal?: AbortSignal,
  gaps: Gap[] = [],
): Promise<string[]> {
  const verdict = await gate.judge(directory);
  if (verdict.state !== 'allowed' || verdict.kind !== 'directory') return [];
  const { realPath } = verdict;
  const root = gate.rootOf(realPath);
  const keepNoise = !root || (await gate.exclusionsOf(root).isNoise(realPath, true));
  const fromGit = root && !keepNoise ? await listWithGit(gate, root, realPath, gaps, signal) : undefined;
  // Both lists are nearly in order, so this is quick.
  return (fromGit ?? (await walk(gate, realPath, keepNoise, gaps, signal))).sort();
}

/** Whether a path that has just appeared lies in a folder that a listing of `top` does not enter. */
export async function isPassedOver(gate: Gate, top: string, path: string): Promise<boolean> {
  for (const folder of directoriesBetween(top, path).slice(1)) if (await holdsNothingOwn(gate, folder)) return true;
  return false;
}

export async function holdsNothingOwn(gate: Gate, folder: string): Promise<boolean> {
  if (isDependencyFolder(folder.slice(folder.lastIndexOf('/') + 1))) return true;
  const names = (await gate.workspace.readDirectory(folder)).map(({ name }) => name);
  if (names.some(marksDependencies)) return true;
  return names.includes('.git') && isSecondCheckout(gate.workspace, gate.rootOf(folder) ?? gate.root, folder);
}

async function listWithGit(gate: Gate, root: string, directory: string, gaps: Gap[], signal?: AbortSignal) {
  if (!(await isCheckout(gate.workspace, root))) return undefined;
  const args = ['ls-files', '-z', '-t', '--stage', '--cached', '--others', '--deleted', '--exclude-standard'];
  const result = await gate.workspace.git?.(directory, args, { signal });
  if (!result?.ok) return undefined;

  const { plain, toCheck, gone } = await sortRecords(result.output);
  for (const file of gate.workspace.overlay?.keys() ?? []) {
    const path = relativeInside(directory, file);
    if (!path) continue;
    plain.delete(path);
    toCheck.add(path);
  }
  for await (const paths of batchesOf(toCheck, PARALLEL_LOOKS)) {
    if (signal?.aborted) break;
    const verdicts = await Promise.all(paths.map((path) => gate.judge(childOf(directory, path))));
    for (const [index, path] of paths.entries()) {
      const verdict = verdicts[index];
      const absolute = childOf(directory, path);
      if (verdict?.state === 'missing') gaps.push({ path: absolute, kind: gone.get(path) ?? 'deleted' });
      else if (verdict?.state !== 'allowed') gaps.push(...linkGap(absolute, verdict));
      else if (verdict.kind === 'file') plain.add(path);
      else if (verdict.realPath !== absolute) gaps.push(...linkGap(absolute, verdict));
      else if (!(await holdsNothingOwn(gate, absolute)))
        for (const nested of await listFiles(gate, absolute, signal, gaps)) plain.add(`${path}/${nested}`);
    }
  }

  const below = relativeInside(root, directory, gate.workspace.ignoresCase);
  const exclusions = gate.exclusionsOf(root);
  if (!below) return exclusions.listable(plain);
  const listable = await exclusions.listable(Array.from(plain, (path) => `${below}/${path}`));
  return listable.map((path) => path.slice(below.length + 1));
}

/** Parts git's records into ordinary tracked files and those that need a look at the disk. */
async function sortRecords(output: string) {
  const plain = new Set<string>();
  const toCheck = new Set<string>();
  const gone = new Map<string, 'sparse' | 'deleted'>();
  const untracked: string[] = [];
  for await (const records of batchesOf(output.matchAll(/[^\0]+/g))) {
    for (const [record] of records) {
      const isUntracked = record.startsWith('?');
      const path = record.slice(isUntracked ? 2 : record.indexOf('\t') + 1);
      if (/^[RS]/.test(record)) gone.set(path, record.startsWith('S') ? 'sparse' : 'deleted');
      else if (isUntracked) untracked.push(path);
      // Links and submodules.
      else if (/^. 1[26]/.test(record)) toCheck.add(path.replace(/\/$/, ''));
      else plain.add(path);
    }
  }
  for (const path of setDependenciesAside(untracked).own) toCheck.add(path.replace(/\/$/, ''));
  for (const path of gone.keys()) {
    plain.delete(path);
    toCheck.add(path);
  }
  return { plain, toCheck, gone };
}

async function walk(gate: Gate, top: string, keepNoise: boolean, gaps: Gap[], signal?: AbortSignal): Promise<string[]> {
  const exclusions = gate.exclusionsAt(top);
  const files: string[] = [];
  const visit = async (prefix: string): Promise<void> => {
    if (signal?.aborted) return;
    for (const { name, kind } of await listDirectory(gate, prefix ? childOf(top, prefix.slice(0, -1)) : top)) {
      const path = childOf(top, prefix + name);
      const isDirectory = kind === 'directory';
      if (!keepNoise && (await exclusions.isNoise(path, isDirectory))) continue;
      if (!keepNoise && isDirectory && (await holdsNothingOwn(gate, path))) continue;
      if (isDirectory) await visit(`${prefix}${name}/`);
      else if (kind === 'file') files.push(prefix + name);
      else {
        const verdict = await gate.judge(path);
        if (verdict.state === 'allowed' && verdict.kind === 'file') files.push(prefix + name);
        else gaps.push(...linkGap(path, verdict));
      }
    }
  };
  await visit('');
  return files;
}

/** What an outside link leads to is not told, so that a repository cannot probe for outside files. */
function linkGap(path: string, verdict?: GateVerdict): Gap[] {
  if (verdict?.state === 'untrusted') return [{ path, kind: 'outsideLink' }];
  const isFolder = verdict?.state === 'allowed' && verdict.kind === 'directory';
  return isFolder ? [{ path, kind: 'linkedFolder', target: verdict.realPath }] : [];
}
