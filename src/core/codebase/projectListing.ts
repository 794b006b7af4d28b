import { problem, type Problem } from '../base/problems';
import { listOf } from '../base/text';
import { isCheckout, isSecondCheckout } from '../workspace/checkouts';
import { isDependencyFolder } from '../workspace/dependencies';
import { missedPlaces } from '../workspace/gaps';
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
  const gaps: Gap[] = [];
  const [paths, clones] = await Promise.all([listFiles(gate, root, signal, gaps), findIgnoredClones(gate, signal)]);
  signal?.throwIfAborted();
  const { links, sparse } = await missedPlaces(gate, root, paths, gaps);
  const sparseMessage = `A sparse checkout leaves these out of the search: ${listOf(sparse, 10)}. Run "git sparse-checkout add FOLDER" to search one.`;
  const problems = [
    ...(sparse.length > 0 ? [problem('index.skipped', sparseMessage)] : []),
    ...clones.map((clone) =>
      skipped(clone, 'is a repository that git ignores here, and is not searched. Open it to search it'),
    ),
    ...links.map(({ path, leadsOutside }) => {
      const where = leadsOutside ? 'that leads out of the project' : 'to a folder';
      return skipped(path, `is a link ${where}, and is not searched. Open what it leads to, to search that`);
    }),
  ];
  const absent = gaps.flatMap(({ path, kind }) =>
    kind === 'sparse' || kind === 'deleted' ? (relativeInside(root, path) ?? []) : [],
  );
  return { paths, problems, absent };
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
