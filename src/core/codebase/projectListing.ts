import { problem, type Problem } from '../base/problems';
import { compareText, listOf, plural } from '../base/text';
import { isCheckout, isSecondCheckout } from '../workspace/checkouts';
import { isDependencyFolder } from '../workspace/dependencies';
import type { Gate } from '../workspace/gate';
import { listDirectory, listFiles, type Gap } from '../workspace/listing';
import { childOf, relativeInside } from '../workspace/paths';

/** Paths are relative to the root. */
export interface ProjectListing {
  /** Sorted. */
  paths: string[];
  /** Names the code that a user would expect to find, and that is not listed. */
  problems: Problem[];
  /** Files that git tracks and the disk lacks. */
  absent: string[];
}

const LEVELS = 3;
const MAX_FOLDERS_A_LEVEL = 200;

export const skipped = (path: string, reason: string): Problem =>
  problem('index.skipped', `${path} ${reason}.`, { path });

/** The files to index. Rejects when it is cancelled. */
export async function listProject(gate: Gate, signal?: AbortSignal): Promise<ProjectListing> {
  const { root } = gate;
  const found: Gap[] = [];
  const [paths, clones] = await Promise.all([listFiles(gate, root, signal, found), findIgnoredClones(gate, signal)]);
  signal?.throwIfAborted();
  const gaps = found.map((gap) => ({ ...gap, path: relativeInside(root, gap.path) ?? gap.path }));
  gaps.sort((a, b) => compareText(a.path, b.path));
  const pathsOf = (...kinds: Gap['kind'][]) => gaps.flatMap(({ path, kind }) => (kinds.includes(kind) ? path : []));
  const searched = foldersHolding(gaps.length > 0 ? paths : []);

  const problems = sparseProblem(pathsOf('sparse'), searched);
  for (const clone of clones)
    problems.push(skipped(clone, 'is a repository that git ignores here, and is not searched. Open it to search it'));
  for (const gap of gaps) {
    const reason = whyLinkIsSkipped(gap, root, searched);
    if (reason && mayHoldOwnCode(gap.path) && !(await gate.exclusionsOf(root).isNoise(childOf(root, gap.path), true)))
      problems.push(skipped(gap.path, `${reason}, and is not searched. Open what it leads to, to search that`));
  }
  return { paths, problems, absent: pathsOf('sparse', 'deleted') };
}

/** Every folder that holds one of `paths` at any depth. The root is the empty path. */
export function foldersHolding(paths: string[]): Set<string> {
  const folders = new Set(['']);
  const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  for (const path of paths)
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  return folders;
}

function whyLinkIsSkipped(gap: Gap, root: string, searched: Set<string>): string | undefined {
  if (gap.kind === 'outsideLink') return 'is a link that leads out of the project';
  if (gap.kind !== 'linkedFolder') return undefined;
  // Such a folder's files are found under their real paths.
  const target = relativeInside(root, gap.target);
  return target !== undefined && searched.has(target) ? undefined : 'is a link to a folder';
}

function sparseProblem(missing: string[], searched: Set<string>): Problem[] {
  if (missing.length === 0) return [];
  const outermost = (path: string) => {
    for (let end = 0; (end = path.indexOf('/', end + 1)) > 0;)
      if (!searched.has(path.slice(0, end))) return path.slice(0, end + 1);
    return path;
  };
  const message =
    `A sparse checkout leaves ${plural(missing.length, 'file')} out of the search: ${listOf([...new Set(missing.map(outermost))], 10)}. ` +
    'Run "git sparse-checkout add FOLDER" to search one.';
  return [problem('index.skipped', message)];
}

/** The repositories near the top of the folders that git ignores, relative to the root. */
export async function findIgnoredClones(gate: Gate, signal?: AbortSignal): Promise<string[]> {
  const { root, workspace } = gate;
  if (!workspace.git || !(await isCheckout(workspace, root))) return [];
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const { output } = await workspace.git(root, args, { signal });
  let folders = output.split('\0').flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []));
  const clones = new Set<string>();
  for (let level = 1; level <= LEVELS; level++) {
    const below: string[] = [];
    for (const folder of folders.filter(mayHoldOwnCode).slice(0, MAX_FOLDERS_A_LEVEL)) {
      const path = childOf(root, folder);
      if (await gate.forbids(path, true)) continue;
      if (await isCheckout(workspace, path)) {
        if (!(await isSecondCheckout(workspace, root, path))) clones.add(folder);
      } else if (level < LEVELS) {
        for (const { name, kind } of await listDirectory(gate, path))
          if (kind === 'directory') below.push(`${folder}/${name}`);
      }
    }
    folders = below;
  }
  return [...clones].sort();
}

const mayHoldOwnCode = (folder: string) => !folder.split('/').some(isDependencyFolder);
