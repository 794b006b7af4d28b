import { compareText, listOf, printable } from '../base/text';
import { isDependencyFolder } from './dependencies';
import type { Gate } from './gate';
import type { Gap } from './listing';
import { relativeInside } from './paths';

/** What a listing leaves out and a user would expect in it. Paths are relative to the listed folder. */
export interface MissedPlaces {
  links: { path: string; leadsOutside: boolean }[];
  /** The outermost files and folders that a sparse checkout lacks. A folder ends with a slash. */
  sparse: string[];
}

/** `paths` and `gaps` are what `listFiles` gave for `directory`, a real path. */
export async function missedPlaces(gate: Gate, directory: string, paths: string[], gaps: Gap[]): Promise<MissedPlaces> {
  const listed = foldersHolding(gaps.length > 0 ? paths : []);
  const links: MissedPlaces['links'] = [];
  const sparse = new Set<string>();
  for (const gap of gaps.toSorted((a, b) => compareText(a.path, b.path))) {
    const path = relativeInside(directory, gap.path) ?? gap.path;
    if (gap.kind === 'sparse') sparse.add(outermostMissing(path, listed));
    if (gap.kind === 'sparse' || gap.kind === 'deleted') continue;
    // Such a folder's files are listed under their real paths.
    if (gap.kind === 'linkedFolder' && listed.has(relativeInside(directory, gap.target) ?? '/')) continue;
    if (path.split('/').some(isDependencyFolder) || (await gate.exclusionsAt(gap.path).isNoise(gap.path, true)))
      continue;
    links.push({ path, leadsOutside: gap.kind === 'outsideLink' });
  }
  return { links, sparse: [...sparse] };
}

/** Lines for a model, with `prefix` before each path. */
export function notesOnMissed({ links, sparse }: MissedPlaces, prefix = ''): string[] {
  const note = (what: string, paths: string[]) =>
    paths.length > 0
      ? [
          `${what}: ${listOf(
            paths.map((path) => printable(prefix + path)),
            10,
          )}`,
        ]
      : [];
  const linked = links.map(({ path }) => path);
  return [...note('Links that were not followed', linked), ...note('Not in this sparse checkout', sparse)];
}

/** Every folder that holds one of `paths` at any depth. The top is the empty path. */
export function foldersHolding(paths: string[]): Set<string> {
  const folders = new Set(['']);
  const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  for (const path of paths)
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  return folders;
}

function outermostMissing(path: string, present: Set<string>): string {
  for (let end = 0; (end = path.indexOf('/', end + 1)) > 0;)
    if (!present.has(path.slice(0, end))) return path.slice(0, end + 1);
  return path;
}
