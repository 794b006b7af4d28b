import { batchesOf } from '../base/pauses';
import { compareText } from '../base/text';
import { isCheckout, isSecondCheckout } from './checkouts';
import { isDependencyFolder, marksDependencies, setDependenciesAside } from './dependencies';
import type { Gate } from './gate';
import { childOf, directoriesBetween, relativeInside } from './paths';
import type { DirectoryEntry } from './workspace';

const PARALLEL_LOOKS = 32;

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
 * second checkouts. A directory that is itself one of these was named on purpose, and is listed.
 */
export async function listFiles(gate: Gate, directory: string, signal?: AbortSignal): Promise<string[]> {
  const verdict = await gate.judge(directory);
  if (verdict.state !== 'allowed' || verdict.kind !== 'directory') return [];
  const { realPath } = verdict;
  const root = gate.rootOf(realPath);
  const keepNoise = !root || (await gate.exclusionsOf(root).isNoise(realPath, true));
  const fromGit = root && !keepNoise ? await listWithGit(gate, root, realPath, signal) : undefined;
  // Both lists are nearly in order, so this is quick.
  return (fromGit ?? (await walk(gate, realPath, keepNoise, signal))).sort();
}

/** Whether a path that has just appeared lies in a folder that a listing of `top` does not enter. */
export async function isPassedOver(gate: Gate, top: string, path: string): Promise<boolean> {
  for (const folder of directoriesBetween(top, path).slice(1)) if (await holdsNothingOwn(gate, folder)) return true;
  return false;
}

async function holdsNothingOwn(gate: Gate, folder: string): Promise<boolean> {
  if (isDependencyFolder(folder.slice(folder.lastIndexOf('/') + 1))) return true;
  const names = (await gate.workspace.readDirectory(folder)).map(({ name }) => name);
  if (names.some(marksDependencies)) return true;
  return names.includes('.git') && isSecondCheckout(gate.workspace, gate.rootOf(folder) ?? gate.root, folder);
}

async function listWithGit(gate: Gate, root: string, directory: string, signal?: AbortSignal) {
  if (!(await isCheckout(gate.workspace, root))) return undefined;
  const args = ['ls-files', '-z', '-t', '--stage', '--cached', '--others', '--deleted', '--exclude-standard'];
  const result = await gate.workspace.git?.(directory, args, { signal });
  if (!result?.ok) return undefined;

  const { plain, toCheck } = await sortRecords(result.output);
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
      if (verdict?.state !== 'allowed') continue;
      if (verdict.kind === 'file') plain.add(path);
      else if (verdict.realPath === childOf(directory, path) && !(await holdsNothingOwn(gate, verdict.realPath))) {
        for (const nested of await listFiles(gate, verdict.realPath, signal)) plain.add(`${path}/${nested}`);
      }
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
  const gone: string[] = [];
  const untracked: string[] = [];
  for await (const records of batchesOf(output.matchAll(/[^\0]+/g))) {
    for (const [record] of records) {
      const isUntracked = record.startsWith('?');
      const path = record.slice(isUntracked ? 2 : record.indexOf('\t') + 1);
      if (/^[RS]/.test(record)) gone.push(path);
      else if (isUntracked) untracked.push(path);
      // Links and submodules.
      else if (/^. 1[26]/.test(record)) toCheck.add(path.replace(/\/$/, ''));
      else plain.add(path);
    }
  }
  for (const path of setDependenciesAside(untracked).own) toCheck.add(path.replace(/\/$/, ''));
  for (const path of gone) {
    plain.delete(path);
    toCheck.add(path);
  }
  return { plain, toCheck };
}

async function walk(gate: Gate, top: string, keepNoise: boolean, signal?: AbortSignal): Promise<string[]> {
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
      else if (kind === 'file' || (await isReadableLink(gate, path))) files.push(prefix + name);
    }
  };
  await visit('');
  return files;
}

async function isReadableLink(gate: Gate, path: string): Promise<boolean> {
  const verdict = await gate.judge(path);
  return verdict.state === 'allowed' && verdict.kind === 'file';
}
